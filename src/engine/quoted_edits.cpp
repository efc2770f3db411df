#include "engine/quoted_edits.h"

namespace cuvet {

void demoteEditsOfQuotedTokens(AstContext& context) {
  const auto isSafe = [](const Candidate& candidate) {
    return candidate.finding.fix && candidate.finding.fix->isSafe();
  };
  if (llvm::none_of(context.candidates, isSafe)) return;
  const ParsedUnit& unit = context.unit;
  std::set<std::pair<StringRef, unsigned>> starts;
  for (const SourceLocation token : unit.quotedTokens) {
    const SourceLocation spelling = unit.sources().getSpellingLoc(token);
    if (const FileTrace* file = unit.projectFileAt(spelling))
      starts.emplace(file->source->path, unit.sources().getFileOffset(spelling));
  }
  const auto touchesOne = [&](const Edit& edit) {
    const auto next = starts.lower_bound({edit.file, edit.offset});
    return next != starts.end() && next->first == edit.file && next->second < edit.offset + std::max(edit.length, 1U);
  };
  for (Candidate& candidate : llvm::make_filter_range(context.candidates, isSafe)) {
    if (llvm::any_of(candidate.finding.fix->edits, touchesOne)) candidate.finding.fix->safeBecause.clear();
  }
}

}  // namespace cuvet
