#include "check/refusals.h"

#include "facts/knowledge.h"
#include "frontend/diagnostics.h"

namespace cuvet {
namespace {

bool isRefusedByToolkit(const ParsedUnit& unit, const ClangDiagnostic& error) {
  const auto isToolkits = [&](SourceLocation location) { return location.isValid() && unit.isInToolkit(location); };
  const bool isClash = isAmbiguity(error.id) || isRedeclaration(error.id) || diagnosticName(error.id).contains("macro");
  return !isClash && (isToolkits(error.location) || llvm::any_of(error.related, isToolkits) ||
                      (error.owner != nullptr && isToolkits(error.owner->getLocation())));
}

/// Whether it stands in a function template that is never instantiated, of which nvcc checks far less than Clang.
bool isInUnusedTemplate(const ParsedUnit& unit, const Nodes& nodes, const ClangDiagnostic& error) {
  const clang::SourceManager& sources = unit.sources();
  const SourceLocation place = sources.getExpansionLoc(projectLocation(unit, error));
  bool isInPattern = false;
  bool isInstantiated = false;
  nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    const clang::Stmt* body = function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
    if (body == nullptr) return;
    const clang::CharSourceRange range = sources.getExpansionRange(body->getSourceRange());
    if (sources.isPointWithin(place, range.getBegin(), range.getEnd()))
      (function.isDependentContext() ? isInPattern : isInstantiated) = true;
  });
  return isInPattern && !isInstantiated;
}

}  // namespace

std::optional<Finding> refusalByToolkit(const AstContext& context, const ClangDiagnostic& error) {
  const ParsedUnit& unit = context.unit;
  const SourceLocation place = projectLocation(unit, error);
  if (!error.isError || place.isInvalid() || !isRefusedByToolkit(unit, error)) return std::nullopt;
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed("changed-interface"));
  return Finding{.rule = entry.name,
                 .severity = isInUnusedTemplate(unit, context.nodes, error) ? Severity::Warning : Severity::Error,
                 .location = unit.locate(place),
                 .message = error.message,
                 .help = entry.help};
}

}  // namespace cuvet
