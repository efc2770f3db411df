#include "rules/rule.h"

#include "facts/knowledge.h"

namespace cuvet {

void SourceContext::runRules() {
  for (const auto& [name, check] : SourceRule::all()) {
    rule_ = name;
    check(*this);
  }
}

Finding& SourceContext::report(StringRef rule, Location location, const PassSet& where, std::string message) {
  if (where.empty()) return discarded_ = {};
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  candidates.push_back(
      {{entry.name, Severity::Error, entry.evidence, std::move(location), std::move(message), entry.help}, where});
  return candidates.back().finding;
}

Finding& SourceContext::reportFlag(StringRef rule, std::string flag, const PassSet& where, std::string message) {
  Finding& finding = report(rule, {command.file}, where, std::move(message));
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

PassSet SourceContext::withMissingHeaders() const {
  PassSet affected;
  for (const Inclusion& inclusion : trace.inclusions) {
    affected |= trace.passesMissing(inclusion);
  }
  return affected;
}

}  // namespace cuvet
