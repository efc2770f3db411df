#include "parse/diagnostics.h"
#include "rules/editor.h"
#include "rules/guards/conditions.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

/// What `warpSize` was while it was a constant.
constexpr const char* kConstant = R"(#ifndef COMPAT_WARP_SIZE
#if defined(__HIP_PLATFORM_AMD__) && (defined(__GFX8__) || defined(__GFX9__) || !defined(__HIP_DEVICE_COMPILE__))
#define COMPAT_WARP_SIZE 64
#else
#define COMPAT_WARP_SIZE 32
#endif
#endif
)";

/// ROCm 7's `warpSize` is an object that converts to a number, and Clang points at whatever needed the constant.
bool isOnLineThatNeedsConstant(const AstContext& context, SourceLocation use) {
  const Location place = context.unit.locate(use);
  return llvm::any_of(context.unit.diagnostics, [&](const ClangDiagnostic& error) {
    if (!containsAny(diagnosticName(error.id),
                     {"constant", "constexpr", "_vla", "_cce", "_ice", "cuda_host_shared", "ref_bad_target"}))
      return false;
    const Location at = context.unit.locate(error.location);
    return at.file == place.file && at.line == place.line;
  });
}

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
    const bool isBuiltIn =
        name == "warpSize" && !isOwn && index > 0 && !tokens[index - 1].isOneOf(tok::period, tok::arrow);
    if (name.starts_with("__AMDGCN_WAVEFRONT_SIZE") || constantUses.contains(token.getLocation()) ||
        (isBuiltIn && (mustBeConstant || isOnLineThatNeedsConstant(context, token.getLocation())))) {
      Finding& finding =
          context.report(token.getLocation(), affected, fmt("from ROCm 7, `{0}` is not a compile-time constant", name));
      if (auto editor = Editor::at(context, token.getLocation()))
        finding.fix = editor->replace(0, 0, "COMPAT_WARP_SIZE").addHelper(kConstant).finish();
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
