#include "rules/guards/conditions.h"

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
  for (const Guard& guard : projectGuards(context)) {
    if (const Token* major = findSplitVersionTest(guard.directive().tokens))
      warnAt(context, guard, *major, guard.reaching(),
             "this is false again for the first releases of the next major version");
  }
}

const SourceRule kRule("guard-skips-next-major", check);

}  // namespace
}  // namespace cuvet
