#include "hip_calls.h"

#include "facts/family.h"

namespace cuvet {
namespace {

/// Each parameter's tokens, joined with spaces.
Strings parametersIn(ArrayRef<Token> tokens) {
  if (tokens.empty() || (tokens.size() == 1 && tokens[0].is("void"))) return {};
  Strings parameters(1);
  int depth = 0;
  for (const Token& token : tokens) {
    depth += static_cast<int>(isOneOf(token.text, {"(", "<"})) - static_cast<int>(isOneOf(token.text, {")", ">"}));
    if (depth == 0 && token.is(",")) {
      parameters.emplace_back();
    } else {
      parameters.back() += token.text.str() + " ";
    }
  }
  return parameters;
}

bool isInTemplateHead(ArrayRef<Token> before) {
  for (const Token& token : llvm::reverse(before)) {
    if (token.is("template") || isOneOf(token.text, {";", "{", "}"})) return token.is("template");
  }
  return false;
}

}  // namespace

void HipCalls::read(ArrayRef<Token> tokens) {
  for (size_t index = 1; index + 1 < tokens.size(); ++index) {
    const Token& type = tokens[index - 1];
    if (!tokens[index + 1].is("(") || !startsWithAny(tokens[index].text, {"hip", "surf", "tex"}) ||
        !(type.isIdentifier() || type.is("*")) || isOneOf(type.text, {"return", "define", "else"}))
      continue;
    const size_t close = closingBracket(tokens, index + 1);
    if (close + 1 >= tokens.size() || !isOneOf(tokens[close + 1].text, {";", "{"})) continue;
    const Strings parameters = parametersIn(tokens.slice(index + 2, close - index - 2));
    Forms& forms = forms_[tokens[index].text];
    const size_t required =
        llvm::count_if(parameters, [](StringRef parameter) { return !containsAny(parameter, {"=", "__dparm"}); });
    forms.fewest = std::min(forms.fewest, required);
    forms.most = std::max(forms.most, parameters.size());
    forms.hasTemplate |= isInTemplateHead(tokens.take_front(index));
    for (const auto [position, parameter] : llvm::enumerate(parameters)) {
      if (parameter.starts_with("void * * ")) forms.untyped[position] = "void**";
      if (parameter.starts_with("const void * ")) forms.untyped[position] = "const void*";
    }
  }
}

std::optional<std::string> HipCalls::difference(StringRef cuda, StringRef hip) const {
  const auto found = forms_.find(hip);
  if (found == forms_.end()) return std::nullopt;
  const Forms& forms = found->second;
  bool differs = false;
  std::set<std::string> casts;
  for (const Declaration& declaration : cudaFacts().declarations(cuda)) {
    if (!declaration.isFunction()) continue;
    const std::vector<StringRef> parameters = splitOn(declaration.detail.trim("()"), ';');
    const size_t required = llvm::count_if(parameters, [](StringRef parameter) { return !parameter.ends_with("="); });
    differs |= required < forms.fewest || parameters.size() > forms.most;
    for (const auto& [position, type] : forms.untyped) {
      // Any object converts to `const void*`, but a kernel does not.
      const bool converts = type == "const void*" && !containsAny(cuda, {"Func", "Kernel", "Occupancy"});
      if (!forms.hasTemplate && !converts && position < parameters.size() && parameters[position].contains('?'))
        casts.insert(fmt("{0}={1}", position, type));
    }
  }
  if (!differs && casts.empty()) return std::nullopt;
  return fmt("{0}\t{1}\t{2}\t{3}", cuda, forms.fewest, forms.most, llvm::join(casts, ","));
}

}  // namespace cuvet
