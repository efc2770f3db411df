#include "facts/hip.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

bool isLiteral(const Expr* expression, uint64_t value) {
  const auto* literal =
      dyn_cast_or_null<IntegerLiteral>(expression != nullptr ? expression->IgnoreParenImpCasts() : nullptr);
  return literal != nullptr && literal->getValue() == value;
}

void check(AstContext& context) {
  if (onHip(context).empty()) return;
  llvm::DenseSet<const FunctionDecl*> usingLanes;
  for (const Availability& use : context.uses) {
    if (isWarpCall(use)) usingLanes.insert(use.call->place.function);
  }
  const PassSet wide =
      onHip(context) & context.passes.where([](const Pass& pass) { return warpSizeOn(pass.gfx) > 32; });
  const auto warn = [&](SourceLocation location) {
    context.report(location, wide, "this takes a warp to be 32 lanes, and AMD's data-centre GPUs have 64").severity =
        Severity::Warning;
  };
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (variable.getIdentifier() != nullptr && namesWarpSize(variable.getName()) && isLiteral(variable.getInit(), 32))
      warn(variable.getLocation());
  });
  for (const MacroUse& use : context.unit.macroUses) {
    const ArrayRef<clang::Token> body = use.definition->tokens();
    if (namesWarpSize(use.name) && body.size() == 1 && body[0].isLiteral() &&
        Lexer::getSpelling(body[0], context.unit.sources(), {}) == "32")
      warn(body[0].getLocation());
  }
  context.nodes.forEach<BinaryOperator>([&](const BinaryOperator& operation, const Place& place) {
    const BinaryOperatorKind kind = operation.getOpcode();
    const uint64_t telltale = kind == BO_And ? 31 : (kind == BO_Shr ? 5 : 32);
    if (usingLanes.contains(place.function) && llvm::is_contained({BO_Rem, BO_Div, BO_And, BO_Shr}, kind) &&
        isLiteral(operation.getRHS(), telltale) && operation.getRHS()->getBeginLoc().isFileID()) {
      warn(operation.getOperatorLoc());
    }
  });
}

const AstRule kRule("warp-size-assumed", check);

}  // namespace
}  // namespace cuvet
