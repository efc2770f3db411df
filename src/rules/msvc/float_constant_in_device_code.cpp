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

/// The front end also looks at a function that nothing calls, if another file could.
bool isCompiledForDevice(const AstContext& context, const Place& place) {
  const FunctionDecl* function = place.function;
  return context.isEmittedOnDevice(place) ||
         (function != nullptr && !place.unevaluated && spacesOf(*function).runsOnDevice() &&
          function->isExternallyVisible() && !function->isInlined() &&
          function->getTemplatedKind() == FunctionDecl::TK_NonTemplate && !function->isTemplated());
}

void check(AstContext& context) {
  const PassSet affected = context.passes.msvc & context.passes.device;
  if (affected.empty()) return;
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable == nullptr || !variable->isFileVarDecl() || !variable->getType()->isFloatingType() ||
        !variable->getType().isConstQualified() || variable->isConstexpr() || !variable->hasInit() ||
        variable->hasAttr<AnnotateAttr>() || !isCompiledForDevice(context, place)) {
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
