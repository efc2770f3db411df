#include "frontend/extended_lambdas.h"
#include "frontend/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

/// A `__device__` lambda from host code whose return type only a device compiler can work out.
const CXXRecordDecl* opaqueLambda(QualType type) {
  const CXXRecordDecl* closure = type.isNull() ? nullptr : type.getNonReferenceType()->getAsCXXRecordDecl();
  const CXXMethodDecl* call = closure != nullptr && closure->isLambda() ? closure->getLambdaCallOperator() : nullptr;
  if (call == nullptr || !isExtendedLambda(*call) || hasSpace(*call, "host")) return nullptr;
  return call->getDeclaredReturnType()->getContainedAutoType() != nullptr ? closure : nullptr;
}

void check(AstContext& context) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) {
    return target.isNvcc() && target.version.major >= 12;
  }) - context.passes.device;
  bool isReported = false;
  for (const TemplateSpecializationType* query : context.nodes.templateTypes) {
    const TemplateDecl* trait = query->getTemplateName().getAsTemplateDecl();
    if (trait == nullptr || query->template_arguments().empty() ||
        query->template_arguments()[0].getKind() != TemplateArgument::Type)
      continue;
    QualType callable = query->template_arguments()[0].getAsType();
    if (const auto* signature = callable->getAs<FunctionProtoType>()) callable = signature->getReturnType();
    const CXXRecordDecl* closure = opaqueLambda(callable);
    if (closure == nullptr || !startsWithAny(factName(*trait), {"cuda::std::invoke_result", "cuda::std::result_of"}))
      continue;
    context.report(closure->getLocation(), affected,
                   fmt("host code asks for this `__device__` lambda's return type through `{0}`", factName(*trait)));
    isReported = true;
  }
  // Where a library asks, only the parses of each release tell which do. Clang has no such lambdas.
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (refusesDeviceLambda(context.unit, error))
      context.claim(error.location, isReported ? context.passes.all() : context.passes.all() - context.passes.nvcc);
  }
}

const AstRule kRule("device-lambda-result", check);

}  // namespace
}  // namespace cuvet
