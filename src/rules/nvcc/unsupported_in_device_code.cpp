#include "frontend/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const auto report = [&](SourceLocation location, const Place& place, StringRef construct, StringRef words) {
    if (!context.isEmittedOnDevice(place) || !spacesOf(*place.function).runsOnDevice()) return;
    context.report(location, refusing(context, construct), fmt("device code cannot use {0}", words), place.function);
  };
  context.nodes.forEach<CXXDynamicCastExpr>([&](const CXXDynamicCastExpr& cast, const Place& place) {
    if (cast.getCastKind() == CK_Dynamic) report(cast.getBeginLoc(), place, "device-dynamic-cast", "`dynamic_cast`");
  });
  context.nodes.forEach<CXXTypeidExpr>([&](const CXXTypeidExpr& query, const Place& place) {
    report(query.getBeginLoc(), place, "device-typeid", "`typeid`");
  });
  context.nodes.forEach<DeclStmt>([&](const DeclStmt& statement, const Place& place) {
    for (const Decl* decl : statement.decls()) {
      const auto* variable = dyn_cast<VarDecl>(decl);
      if (variable == nullptr) continue;
      if (variable->getTSCSpec() == TSCS_thread_local)
        report(variable->getLocation(), place, "device-thread-local", "`thread_local`");
      const VariableArrayType* array = context.unit.context().getAsVariableArrayType(variable->getType());
      const Expr* size = array != nullptr ? array->getSizeExpr() : nullptr;
      if (size != nullptr && !size->containsErrors() && !size->isValueDependent() &&
          !size->isEvaluatable(context.unit.context()))
        report(variable->getLocation(), place, "device-variable-length-array",
               "an array whose size is known only at run time");
    }
  });
}

const AstRule kRule("unsupported-in-device-code", check);

}  // namespace
}  // namespace cuvet
