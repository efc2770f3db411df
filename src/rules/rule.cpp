#include "rules/rule.h"

#include "rules/triggers.h"

namespace cuvet {

void SourceContext::runRules() {
  for (const auto& [name, check] : SourceRule::all()) {
    rule_ = name;
    check(*this);
  }
  for (const KnowledgeEntry& entry : knowledgeEntries()) {
    rule_ = entry.name;
    for (const KnowledgeEntry::Trigger& trigger : entry.triggers) {
      if (trigger.names.empty()) applyTrigger(*this, trigger);
    }
  }
}

Finding& SourceContext::report(Location location, const PassSet& where, std::string message) {
  if (where.empty()) return discarded_ = {};
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule_));
  proposals.push_back(
      {{entry.name, Severity::Error, entry.evidence, std::move(location), std::move(message), entry.help}, where});
  return proposals.back().finding;
}

Finding& SourceContext::reportFlag(std::optional<FlagFault> flag, const PassSet& where, std::string message) {
  Finding& finding = report({command.file}, where, std::move(message));
  finding.flag = std::move(flag);
  return finding;
}

std::optional<Fix> renameHeader(const Inclusion& inclusion, const std::string& name, StringRef safeBecause) {
  const std::string& written = inclusion.written.name;
  const size_t offset =
      StringRef(inclusion.from->text).take_front(inclusion.directive->end).find(written, inclusion.directive->begin);
  if (offset == StringRef::npos) return std::nullopt;
  return Fix{{{inclusion.from->path, static_cast<unsigned>(offset), static_cast<unsigned>(written.size()), name}},
             safeBecause.str()};
}

bool SourceContext::projectMentions(ArrayRef<StringRef> words) const {
  return llvm::any_of(trace.projectFiles(), [&](const FileTrace& file) {
    return llvm::any_of(words, [&](StringRef word) { return StringRef(file.source->text).contains(word); });
  });
}

PassSet SourceContext::withMissingHeaders() const {
  PassSet affected;
  for (const Inclusion& inclusion : trace.inclusions) {
    affected |= trace.passesMissing(inclusion);
  }
  return affected;
}

}  // namespace cuvet
