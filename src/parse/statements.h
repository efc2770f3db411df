#pragma once

#include "parse/parsed_unit.h"

namespace cuvet {

/// The project's tokens in statements and blocks. A statement here is a run of tokens up to a `;`, `{` or `}`, which
/// needs no successful parse to find. Positions are those of ParsedUnit::tokens.
class Statements {
 public:
  explicit Statements(const ParsedUnit& unit);

  /// The token at this location or, where a macro's name or the end of a token is meant, the nearest.
  std::optional<size_t> tokenAt(SourceLocation location) const;
  /// The first token of the statement that holds `token`, and the one after its last.
  size_t begin(size_t token) const { return starts_[statementOf_[token]]; }
  size_t end(size_t token) const { return starts_[statementOf_[token] + 1]; }
  /// The bracket, round, square or curly, that closes the one at `token`; the last token if none does.
  size_t closing(size_t token) const { return closing_[token]; }
  /// The innermost bracket that is open at `token`.
  std::optional<size_t> opening(size_t token) const { return opening_[token]; }

 private:
  /// The first token that this macro produced, within the outermost expansion that holds `token`. If there is none,
  /// `token` itself.
  size_t firstTokenFrom(SourceLocation macroName, size_t token) const;

  const ParsedUnit& unit_;
  llvm::DenseMap<SourceLocation, size_t> positions_;
  std::vector<size_t> starts_;
  std::vector<size_t> statementOf_;
  std::vector<size_t> closing_;
  std::vector<std::optional<size_t>> opening_;
};

}  // namespace cuvet
