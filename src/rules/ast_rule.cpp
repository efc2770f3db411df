#include "rules/ast_rule.h"

#include "rules/editor.h"

namespace cuvet {

AstContext::AstContext(const ParsedUnit& unit)
    : SourceContext(unit.trace), unit(unit), nodes(unit), usage(unit, nodes), uses(assessUses(unit, usage)) {
  for (const ClangDiagnostic& diagnostic : unit.diagnostics) {
    byLocation_[diagnostic.location].push_back(&diagnostic);
    for (const SourceLocation note : diagnostic.related) byNote_[note].push_back(&diagnostic);
  }
}

void AstContext::runRules() {
  for (const auto& [name, check] : AstRule::all()) {
    rule_ = name;
    check(*this);
  }
  dropDisputedFixes(*this);
}

ArrayRef<const ClangDiagnostic*> AstContext::diagnosticsAt(SourceLocation location) const {
  const auto found = byLocation_.find(location);
  if (found == byLocation_.end()) return {};
  return found->second;
}

ArrayRef<const ClangDiagnostic*> AstContext::diagnosticsPointingAt(SourceLocation location) const {
  const auto found = byNote_.find(location);
  if (found == byNote_.end()) return {};
  return found->second;
}

Finding& AstContext::report(StringRef rule, SourceLocation location, const PassSet& where, std::string message,
                            const clang::FunctionDecl* function) {
  const PassSet live = where.empty() || !unit.isInProject(location) ? PassSet() : where & unit.liveAt(location);
  if (live.empty()) return report(rule, Location(), live, "");
  Finding& finding = report(rule, unit.locate(location), live, std::move(message));
  if (location.isMacroID()) macroReports.emplace_back(candidates.size() - 1, location);
  const Location spelt = unit.locate(unit.sources().getSpellingLoc(location));
  if (spelt.line != 0 && spelt != finding.location) finding.notes.push_back({spelt, Note::kInMacro.str()});
  if (function != nullptr && function->isTemplateInstantiation() &&
      unit.isInProject(function->getPointOfInstantiation())) {
    finding.notes.push_back({unit.locate(function->getPointOfInstantiation()), "instantiated at"});
  }
  return finding;
}

Finding& AstContext::report(StringRef rule, const Availability& use, const PassSet& where, std::string message) {
  Finding& finding = report(rule, use.use->location, where, std::move(message),
                            use.call != nullptr ? use.call->place.function : nullptr);
  if (where.empty() || use.use->foundLocally) return finding;
  for (const ClangDiagnostic* error : diagnosticsAt(use.use->location)) {
    if (!finding.notes.empty()) break;
    for (const SourceLocation frame : ArrayRef(error->instantiations).take_front(4)) {
      if (unit.isInProject(frame)) finding.notes.push_back({unit.locate(frame), "instantiated at"});
    }
  }
  return finding;
}

bool AstContext::isEmittedOnDevice(const Place& place) const {
  if (!emitted_) emitted_ = emittedOnDevice(nodes, command.hasRelocatableDeviceCode());
  return place.function != nullptr && !place.foldable && !place.unevaluated &&
         emitted_->contains(place.function->getCanonicalDecl());
}

}  // namespace cuvet
