#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// Builds one fix from the tokens around a place, as they are written in the project's file.
class Editor {
 public:
  /// Nothing if the token is not the project's to edit.
  static std::optional<Editor> at(const AstContext& context, SourceLocation location);

  /// Positions count tokens from the one at the location. Beyond the file there are empty tokens.
  const Token& operator[](int position) const;
  /// The bracket, round, square, curly or angle, that pairs with the one at `position`. Equal to it if none does.
  int partner(int position) const;
  /// The first token of the qualified name that ends at the location.
  int nameStart() const;
  /// The text of each argument between the bracket at `open` and its partner.
  Strings argumentsAt(int open) const;
  std::string text(int first, int last) const;
  const SourceFile& file() const { return *file_->source; }

  Editor& replace(int first, int last, StringRef text);
  Editor& insertBefore(int position, StringRef text);
  /// Puts directives on lines of their own around the lines of these tokens.
  Editor& wrapLines(int first, int last, StringRef condition);
  /// Adds lines at file scope, after the includes that precede the location.
  Editor& addPreamble(StringRef lines);
  Editor& addInclude(StringRef header) { return addPreamble(fmt("#include <{0}>", header)); }

  /// The fix is unsafe unless it is told why it is safe.
  Fix finish(StringRef safeBecause = {}) { return {std::move(edits_), safeBecause.str()}; }

 private:
  Editor(const FileTrace& file, ArrayRef<Token> tokens, size_t index) : file_(&file), tokens_(tokens), index_(index) {}
  Editor& edit(unsigned offset, unsigned end, std::string text);

  const FileTrace* file_;
  ArrayRef<Token> tokens_;
  size_t index_;
  std::vector<Edit> edits_;
};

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
