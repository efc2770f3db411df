#include "parse/statements.h"

#include <clang/Basic/SourceManager.h>

namespace cuvet {

namespace tok = clang::tok;

Statements::Statements(const ParsedUnit& unit) : unit_(unit), closing_(unit.tokens.size(), unit.tokens.size() - 1) {
  std::vector<size_t> open;
  bool startsStatement = true;
  for (const auto [index, token] : llvm::enumerate(unit.tokens)) {
    if (startsStatement) starts_.push_back(index);
    positions_[token.getLocation()] = index;
    statementOf_.push_back(starts_.size() - 1);
    opening_.push_back(open.empty() ? std::nullopt : std::optional(open.back()));
    if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) open.push_back(index);
    if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && !open.empty()) {
      closing_[open.back()] = index;
      open.pop_back();
    }
    startsStatement = token.isOneOf(tok::semi, tok::l_brace, tok::r_brace);
  }
  starts_.push_back(unit.tokens.size());
}

std::optional<size_t> Statements::tokenAt(SourceLocation location) const {
  if (const auto found = positions_.find(location); found != positions_.end()) return found->second;
  if (!unit_.isInProject(location)) return std::nullopt;
  const clang::SourceManager& sources = unit_.sources();
  const SourceLocation place = sources.getExpansionLoc(location);
  const auto after = llvm::partition_point(unit_.tokens, [&](const clang::Token& token) {
    return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(token.getLocation()), place);
  });
  const size_t position = after - unit_.tokens.begin();
  if (after != unit_.tokens.end() && sources.getExpansionLoc(after->getLocation()) == place)
    return firstTokenFrom(location, position);
  return position == 0 ? std::nullopt : std::optional(firstTokenFrom(location, position - 1));
}

size_t Statements::firstTokenFrom(SourceLocation macroName, size_t token) const {
  const clang::SourceManager& sources = unit_.sources();
  const auto expansionOf = [&](size_t index) { return sources.getExpansionLoc(unit_.tokens[index].getLocation()); };
  const SourceLocation outermost = expansionOf(token);
  size_t first = token;
  while (first > 0 && expansionOf(first - 1) == outermost) --first;
  for (size_t next = first; next < unit_.tokens.size() && expansionOf(next) == outermost; ++next) {
    for (SourceLocation origin = unit_.tokens[next].getLocation(); origin.isMacroID();) {
      origin = sources.getImmediateMacroCallerLoc(origin);
      if (origin == macroName) return next;
    }
  }
  return token;
}

}  // namespace cuvet
