#include <clang/Basic/DiagnosticParse.h>

#include "rules/clang/strictness.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// Whether the token stands in the brackets of an `asm` statement.
bool isInAsm(const Editor& tokens) {
  int position = -1;
  for (; !isOneOf(tokens[position].text, {"(", ";", "{", ""}); --position) {
    if (tokens[position].is(")")) position = tokens.partner(position);
  }
  const auto isKeyword = [](const cuvet::Token& token) { return token.text.trim('_') == "asm"; };
  return tokens[position].is("(") && (isKeyword(tokens[position - 1]) || isKeyword(tokens[position - 2]));
}

/// nvcc takes `"r"(a) "l"(b)`.
void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic : context.projectDiagnostics({diag::err_expected})) {
    auto editor = Editor::at(context, diagnostic->location);
    if (!editor || !(*editor)[0].text.starts_with("\"") || !(*editor)[-1].is(")") || !(*editor)[1].is("(") ||
        !isInAsm(*editor))
      continue;
    context.claim(diagnostic->location, context.passes.all());
    context.report(diagnostic->location, onClang(context), "a comma is missing between two operands of `asm`").fix =
        editor->replace(-1, -1, "),").finish("nvcc reads the operands as if the comma were there");
  }
}

const AstRule kRule("asm-operands-without-comma", check);

}  // namespace
}  // namespace cuvet
