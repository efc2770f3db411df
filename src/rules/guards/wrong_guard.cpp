#include "guards/units.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

/// `MAJOR >= 12 && MINOR >= 4` is false for 13.0.
const Token* findSplitVersionTest(ArrayRef<Token> condition) {
  std::vector<const Token*> tokens;
  for (const Token& token : condition) {
    if (!token.is("(") && !token.is(")")) tokens.push_back(&token);
  }
  for (size_t index = 0; index + 7 <= tokens.size(); ++index) {
    const auto text = [&](size_t offset) { return tokens[index + offset]->text; };
    const bool isPair = (text(0).contains("MAJOR") && text(4).contains("MINOR")) ||
                        (text(0) == "__GNUC__" && text(4) == "__GNUC_MINOR__");
    const bool excludesZero = text(5) == ">" || (text(5) == ">=" && text(6) != "0");
    // Another term may take care of the later major versions.
    const bool hasOtherTerm = llvm::count_if(condition, [&](const Token& token) { return token.is(text(0)); }) > 1 &&
                              llvm::any_of(condition, [](const Token& token) { return token.is("||"); });
    if (isPair && text(1).starts_with(">") && text(3) == "&&" && excludesZero && !hasOtherTerm) return tokens[index];
  }
  return nullptr;
}

void check(SourceContext& context) {
  const Strings real = {"__CUDA_ARCH__", "__CUDACC__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__"};
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto& [index, decision] : file.decisions) {
      const Directive& directive = file.source->directives[index];
      const PassSet reaching = decision.whenTrue | decision.whenFalse | decision.undecided;
      const auto warn = [&](const char* rule, const Token& token, const PassSet& where, std::string message) {
        context.report(rule, file.source->locate(token), where, std::move(message)).severity = Severity::Warning;
      };
      if (const auto mistake = findUnitMistake(directive.tokens))
        warn("guard-in-wrong-units", *mistake->macro, reaching, mistake->description);
      if (const Token* major = findSplitVersionTest(directive.tokens))
        warn("guard-skips-next-major", *major, reaching,
             "this is false again for the first releases of the next major version");
      for (const Token& token : directive.tokens) {
        const auto meant = llvm::find_if(real, [&](StringRef name) {
          return name != token.text && name.trim('_') == token.text.trim('_') && token.text.starts_with("_");
        });
        if (meant != real.end() && !context.command.definesMacro(token.text))
          warn("guard-on-undefined-macro", token, reaching,
               fmt("nothing defines `{0}`; did you mean `{1}`?", token.text, *meant));
        if (token.text.starts_with("__AMDGCN_WAVEFRONT_SIZE") && !directive.keyword.ends_with("def")) {
          warn("warp-size-not-constant", token, reaching & context.passes.whereTarget([](const Target& target) {
            return !target.cuda && target.version.major >= 7;
          }),
               fmt("from ROCm 7, `{0}` is not defined", token.text));
        }
        const PassSet unseen = decision.withoutVersionHeader.lookup(token.text) & context.passes.nvcc;
        const bool isCompared =
            llvm::any_of(directive.tokens, [](const Token& one) { return one.kind == Token::Kind::Number; });
        if (unseen.empty() || !isCompared || context.command.language != Language::Cuda ||
            !context.withMissingHeaders().empty())
          continue;
        warn("guard-on-undefined-macro", token, unseen,
             fmt("`{0}` is 0 here, because <{1}> has not been included", token.text,
                 cudaFacts().declarations(token.text).front().files.front()));
        break;
      }
    }
  }
}

const SourceRule kRule("guard-in-wrong-units", check);

}  // namespace
}  // namespace cuvet
