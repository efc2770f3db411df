#include "engine/linkage.h"

#include "parse/spaces.h"
#include "rules/nvcc/whole_program.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using Kind = Linkage::Reference::Kind;

std::string symbolOf(const clang::FunctionDecl& function) {
  const clang::PrintingPolicy policy = function.getASTContext().getPrintingPolicy();
  std::string text;
  llvm::raw_string_ostream out(text);
  function.getNameForDiagnostic(out, policy, /*Qualified=*/true);
  if (!function.isExternC()) out << " " << function.getType().getCanonicalType().getAsString(policy);
  return digest(text);
}

bool isDefinedForOthers(const clang::FunctionDecl& function) {
  return !function.isDependentContext() && function.doesThisDeclarationHaveABody() &&
         spacesOf(function).runsOnDevice() && function.isExternallyVisible() && !function.isInlined() &&
         (function.hasAttr<clang::CUDAGlobalAttr>() ||
          function.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation);
}

std::optional<Kind> kindOf(const AstContext& context, const ProjectCall& call) {
  if (!call.isDefinedElsewhere) return std::nullopt;
  if (callsDeviceFunction(context, call)) return Kind::DeviceFunction;
  if (!clang::isa<clang::CUDAKernelCallExpr>(call.call) || context.isEmittedOnDevice(call.place)) return std::nullopt;
  return call.call->getDirectCallee()->getPrimaryTemplate() != nullptr ? Kind::KernelTemplate : Kind::Kernel;
}

}  // namespace

void Linkage::add(const AstContext& context, const TargetSet& targets) {
  if (context.command.language != Language::Cuda) return;
  const bool exportsAll = context.command.valueOf("device-entity-has-hidden-visibility") == "false";
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    if (!isDefinedForOthers(function)) return;
    const bool isMarked =
        function.getExplicitVisibility(clang::NamedDecl::VisibilityForValue) == clang::DefaultVisibility;
    definitions.push_back({symbolOf(function), exportsAll || isMarked});
  });
  for (const ProjectCall& call : context.shared(callsOfOtherFiles)) {
    const auto kind = kindOf(context, call);
    if (!kind) continue;
    const clang::FunctionDecl& callee = *call.call->getDirectCallee();
    references.push_back({*kind,
                          symbolOf(callee),
                          {.location = context.unit.locate(call.call->getExprLoc()),
                           .message = callee.getQualifiedNameAsString(),
                           .targets = targets}});
  }
}

json::Value toJSON(const Linkage::Definition& definition) {
  return json::Object{{"symbol", definition.symbol}, {"exported", definition.isExported}};
}

bool fromJSON(const json::Value& value, Linkage::Definition& definition, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("symbol", definition.symbol) && fields.map("exported", definition.isExported);
}

json::Value toJSON(const Linkage::Reference& reference) {
  return json::Object{
      {"kind", static_cast<int>(reference.kind)}, {"symbol", reference.symbol}, {"call", reference.call}};
}

bool fromJSON(const json::Value& value, Linkage::Reference& reference, json::Path path) {
  json::ObjectMapper fields(value, path);
  int kind = 0;
  if (!fields || !fields.map("kind", kind)) return false;
  reference.kind = static_cast<Kind>(kind);
  return fields.map("symbol", reference.symbol) && fields.map("call", reference.call);
}

json::Value toJSON(const Linkage& linkage) {
  return json::Object{{"definitions", linkage.definitions}, {"references", linkage.references}};
}

bool fromJSON(const json::Value& value, Linkage& linkage, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("definitions", linkage.definitions) && fields.map("references", linkage.references);
}

}  // namespace cuvet
