#include "rules/sycl/kernel_names.h"

namespace cuvet {
namespace {

using namespace clang;

// SYCL's headers are not read, so the calls that launch kernels have no syntax tree. Their lambdas are found by token.

using Tokens = ArrayRef<clang::Token>;

StringRef wordOf(const clang::Token& token) {
  return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
}

/// From `tokens[0]`, an opening brace, to the one that closes it.
Tokens blockAt(Tokens tokens) {
  int depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    depth += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    if (depth == 0) return tokens.take_front(index + 1);
  }
  return tokens;
}

std::vector<Tokens> kernelBodies(Tokens tokens) {
  std::vector<Tokens> bodies;
  bool inLaunch = false;
  bool inLambda = false;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const clang::Token& token = tokens[index];
    inLaunch |=
        isOneOf(wordOf(token), {"parallel_for", "single_task"}) && tokens[index - 1].isOneOf(tok::period, tok::arrow);
    inLambda |= inLaunch && token.is(tok::l_square) && tokens[index - 1].isOneOf(tok::comma, tok::l_paren);
    if (inLambda && token.is(tok::l_brace)) bodies.push_back(blockAt(tokens.drop_front(index)));
    if (token.is(tok::semi) || (inLambda && token.is(tok::l_brace))) inLaunch = inLambda = false;
  }
  return bodies;
}

/// Where each name stands after a type, and so may be declared.
llvm::StringMap<std::vector<SourceLocation>> possibleDeclarations(Tokens tokens) {
  llvm::StringMap<std::vector<SourceLocation>> places;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const clang::Token& before = tokens[index - 1];
    const bool followsType = before.is(tok::identifier) || before.isSimpleTypeSpecifier(LangOptions()) ||
                             before.isOneOf(tok::kw_auto, tok::star, tok::amp, tok::l_square, tok::greater);
    if (followsType) places[wordOf(tokens[index])].push_back(tokens[index].getLocation());
  }
  return places;
}

}  // namespace

std::vector<KernelName> namesInKernels(const AstContext& context) {
  if (onSyclDevice(context).empty()) return {};
  const Tokens tokens = context.unit.tokens;
  auto declarations = possibleDeclarations(tokens);
  std::vector<KernelName> names;
  for (const Tokens body : kernelBodies(tokens)) {
    for (size_t index = 1; index + 1 < body.size(); ++index) {
      const StringRef name = wordOf(body[index]);
      const auto decls = context.usage.declared.lookup(name);
      if (name.empty() || decls.size() != 1 || decls.front()->isInvalidDecl() ||
          body[index - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon))
        continue;
      const bool mayBeHidden =
          llvm::any_of(declarations[name], [&](SourceLocation place) { return place != decls.front()->getLocation(); });
      if (!mayBeHidden) names.push_back({static_cast<size_t>(&body[index] - tokens.data()), decls.front()});
    }
  }
  return names;
}

}  // namespace cuvet
