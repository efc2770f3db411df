#pragma once

#include "port/sources.h"

namespace cuvet {

/// One file on its way to HIP: its tokens, and the edits and findings so far. The steps of a port each work on it.
class Translation {
 public:
  /// The positions of a first and a last token.
  using Span = std::pair<size_t, size_t>;

  Translation(const PortFile& file, const PortSources& sources, const Target& target);

  const PortFile& file;
  const PortSources& sources;
  const Target& target;
  /// With launches spelt `<<<` and `>>>`. It is as long as the file's.
  std::string text;
  /// Without those in marked regions.
  std::vector<Token> tokens;

  std::vector<Finding> findings;
  /// Each name and header that was translated, and what it became.
  std::map<std::string, std::string> names;
  std::map<std::string, std::string> headers;
  size_t translated = 0;
  bool usesLanes = false;
  /// Lines to put at the top.
  Strings prelude;

  /// Beyond either end there are empty tokens.
  const Token& operator[](size_t index) const;
  /// The position of the last token of the directive that begins at `hash`.
  size_t endOfDirective(size_t hash) const;
  /// The arguments of the call whose bracket is at `open`.
  std::vector<Span> argumentsAt(size_t open) const;

  bool isOwnName(size_t index) const;

  /// Puts `replacement` for the text from `begin` to `end`, unless some of it has been edited already.
  void replace(unsigned begin, unsigned end, StringRef replacement);
  void replace(size_t index, StringRef replacement) { replace(tokens[index].offset, tokens[index].end, replacement); }
  void insert(unsigned offset, StringRef addition) { replace(offset, offset, addition); }
  /// Puts a conditional around the lines from one token to another, if the last ends its line.
  bool wrapLines(size_t first, size_t last, StringRef directive);
  Finding& report(StringRef rule, size_t index, Severity severity, std::string message);
  void reportMissing(size_t index, StringRef name);
  /// Whether the token lies in text that has been replaced.
  bool isEdited(size_t index) const;
  /// The translated file.
  std::string finish() const;

 private:
  /// By where they begin and end.
  std::map<std::pair<unsigned, unsigned>, Edit> edits_;
  Finding repeated_;
  std::set<std::pair<std::string, std::string>> reported_;
};

// The steps, in the order that they run.
void translateDirectives(Translation& file);
void translateWarpCode(Translation& file);
void translateCalls(Translation& file);
void translateVariables(Translation& file);
void translateNames(Translation& file);
void translateOperators(Translation& file);

/// What stands in for `__syncwarp` on a ROCm that lacks it.
extern const char* const kSyncWarpShim;

}  // namespace cuvet
