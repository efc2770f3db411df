#include "rules/ast_rule.h"

namespace cuvet {
namespace {

/// Where the call may mean a function that Clang does read: cuda_fp16.h, say, brings overloads of its own.
PassSet withOtherDeclaration(const AstContext& context, const Availability& use) {
  const auto& given = cudaFacts().reach("cuda_runtime.h", false);
  const auto isRead = [&](StringRef file) {
    return !given.contains(file) ||
           llvm::any_of(context.trace.inclusions, [&](const Inclusion& one) { return one.found.name == file; });
  };
  PassSet passes;
  for (const Declaration& declaration : use.fitting) {
    if (llvm::any_of(declaration.files, isRead))
      passes |= context.trace.visibility.passesThatSee(cudaFacts(), declaration);
  }
  return passes;
}

/// In a template, a name is looked up only once the arguments' types are known.
bool isResolved(const Call* call) {
  return call != nullptr &&
         llvm::none_of(call->arguments, [](const clang::Expr* argument) { return argument->isTypeDependent(); });
}

void check(AstContext& context) {
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    const PassSet lacking = context.passes.lackingBuiltin(name);
    if (lacking.empty() || !isResolved(use.call)) continue;
    const Version last = clangFacts().versionsOf(clangFacts().rows("undeclared", name).front().releases).back();
    context.report(use, lacking - use.absent - withOtherDeclaration(context, use),
                   last == clangFacts().releases().back()
                       ? fmt("Clang has no `{0}`", name)
                       : fmt("Clang has `{0}` only from release {1} on", name, last.major + 1));
  }
}

const AstRule kRule("missing-builtin", check);

}  // namespace
}  // namespace cuvet
