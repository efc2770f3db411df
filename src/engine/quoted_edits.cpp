#include "engine/quoted_edits.h"

namespace cuvet {

void demoteEditsOfQuotedTokens(AstContext& context) {
  const auto isSafe = [](const ProposedFinding& proposal) {
    return proposal.finding.fix && proposal.finding.fix->isSafe();
  };
  if (llvm::none_of(context.proposals, isSafe)) return;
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
  for (ProposedFinding& proposal : llvm::make_filter_range(context.proposals, isSafe)) {
    if (llvm::any_of(proposal.finding.fix->edits, touchesOne)) proposal.finding.fix->safeBecause.clear();
  }
}

}  // namespace cuvet
