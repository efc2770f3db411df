#include <clang/Basic/DiagnosticSema.h>

#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

struct Fault {
  StringRef construct;
  StringRef words;
};

constexpr Fault kResult = {"kernel-with-result", "return a value"};
constexpr Fault kMember = {"kernel-as-member", "be a member function"};

bool hasPackBeforeLastParameter(const FunctionDecl& kernel) {
  const FunctionTemplateDecl* pattern = kernel.getDescribedFunctionTemplate();
  if (pattern == nullptr || pattern->getTemplateParameters()->empty()) return false;
  return llvm::any_of(pattern->getTemplateParameters()->asArray().drop_back(),
                      [](const NamedDecl* parameter) { return parameter->isTemplateParameterPack(); });
}

std::vector<Fault> faultsOf(const FunctionDecl& kernel) {
  std::vector<Fault> faults;
  if (hasPackBeforeLastParameter(kernel))
    faults.push_back({"kernel-pack-not-last", "have a template parameter after a pack"});
  if (!isJudged(kernel)) return faults;
  const Spaces written = spacesWrittenOn(kernel);
  if (hasSpace(kernel, "host", /*countInherited=*/false) || written.device)
    faults.push_back({"kernel-with-other-space", "be `__host__` or `__device__` too"});
  if (isa<CXXMethodDecl>(kernel)) faults.push_back({"kernel-as-static-member", kMember.words});
  if (kernel.isVariadic()) faults.push_back({"kernel-with-ellipsis", "take `...`"});
  if (kernel.isConstexpr()) faults.push_back({"kernel-constexpr", "be constexpr"});
  if (kernel.getExceptionSpecType() == EST_BasicNoexcept) faults.push_back({"kernel-noexcept", "be noexcept"});
  if (kernel.getDeclaredReturnType()->getContainedAutoType() != nullptr)
    faults.push_back({"kernel-with-deduced-result", "have a deduced return type"});
  if (kernel.getFriendObjectKind() != Decl::FOK_None && kernel.doesThisDeclarationHaveABody())
    faults.push_back({"kernel-defined-as-friend", "be defined in a friend declaration"});
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    if (parameter->getType()->isRValueReferenceType())
      faults.push_back({"kernel-with-rvalue-reference", "take an rvalue reference"});
    const CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
    if (record != nullptr && factName(*record) == "std::initializer_list")
      faults.push_back({"kernel-with-initializer-list", "take a `std::initializer_list`"});
  }
  return faults;
}

void check(AstContext& context) {
  const auto report = [&](SourceLocation location, const Fault& fault, const FunctionDecl* kernel) {
    const PassSet where = refusing(context, fault.construct);
    context.report(location, where, fmt("a kernel cannot {0}", fault.words), kernel);
    return where;
  };
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    if (!function.hasAttr<CUDAGlobalAttr>()) return;
    for (const Fault& fault : faultsOf(function)) report(function.getLocation(), fault, &function);
  });
  // Clang does not take these for kernels at all.
  for (const ClangDiagnostic* error :
       context.projectDiagnostics({diag::err_kern_type_not_void_return, diag::err_kern_is_nonstatic_method})) {
    const Fault& fault = error->id == diag::err_kern_is_nonstatic_method ? kMember : kResult;
    context.claim(error->location, context.passes.wholeTargets(report(error->location, fault, nullptr)));
  }
}

const AstRule kRule("invalid-kernel-declaration", check);

}  // namespace
}  // namespace cuvet
