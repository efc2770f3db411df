#include "rules/editor.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) {
    return (target.compiler == Compiler::Clang && target.version.major < 21) ||
           (target.compiler == Compiler::Hip && target.version.major < 7);
  });
  context.nodes.forEach<clang::DeclStmt>([&](const clang::DeclStmt& statement, const Place&) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(*statement.decl_begin());
    const auto* alignment = variable != nullptr ? variable->getAttr<clang::AlignedAttr>() : nullptr;
    auto editor =
        alignment != nullptr && alignment->isAlignas() ? Editor::at(context, alignment->getLocation()) : std::nullopt;
    if (!editor || !(*editor)[-1].is("__shared__") || !isOneOf((*editor)[-2].text, {";", "{", "}"})) return;
    const int close = editor->partner(1);
    context.report(alignment->getLocation(), affected, "`alignas` stands after `__shared__`").fix =
        editor->replace(-1, close, editor->text(0, close) + " __shared__")
            .finish("only the order of the specifiers changes");
  });
}

const AstRule kRule("alignas-after-shared", check);

}  // namespace
}  // namespace cuvet
