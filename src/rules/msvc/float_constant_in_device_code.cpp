#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

std::optional<Fix> makeConstexpr(const AstContext& context, const VarDecl& variable) {
  auto editor = Editor::at(context, variable.getBeginLoc());
  if (!editor || variable.getPreviousDecl() != nullptr || variable.hasExternalStorage() ||
      !variable.getInit()->isCXX11ConstantExpr(context.unit.context()))
    return std::nullopt;
  // A macro that only spells the type is used for other declarations too.
  const SourceManager& sources = context.unit.sources();
  if (variable.getBeginLoc().isMacroID() &&
      sources.getExpansionLoc(variable.getBeginLoc()) != sources.getExpansionLoc(variable.getEndLoc()))
    return std::nullopt;
  for (int position = 0; position < 3; ++position) {
    if ((*editor)[position].is("const"))
      return editor->replace(position, position, "constexpr").finish("the variable keeps its type and value");
  }
  return std::nullopt;
}

void check(AstContext& context) {
  const PassSet affected = context.passes.msvc & context.passes.device;
  if (affected.empty()) return;
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable == nullptr || !variable->isFileVarDecl() || !variable->getType()->isFloatingType() ||
        !variable->getType().isConstQualified() || variable->isConstexpr() || !variable->hasInit() ||
        variable->hasAttr<AnnotateAttr>() || !context.isEmittedOnDevice(place)) {
      return;
    }
    context
        .report(name.getLocation(), affected,
                fmt("with MSVC, device code cannot read the host's constant `{0}`", variable->getName()))
        .fix = makeConstexpr(context, *variable);
  });
}

const AstRule kRule("float-constant-in-device-code", check);

}  // namespace
}  // namespace cuvet
