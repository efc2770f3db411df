#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

class Outline;

/// Builds one fix from the tokens around a place, as they are written in the project's file.
class Editor {
 public:
  /// Nothing if the token is not the project's to edit.
  static std::optional<Editor> at(const AstContext& context, SourceLocation location);

  /// Positions count tokens from the one at the location. Beyond the file, or the body of the macro that holds the
  /// location, there are empty tokens.
  const Token& operator[](int position) const;
  /// Whether the token is an identifier and no keyword.
  bool isName(int position) const;
  /// The bracket, round, square, curly or angle, that pairs with the one at `position`. Equal to it if none does.
  int partner(int position) const;
  /// The first token of the qualified name that ends at the location.
  int nameStart() const;
  /// The text of each argument between the bracket at `open` and its partner.
  Strings argumentsAt(int open) const;
  std::string text(int first, int last) const;
  const SourceFile& file() const { return *source_; }
  /// The macro in whose definition the location is, if any.
  StringRef macro() const { return macro_; }
  /// Whether the location is in an arm of a conditional.
  bool isGuarded() const;

  /// These two add a space where the text would otherwise join its neighbour to one token.
  Editor& replace(int first, int last, StringRef text);
  Editor& insertBefore(int position, StringRef text);
  /// Puts `#if` and `#endif` on lines of their own around these tokens.
  Editor& wrap(int first, int last, StringRef condition);
  /// Adds lines at file scope, after the includes that precede the location. They must compile in every build that
  /// reads the file, with or without CUDA.
  Editor& addHelper(StringRef lines);
  /// Adds an #include for the builds that read the location.
  Editor& addInclude(StringRef header);

  /// Nothing if an edit could not be made. The fix is unsafe unless it is told why it is safe, and also if it writes a
  /// word that the project defines as a macro.
  std::optional<Fix> finish(StringRef safeBecause = {});

 private:
  Editor(const AstContext& context, SourceLocation location, const SourceFile& source, ArrayRef<Token> tokens);
  const Outline& outline() const;
  /// Whether all the tokens exist, with no directive among them.
  bool isContiguous(int first, int last) const;
  bool holdsAlready(StringRef lines) const;
  Editor& write(int before, int after, unsigned offset, unsigned end, StringRef text);
  Editor& edit(unsigned offset, unsigned end, std::string text);
  Editor& giveUp();

  const AstContext* context_;
  SourceLocation location_;
  const SourceFile* source_;
  ArrayRef<Token> tokens_;
  size_t index_ = 0;
  StringRef macro_;
  std::vector<Edit> edits_;
  /// The identifiers that the edits bring in, and the helpers that may define some of them.
  Strings newWords_;
  std::string helpers_;
  bool hasGivenUp_ = false;
};

/// `name`, with `::` before it if a declaration of the project's could hide its first part.
std::string unhidden(const AstContext& context, StringRef name);

/// A fix that includes `header` before the use at `location`.
std::optional<Fix> includeHeader(const AstContext& context, SourceLocation location, StringRef header);
/// A fix that puts `text` for the one token at `location`.
std::optional<Fix> replaceToken(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause = {});
/// A fix that puts `text` before it.
std::optional<Fix> insertBefore(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause = {});

/// Drops the fixes that edit a macro's definition or argument unless every expansion of it asks for the same edit.
void dropDisputedFixes(AstContext& context);

}  // namespace cuvet
