#include "parse/extended_lambdas.h"
#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

using Tags = llvm::SmallSetVector<const TagDecl*, 8>;

void addTags(ArrayRef<TemplateArgument> arguments, Tags& tags) {
  for (const TemplateArgument& argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack) addTags(argument.pack_elements(), tags);
    if (argument.getKind() != TemplateArgument::Type) continue;
    const TagDecl* tag = argument.getAsType().getNonReferenceType()->getPointeeOrArrayElementType()->getAsTagDecl();
    if (tag == nullptr || !tags.insert(tag)) continue;
    if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(tag))
      addTags(instance->getTemplateArgs().asArray(), tags);
  }
}

/// The classes and enumerations in the kernel's template arguments, at any depth.
Tags tagsGivenTo(const FunctionDecl& kernel) {
  Tags tags;
  if (const TemplateArgumentList* arguments = kernel.getTemplateSpecializationArgs())
    addTags(arguments->asArray(), tags);
  return tags;
}

void checkLocalType(AstContext& context, const TagDecl& tag) {
  const FunctionDecl* outer = functionHolding(tag);
  if (outer == nullptr || spacesOf(*outer).runsOnDevice() || outer->isConstexpr()) return;
  const auto* closure = dyn_cast<CXXRecordDecl>(&tag);
  if (closure == nullptr || !closure->isLambda()) {
    context.report(tag.getLocation(), refusing(context, "kernel-given-local-type"),
                   "a type that is local to a host function is a template argument of a kernel", outer);
  } else if (!isExtendedLambda(*closure->getLambdaCallOperator())) {
    context
        .report(tag.getLocation(), refusing(context, "kernel-given-host-lambda"),
                "a lambda without `__device__` is given to a kernel", outer)
        .help = "mark it `__device__` or `__host__ __device__`, and pass --extended-lambda";
  }
}

void check(AstContext& context) {
  Tags all;
  for (const FunctionDecl* kernel : context.unit.kernelInstances) all.set_union(tagsGivenTo(*kernel));
  for (const TagDecl* tag : all) checkLocalType(context, *tag);
  // Of a library's kernel it is not known whether host code launches it, and only then does access count.
  context.nodes.forEach<CUDAKernelCallExpr>([&](const CUDAKernelCallExpr& launch, const Place& place) {
    if (launch.getDirectCallee() == nullptr || place.function == nullptr || place.isInPattern() ||
        spacesOf(*place.function).runsOnDevice())
      return;
    for (const TagDecl* tag : tagsGivenTo(*launch.getDirectCallee())) {
      const bool isHidden = tag->getAccess() == AS_private || tag->getAccess() == AS_protected;
      if (!isHidden || !context.unit.isInProject(tag->getLocation())) continue;
      context.report(
          launch.getBeginLoc(), refusing(context, "kernel-given-private-type"),
          fmt("`{0}` is not public, and is a template argument of a kernel", tag->getQualifiedNameAsString()),
          place.function);
    }
  });
}

const AstRule kRule("kernel-given-unnameable-type", check);

}  // namespace
}  // namespace cuvet
