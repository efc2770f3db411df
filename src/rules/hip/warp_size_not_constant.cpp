#include "rules/guards/conditions.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

/// The parse has CUDA's `warpSize`, which is no constant, so it fails just where one is needed.
llvm::DenseSet<SourceLocation> claimConstantUses(AstContext& context, const PassSet& hip) {
  llvm::DenseSet<SourceLocation> uses;
  for (const clang::Token& token : context.unit.tokens) {
    if (token.is(tok::identifier) && token.getIdentifierInfo()->isStr("warpSize")) uses.insert(token.getLocation());
  }
  llvm::DenseSet<SourceLocation> blamed;
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    const auto use = llvm::find_if(error.related, [&](SourceLocation note) { return uses.contains(note); });
    if (!error.isError || use == error.related.end()) continue;
    context.claim(error.location, hip);
    blamed.insert(*use);
  }
  return blamed;
}

void check(AstContext& context) {
  const PassSet hip = onHip(context, {0, 0});
  if (hip.empty()) return;
  const PassSet affected = onHip(context, {7, 0});
  const bool isOwn = context.usage.declaredIdentifiers.contains("warpSize");
  const auto constantUses = isOwn ? llvm::DenseSet<SourceLocation>() : claimConstantUses(context, hip);
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  bool mustBeConstant = false;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) mustBeConstant = false;
    mustBeConstant |= token.is(tok::kw_static_assert) || (token.is(tok::kw_constexpr) && index + 3 < tokens.size() &&
                                                          tokens[index + 3].isNot(tok::l_paren));
    const StringRef name = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    if (name.starts_with("__AMDGCN_WAVEFRONT_SIZE") || constantUses.contains(token.getLocation()) ||
        (name == "warpSize" && mustBeConstant && !isOwn)) {
      context.report(token.getLocation(), affected, fmt("from ROCm 7, `{0}` is not a compile-time constant", name));
    }
  }
}

void checkGuards(SourceContext& context) {
  const PassSet affected = onHip(context, {7, 0});
  if (affected.empty()) return;
  for (const Guard& guard : projectGuards(context)) {
    if (guard.directive().keyword.ends_with("def")) continue;
    for (const cuvet::Token& token : guard.directive().tokens) {
      if (token.text.starts_with("__AMDGCN_WAVEFRONT_SIZE"))
        warnAt(context, guard, token, guard.reaching() & affected,
               fmt("from ROCm 7, `{0}` is not defined", token.text));
    }
  }
}

const AstRule kRule("warp-size-not-constant", check);
const SourceRule kGuardRule("warp-size-not-constant", checkGuards);

}  // namespace
}  // namespace cuvet
