#include "facts/hip.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

PassSet hipFrom(const AstContext& context, Version first, Version end = {99, 0}) {
  return context.passes.whereTarget([&](const Target& target) {
    return target.compiler == Compiler::Hip && target.version >= first && target.version < end;
  });
}

void checkSyncCall(AstContext& context, const Availability& use) {
  const StringRef name = use.use->name();
  const bool enabled = context.command.definesMacro("HIP_ENABLE_WARP_SYNC_BUILTINS") ||
                       llvm::any_of(context.trace.projectFiles(), [](const FileTrace& file) {
                         return StringRef(file.source->text).contains("HIP_ENABLE_WARP_SYNC_BUILTINS");
                       });
  const Version since = enabled ? Version{6, 2} : Version{7, 0};
  context.report("hip-sync-builtins", use, hipFrom(context, {}, since),
                 fmt("HIP has `{0}` from ROCm 7.0, and from 6.2 on request", name));
  const Expr* mask = use.call->arguments.empty() ? nullptr : use.call->arguments.front();
  if (mask != nullptr && !mask->isTypeDependent() && mask->getType()->isIntegerType() &&
      context.unit.context().getTypeSize(mask->getType()) < 64) {
    context.report("hip-lane-mask", use, hipFrom(context, since), fmt("HIP's `{0}` needs a 64-bit lane mask", name));
  }
}

bool isLiteral(const Expr* expression, uint64_t value) {
  const auto* literal =
      dyn_cast_or_null<IntegerLiteral>(expression != nullptr ? expression->IgnoreParenImpCasts() : nullptr);
  return literal != nullptr && literal->getValue() == value;
}

void checkWarpOf32(AstContext& context, const llvm::DenseSet<const FunctionDecl*>& usingLanes) {
  const PassSet wide = context.passes.whereTarget([](const Target& target) {
    return target.compiler == Compiler::Hip && !StringRef(target.gfx).starts_with("gfx1");
  });
  const auto warn = [&](SourceLocation location) {
    context
        .report("warp-size-assumed", location, wide,
                "this takes a warp to be 32 lanes, and AMD's data-centre GPUs have 64")
        .severity = Severity::Warning;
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

void check(AstContext& context) {
  if (hipFrom(context, {}).empty()) return;
  llvm::DenseSet<const FunctionDecl*> usingLanes;
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    if (use.call == nullptr || !startsWithAny(name, {"__shfl", "__ballot", "__any", "__all", "__match"})) continue;
    usingLanes.insert(use.call->place.function);
    if (name.ends_with("_sync")) checkSyncCall(context, use);
  }
  checkWarpOf32(context, usingLanes);
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  bool mustBeConstant = false;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) mustBeConstant = false;
    mustBeConstant |= token.is(tok::kw_static_assert) || (token.is(tok::kw_constexpr) && index + 3 < tokens.size() &&
                                                          tokens[index + 3].isNot(tok::l_paren));
    const StringRef name = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    if (name.starts_with("__AMDGCN_WAVEFRONT_SIZE") ||
        (name == "warpSize" && mustBeConstant && !context.usage.declaredIdentifiers.contains(name))) {
      context.report("warp-size-not-constant", token.getLocation(), hipFrom(context, {7, 0}),
                     fmt("from ROCm 7, `{0}` is not a compile-time constant", name));
    }
  }
}

const AstRule kRule("hip-sync-builtins", check);

}  // namespace
}  // namespace cuvet
