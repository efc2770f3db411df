#include "parse/extended_lambdas.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

#include "parse/diagnostics.h"
#include "parse/spaces.h"

namespace cuvet {
namespace {

using namespace clang;

/// nvcc's host pass instantiates nothing on behalf of such a function.
bool isInstantiatingDeviceCode(const Sema& sema) {
  return llvm::any_of(sema.CodeSynthesisContexts, [](const Sema::CodeSynthesisContext& frame) {
    const auto* function = dyn_cast_or_null<FunctionDecl>(frame.Entity);
    return function != nullptr && !spacesOf(*function).host;
  });
}

}  // namespace

bool isExtendedLambda(const CXXMethodDecl& call) {
  const FunctionDecl* outer = functionAroundLambda(call);
  return hasSpace(call, "device") && outer != nullptr && spacesOf(*outer).host;
}

void answerClosureQuestions(const Sema& sema, TagDecl& tag) {
  const auto* questions = dyn_cast<ClassTemplateSpecializationDecl>(&tag);
  if (questions == nullptr || questions->getName() != "__cuvet_closure") return;
  const CXXRecordDecl* closure = questions->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  const CXXMethodDecl* call = closure != nullptr && closure->isLambda() ? closure->getLambdaCallOperator() : nullptr;
  if (call == nullptr || !isExtendedLambda(*call) || isInstantiatingDeviceCode(sema)) return;
  const bool isForBoth = hasSpace(*call, "host");
  const bool hasWrittenResult = call->getDeclaredReturnType()->getContainedAutoType() == nullptr;
  const llvm::StringMap<bool> answers = {
      {"device", !isForBoth}, {"both", isForBoth}, {"typed", !isForBoth && hasWrittenResult}};
  for (const Decl* member : tag.decls()) {
    const auto* list = dyn_cast<EnumDecl>(member);
    if (list == nullptr) continue;
    for (EnumConstantDecl* answer : list->enumerators()) {
      llvm::APSInt value = answer->getInitVal();
      value = answers.lookup(answer->getName()) ? 1 : 0;
      answer->setInitVal(sema.getASTContext(), value);
    }
  }
}

bool refusesDeviceLambda(const ParsedUnit& unit, const ClangDiagnostic& error) {
  if (!diagnosticName(error.id).starts_with("err_static_assert_") || unit.isInProject(error.location)) return false;
  const auto [file, offset] = unit.sources().getDecomposedExpansionLoc(error.location);
  const StringRef assertion = unit.sources().getBufferData(file).substr(offset).split(';').first;
  return assertion.contains("__nv_is_extended_device_lambda_closure_type");
}

}  // namespace cuvet
