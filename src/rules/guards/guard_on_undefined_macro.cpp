#include "rules/guards/conditions.h"

namespace cuvet {
namespace {

void checkSpelling(SourceContext& context, const Guard& guard, const Token& token) {
  if (!token.text.starts_with("_")) return;
  for (const StringRef real : {"__CUDA_ARCH__", "__CUDACC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__"}) {
    if (real != token.text && real.trim('_') == token.text.trim('_') && !context.command.definesMacro(token.text))
      warnAt(context, guard, token, guard.reaching(),
             fmt("nothing defines `{0}`; did you mean `{1}`?", token.text, real));
  }
}

void checkVersionHeader(SourceContext& context, const Guard& guard) {
  const std::vector<Token>& tokens = guard.directive().tokens;
  if (llvm::none_of(tokens, [](const Token& token) { return token.kind == Token::Kind::Number; })) return;
  for (const Token& token : tokens) {
    const PassSet unseen = guard.decision.withoutVersionHeader.lookup(token.text) & context.passes.nvcc;
    if (unseen.empty()) continue;
    warnAt(context, guard, token, unseen,
           fmt("`{0}` is 0 here, because <{1}> has not been included", token.text,
               cudaFacts().declarations(token.text).front().files.front()));
    return;
  }
}

void check(SourceContext& context) {
  const bool knowsIncludes = context.command.language == Language::Cuda && context.withMissingHeaders().empty();
  for (const Guard& guard : projectGuards(context)) {
    for (const Token& token : guard.directive().tokens) checkSpelling(context, guard, token);
    if (knowsIncludes) checkVersionHeader(context, guard);
  }
}

const SourceRule kRule("guard-on-undefined-macro", check);

}  // namespace
}  // namespace cuvet
