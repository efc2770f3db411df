#include "facts/hip.h"
#include "port/translation.h"

namespace cuvet {
namespace {

/// CUDA's vectors have no arithmetic, so projects write their own. HIP's have it, for each component.
void yieldToVectorOperator(Translation& file, size_t index) {
  const StringRef symbol = file[index + 1].text.rtrim('=');
  if (!isOneOf(symbol, {"+", "-", "*", "/"}) || !file[index + 2].is("(")) return;
  const size_t open = closingBracket(file.tokens, index + 2) + 1;
  if (!file[open].is("{")) return;
  const size_t close = closingBracket(file.tokens, open);
  const auto parameters = file.argumentsAt(index + 2);
  const auto typeOf = [&](const Translation::Span& parameter) {
    return file[parameter.first + static_cast<size_t>(file[parameter.first].is("const"))].text;
  };
  const auto isPlain = [&](const auto& parameter) {
    return isVectorType(typeOf(parameter)) ||
           isOneOf(typeOf(parameter), {"float", "double", "int", "uint", "unsigned"});
  };
  if (close == file.tokens.size() || !llvm::all_of(parameters, isPlain) ||
      llvm::none_of(parameters, [&](const auto& one) { return isVectorType(typeOf(one)); }))
    return;

  size_t first = index;
  while (!file[first].startsLine) --first;
  const auto isOtherArithmetic = [&](const Token& token) {
    return isOneOf(token.text.rtrim('='), {"+", "-", "*", "/"}) && token.text.rtrim('=') != symbol;
  };
  const bool worksByComponent = llvm::none_of(ArrayRef(file.tokens).slice(open, close - open), isOtherArithmetic);
  size_t previous = first - 1;
  while (!file[previous].startsLine) --previous;
  const bool startsDeclaration = first == 0 || isOneOf(file[first - 1].text, {";", "}", "{"}) || file[previous].is("#");
  if (!worksByComponent || !startsDeclaration || !file.wrapLines(first, close, "#ifndef __HIP_PLATFORM_AMD__")) {
    file.report("toolkit-collision", index, Severity::Error,
                "HIP's vector types have this operator already, for each component")
        .help = "delete it on AMD if it does the same, and otherwise make it a named function";
  }
}

}  // namespace

void translateOperators(Translation& file) {
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (file[index].is("operator")) yieldToVectorOperator(file, index);
  }
}

}  // namespace cuvet
