#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// Where the declarations start that declare several functions, which would all take what is put before them.
llvm::DenseSet<SourceLocation> sharedStarts(const AstContext& context) {
  llvm::DenseMap<SourceLocation, SourceLocation> firstNames;
  llvm::DenseSet<SourceLocation> starts;
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    const SourceLocation first =
        firstNames.try_emplace(function.getInnerLocStart(), function.getLocation()).first->second;
    if (first != function.getLocation()) starts.insert(function.getInnerLocStart());
  });
  return starts;
}

std::optional<Fix> copySpaces(const AstContext& context, const FunctionDecl& plain, Spaces spaces) {
  const SourceLocation start = context.unit.sources().getExpansionLoc(plain.getInnerLocStart());
  if (plain.getLocation().isMacroID() || context.shared(sharedStarts).contains(plain.getInnerLocStart()) ||
      isHeaderFile(context.unit.locate(start).file) != StringRef(context.unit.locate(start).file).ends_with(".cuh"))
    return std::nullopt;
  return insertBefore(context, start, spaces.host ? "__host__ __device__ " : "__device__ ",
                      "nvcc joins the execution spaces of all declarations");
}

void check(AstContext& context) {
  const PassSet clang = context.passes.whereTarget([](const Target& target) { return target.isClangGpu(); });
  if (clang.empty() || context.command.language != Language::Cuda) return;
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    const FunctionDecl* previous = function.getPreviousDecl();
    if (previous == nullptr || function.isConstexpr() || function.isDefaulted() ||
        function.getTemplateSpecializationKind() != TSK_Undeclared ||
        !context.unit.isInProject(previous->getLocation()) || function.hasAttr<CUDAGlobalAttr>()) {
      return;
    }
    const Spaces ours = spacesWrittenOn(function);
    const Spaces theirs = spacesWrittenOn(*previous);
    // To Clang a host and a device function are two overloads, which is no error until one is missed.
    const bool clashes = (ours.host && ours.device) || (theirs.host && theirs.device) || isa<CXXMethodDecl>(function);
    if (!clashes || (ours.host == theirs.host && ours.device == theirs.device)) return;
    Finding& finding = context.report(
        function.getLocation(), clang,
        fmt("the declarations of `{0}` differ in `__host__` and `__device__`", function.getNameAsString()));
    finding.notes.push_back({context.unit.locate(previous->getLocation()), "declared at"});
    if (ours.annotated != theirs.annotated)
      finding.fix = ours.annotated ? copySpaces(context, *previous, ours) : copySpaces(context, function, theirs);
  });
}

const AstRule kRule("execution-spaces-differ", check);

}  // namespace
}  // namespace cuvet
