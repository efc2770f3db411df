#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

constexpr int64_t kOldLimit = 4096;
constexpr int64_t kLimit = 32764;

/// Nothing if a type is incomplete.
std::optional<CharUnits> sizeOfParameters(const FunctionDecl& kernel) {
  const ASTContext& types = kernel.getASTContext();
  CharUnits size;
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    QualType type = parameter->getType();
    if (type->isReferenceType()) type = types.VoidPtrTy;
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    if (type->isIncompleteType() || (record != nullptr && record->isInvalidDecl())) return std::nullopt;
    size = size.alignTo(types.getTypeAlignInChars(type)) + types.getTypeSizeInChars(type);
  }
  return size;
}

void check(AstContext& context) {
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& kernel) {
    if (!kernel.hasAttr<CUDAGlobalAttr>() || !isJudged(kernel) || kernel.isInvalidDecl() ||
        !kernel.doesThisDeclarationHaveABody())
      return;
    const int64_t size = sizeOfParameters(kernel).value_or(CharUnits()).getQuantity();
    if (size <= kOldLimit) return;
    const auto report = [&](const PassSet& where, int64_t limit) {
      context.report(
          kernel.getLocation(), where,
          fmt("the parameters of `{0}` take {1} bytes, and the limit is {2}", kernel.getNameAsString(), size, limit),
          &kernel);
    };
    const PassSet beforeVolta = context.passes.where([](const Pass& pass) { return pass.arch < Arch{70}; });
    const PassSet old =
        refusing(context, "parameters-over-4096") | (refusing(context, "parameters-over-4096-on-sm_60") & beforeVolta);
    report(old, kOldLimit);
    if (size > kLimit) report(refusing(context, "parameters-over-32764") - old, kLimit);
  });
}

const AstRule kRule("kernel-parameters-too-large", check);

}  // namespace
}  // namespace cuvet
