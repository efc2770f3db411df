#include "rules/ast_rule.h"

#include "rules/editor.h"
#include "rules/triggers.h"

namespace cuvet {
namespace {

llvm::DenseMap<SourceLocation, size_t> indexTokens(const AstContext& context) {
  llvm::DenseMap<SourceLocation, size_t> indices;
  for (const auto [index, token] : llvm::enumerate(context.unit.tokens))
    indices.try_emplace(token.getLocation(), index);
  return indices;
}

/// The innermost function around each token.
std::vector<const clang::FunctionDecl*> functionsByToken(const AstContext& context) {
  // Instantiations share their template's tokens, and the last stands for them all.
  std::map<std::pair<size_t, size_t>, const clang::FunctionDecl*> byExtent;
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    const auto first = context.tokenIndex(function.getBeginLoc());
    const auto last = context.tokenIndex(function.getEndLoc());
    if (first && last) byExtent[{*first, *last}] = &function;
  });
  std::vector<const clang::FunctionDecl*> functions(context.unit.tokens.size());
  for (const auto& [extent, function] : byExtent) {
    for (size_t index = extent.first; index <= extent.second; ++index) functions[index] = function;
  }
  return functions;
}

llvm::DenseSet<const clang::FunctionDecl*> emittedFunctions(const AstContext& context) {
  return emittedOnDevice(context.nodes, context.command.hasRelocatableDeviceCode());
}

}  // namespace

AstContext::AstContext(const ParsedUnit& unit)
    : SourceContext(unit.trace), unit(unit), nodes(unit), usage(unit, nodes), uses(assessUses(unit, usage)) {
  for (const ClangDiagnostic& diagnostic : unit.diagnostics) {
    byLocation_[diagnostic.location].push_back(&diagnostic);
    for (const SourceLocation note : diagnostic.related) byNote_[note].push_back(&diagnostic);
  }
}

void AstContext::runAstRules() {
  for (const auto& [name, check] : AstRule::all()) {
    rule_ = name;
    check(*this);
  }
  for (const KnowledgeEntry& entry : knowledgeEntries()) {
    rule_ = entry.name;
    for (const KnowledgeEntry::Trigger& trigger : entry.triggers) {
      if (!trigger.names.empty()) applyNameTrigger(*this, trigger);
    }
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

Finding& AstContext::report(SourceLocation location, const PassSet& where, std::string message,
                            const clang::FunctionDecl* function) {
  const PassSet live = where.empty() || !unit.isInProject(location) ? PassSet() : where & unit.liveAt(location);
  if (live.empty()) return report(Location(), live, "");
  Finding& finding = report(unit.locate(location), live, std::move(message));
  if (location.isMacroID()) macroReports.emplace_back(proposals.size() - 1, location);
  const Location spelt = unit.locate(unit.sources().getSpellingLoc(location));
  if (spelt.line != 0 && spelt != finding.location)
    finding.notes.push_back({spelt, "in the macro at", /*isSpelling=*/true});
  if (function != nullptr && function->isTemplateInstantiation() &&
      unit.isInProject(function->getPointOfInstantiation())) {
    finding.notes.push_back({unit.locate(function->getPointOfInstantiation()), "instantiated at"});
  }
  return finding;
}

Finding& AstContext::report(const Availability& use, const PassSet& where, std::string message) {
  Finding& finding =
      report(use.use->location, where, std::move(message), use.call != nullptr ? use.call->place.function : nullptr);
  if (where.empty() || use.use->foundLocally) return finding;
  for (const ClangDiagnostic* error : diagnosticsAt(use.use->location)) {
    if (!finding.notes.empty()) break;
    for (const SourceLocation frame : ArrayRef(error->instantiations).take_front(4)) {
      if (unit.isInProject(frame)) finding.notes.push_back({unit.locate(frame), "instantiated at"});
    }
  }
  return finding;
}

std::vector<const ClangDiagnostic*> AstContext::projectDiagnostics(ArrayRef<unsigned> ids) const {
  std::vector<const ClangDiagnostic*> found;
  for (const ClangDiagnostic& diagnostic : unit.diagnostics) {
    if (llvm::is_contained(ids, diagnostic.id) && unit.isInProject(diagnostic.location)) found.push_back(&diagnostic);
  }
  return found;
}

std::optional<size_t> AstContext::tokenIndex(SourceLocation location) const {
  const auto& indices = shared(indexTokens);
  const auto found = indices.find(location);
  return found == indices.end() ? std::nullopt : std::optional(found->second);
}

const clang::FunctionDecl* AstContext::functionAround(SourceLocation location) const {
  const std::optional<size_t> index = tokenIndex(location);
  return index ? shared(functionsByToken)[*index] : nullptr;
}

bool AstContext::isEmittedOnDevice(const Place& place) const {
  return place.function != nullptr && !place.foldable && !place.unevaluated &&
         shared(emittedFunctions).contains(place.function->getCanonicalDecl());
}

}  // namespace cuvet
