#include "rules/editor.h"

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

/// Whether `name` stands after a type anywhere but at `home`, and so may be a local that hides it.
bool isDeclaredAgain(Tokens tokens, StringRef name, SourceLocation home) {
  for (size_t index = 1; index < tokens.size(); ++index) {
    const clang::Token& before = tokens[index - 1];
    const bool followsType = before.is(tok::identifier) || before.isSimpleTypeSpecifier(LangOptions()) ||
                             before.isOneOf(tok::kw_auto, tok::star, tok::amp, tok::l_square, tok::greater);
    if (wordOf(tokens[index]) == name && followsType && tokens[index].getLocation() != home) return true;
  }
  return false;
}

void check(AstContext& context) {
  const PassSet sycl = context.passes.device & context.passes.whereTarget([](const Target& target) {
    return target.compiler == Compiler::Dpcpp;
  });
  for (const Tokens body : sycl.empty() ? std::vector<Tokens>() : kernelBodies(context.unit.tokens)) {
    for (size_t index = 1; index + 1 < body.size(); ++index) {
      const StringRef name = wordOf(body[index]);
      const auto decls = context.usage.declared.lookup(name);
      if (name.empty() || decls.size() != 1 || decls.front()->isInvalidDecl() ||
          body[index - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) ||
          isDeclaredAgain(context.unit.tokens, name, decls.front()->getLocation()))
        continue;
      const auto* variable = dyn_cast<VarDecl>(decls.front());
      if (variable != nullptr && !variable->getType().isConstant(context.unit.context()) &&
          (index < 2 || body[index - 2].isNot(tok::kw_sizeof)))
        context.report("sycl-nonconst-global", body[index].getLocation(), sycl,
                       fmt("a SYCL kernel uses the mutable global `{0}`", name));
      const auto* function = dyn_cast<FunctionDecl>(decls.front());
      const auto declaration =
          function == nullptr || function->isDefined() ? std::nullopt : Editor::at(context, function->getBeginLoc());
      if (declaration && body[index + 1].is(tok::l_paren) && !(*declaration)[-1].isIdentifier() &&
          !function->getBeginLoc().isMacroID() && !name.starts_with("__"))
        context.report("sycl-external-missing", body[index].getLocation(), sycl,
                       fmt("a SYCL kernel calls `{0}`, which is defined elsewhere and not SYCL_EXTERNAL", name));
    }
  }
}

const AstRule kRule("sycl-nonconst-global", check);

}  // namespace
}  // namespace cuvet
