#include "rules/editor.h"
#include "rules/libraries/torch_names.h"

namespace cuvet {
namespace {

using namespace clang;

constexpr StringRef kOldType = "DeprecatedTypeProperties";

bool isOldType(QualType type) {
  const CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr && record->getIdentifier() != nullptr && record->getName() == kOldType;
}

/// The error, if any, at the call by which the dispatch macro asks `argument` for its scalar type.
const ClangDiagnostic* refusalOf(const AstContext& context, const VarDecl& argument) {
  const SourceManager& sources = context.unit.sources();
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.isError && error.location.isMacroID() &&
        sources.getFileID(error.location) == sources.getFileID(argument.getLocation()) &&
        containsAny(error.message, {"scalar_type", kOldType}))
      return &error;
  }
  return nullptr;
}

std::optional<Fix> askForScalarType(const AstContext& context, const Expr& given) {
  const auto* call = dyn_cast<CXXMemberCallExpr>(given.IgnoreParenImpCasts());
  const auto* access = call != nullptr ? dyn_cast<MemberExpr>(call->getCallee()) : nullptr;
  if (access == nullptr || access->getMemberNameInfo().getAsString() != "type") return std::nullopt;
  auto fix =
      replaceToken(context, access->getMemberLoc(), "scalar_type", "the macro only ever took the scalar type from it");
  if (fix) fix->replacedTypes = {kOldType.str()};
  return fix;
}

/// Every AT_DISPATCH macro keeps its first argument in a variable `the_type`.
void checkDispatch(AstContext& context) {
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (!isOldType(variable.getType()) || variable.getIdentifier() == nullptr || variable.getName() != "the_type" ||
        !variable.hasInit() || context.unit.isSpeltInProject(variable.getLocation()))
      return;
    const ClangDiagnostic* error = refusalOf(context, variable);
    if (error != nullptr) context.claim(error->location, context.passes.all());
    Finding& finding = context.report(variable.getInit()->getExprLoc(), context.passes.all(),
                                      "from PyTorch 2.6 on, AT_DISPATCH does not take a tensor's `type()`");
    if (error == nullptr) finding.severity = Severity::Warning;
    finding.help = "pass its `scalar_type()`, which every version takes";
    finding.fix = askForScalarType(context, *variable.getInit());
  });
}

void check(AstContext& context) {
  checkDispatch(context);
  reportRemovedTorchNames(context, [](StringRef name) { return !name.starts_with("TH"); });
}

const AstRule kRule("torch-old-api", check);

}  // namespace
}  // namespace cuvet
