#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const auto report = [&](const Stmt& statement, const Place& place, StringRef keyword) {
    if (!context.isEmittedOnDevice(place) || !spacesOf(*place.function).runsOnDevice()) return;
    context.report(statement.getBeginLoc(), refusing(context, fmt("device-{0}", keyword)),
                   fmt("device code cannot use `{0}`", keyword), place.function);
  };
  context.nodes.forEach<CXXThrowExpr>(
      [&](const Stmt& statement, const Place& place) { report(statement, place, "throw"); });
  context.nodes.forEach<CXXTryStmt>(
      [&](const Stmt& statement, const Place& place) { report(statement, place, "try"); });
}

const AstRule kRule("exception-in-device-code", check);

}  // namespace
}  // namespace cuvet
