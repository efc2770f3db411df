#include <clang/AST/ASTLambda.h>

#include "parse/extended_lambdas.h"
#include "parse/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

bool isHidden(const Decl& decl) { return decl.getAccess() == AS_private || decl.getAccess() == AS_protected; }

/// Whether the type cannot be named from outside its function or class. Other extended lambdas are exempt.
bool isUnnameable(QualType type) {
  const TagDecl* tag = QualType(type.getNonReferenceType()->getPointeeOrArrayElementType(), 0)->getAsTagDecl();
  const auto* record = dyn_cast_or_null<CXXRecordDecl>(tag);
  if (record != nullptr && record->isLambda()) return !isExtendedLambda(*record->getLambdaCallOperator());
  return tag != nullptr && (tag->getParentFunctionOrMethod() != nullptr || isHidden(*tag));
}

/// nvcc names the lambda by the address of the function around it, from outside that function's class.
const char* faultOfEnclosing(const FunctionDecl& function) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function)) return "in a constructor or destructor";
  if (isHidden(function)) return "in a private or protected member function";
  if (function.getDeclaredReturnType()->getContainedAutoType() != nullptr)
    return "in a function whose return type is deduced";
  for (const auto* record = dyn_cast<CXXRecordDecl>(function.getDeclContext()); record != nullptr;
       record = dyn_cast<CXXRecordDecl>(record->getDeclContext())) {
    if (isHidden(*record)) return "in a private or protected nested class";
    if (record->isLocalClass() != nullptr) return "in a local class";
  }
  const TemplateArgumentList* arguments = function.getTemplateSpecializationArgs();
  const auto isLocal = [](const TemplateArgument& one) {
    return one.getKind() == TemplateArgument::Type && isUnnameable(one.getAsType());
  };
  return arguments != nullptr && llvm::any_of(arguments->asArray(), isLocal)
             ? "in a template that is given a local or private type"
             : nullptr;
}

std::string faultOf(const LambdaExpr& lambda) {
  const FunctionDecl* outer = functionAroundLambda(*lambda.getCallOperator());
  for (; functionAroundLambda(*outer) != nullptr; outer = functionAroundLambda(*outer)) {
    if (hasSpace(*outer, "device")) return "cannot be inside another extended lambda";
    if (isGenericLambdaCallOperatorSpecialization(dyn_cast<CXXMethodDecl>(outer)))
      return "cannot be inside a generic lambda";
  }
  if (const char* place = faultOfEnclosing(*outer)) return fmt("cannot be {0}", place);
  const bool forHostToo = hasSpace(*lambda.getCallOperator(), "host");
  if (forHostToo && lambda.isGenericLambda()) return "that is also `__host__` cannot be generic";
  for (const LambdaCapture& capture : lambda.captures()) {
    if (!capture.capturesVariable()) continue;
    if (capture.getCaptureKind() == LCK_ByRef) return "cannot capture by reference";
    if (forHostToo && lambda.isInitCapture(&capture)) return "that is also `__host__` cannot have an init-capture";
    if (isUnnameable(capture.getCapturedVar()->getType())) return "cannot capture a value of a local or private type";
  }
  return "";
}

bool isInStaticFunction(const LambdaExpr& lambda) {
  const FunctionDecl* outer = functionAroundLambda(*lambda.getCallOperator());
  while (functionAroundLambda(*outer) != nullptr) outer = functionAroundLambda(*outer);
  return !isa<CXXMethodDecl>(outer) && outer->getCanonicalDecl()->getStorageClass() == SC_Static;
}

void check(AstContext& context) {
  if (context.command.language != Language::Cuda) return;
  context.nodes.forEach<LambdaExpr>([&](const LambdaExpr& lambda, const Place& place) {
    if (!spacesWrittenOn(*lambda.getCallOperator()).annotated) return;
    if (isExtendedLambda(*lambda.getCallOperator()) && isInStaticFunction(lambda)) {
      context
          .report(lambda.getBeginLoc(), context.passes.msvc,
                  "on Windows, a `__device__` lambda cannot be in a `static` function")
          .help = "put the function in an unnamed namespace, without `static`";
    }
    if (place.isInPattern()) return;
    const std::string fault = isExtendedLambda(*lambda.getCallOperator()) ? faultOf(lambda) : "";
    // Clang has no other restriction.
    const bool anyCompiler = fault.ends_with("by reference") && !hasSpace(*lambda.getCallOperator(), "host");
    if (!fault.empty())
      context.report(lambda.getBeginLoc(), anyCompiler ? context.passes.all() : context.passes.nvcc,
                     "a `__device__` lambda " + fault, place.function);
  });
}

const AstRule kRule("extended-lambda-restriction", check);

}  // namespace
}  // namespace cuvet
