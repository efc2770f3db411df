#include "frontend/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const PassSet clang =
      context.passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Clang; });
  for (const Availability& use : clang.empty() ? ArrayRef<Availability>() : ArrayRef(context.uses)) {
    const StringRef name = use.use->name();
    if (use.call == nullptr || !isOneOf(name, {"min", "max", "umin", "umax", "llmin", "llmax", "ullmin", "ullmax"}) ||
        use.call->place.function == nullptr || spacesOf(*use.call->place.function).runsOnDevice())
      continue;
    Finding& finding = context.report(use, clang, fmt("only nvcc gives host code a global `{0}`", name));
    const Arguments& arguments = use.call->arguments;
    auto editor = Editor::at(context, use.use->location);
    if (!editor || !isOneOf(name, {"min", "max"}) || arguments.size() != 2 ||
        !arguments[0]->getType()->isIntegerType() ||
        !clang::ASTContext::hasSameUnqualifiedType(arguments[0]->getType(), arguments[1]->getType()))
      continue;
    finding.fix = editor->replace(editor->nameStart(), 0, fmt("(std::{0})", name))
                      .addInclude("algorithm")
                      .finish("both arguments have one integer type");
  }
}

const AstRule kRule("host-min-max", check);

}  // namespace
}  // namespace cuvet
