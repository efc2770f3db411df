#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const auto report = [&](SourceLocation location, const Place& place, StringRef construct, StringRef words) {
    const bool isOnDevice = context.isEmittedOnDevice(place) && spacesOf(*place.function).runsOnDevice();
    const PassSet where = isOnDevice ? refusing(context, construct) : PassSet();
    context.report(location, where, fmt("device code cannot use {0}", words), place.function);
    return where;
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
      if (size == nullptr || size->containsErrors() || size->isValueDependent() ||
          size->isEvaluatable(context.unit.context()))
        continue;
      const PassSet failing = report(variable->getLocation(), place, "device-variable-length-array",
                                     "an array whose size is known only at run time");
      context.claim(size->getExprLoc(), context.passes.wholeTargets(failing));
    }
  });
}

const AstRule kRule("unsupported-in-device-code", check);

}  // namespace
}  // namespace cuvet
