#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

constexpr unsigned kWindowsLimit = 8192;
constexpr unsigned kParameterLimit = 64;

std::optional<Fix> cure(const AstContext& context, const AlignedAttr& attribute) {
  const SourceLocation location = attribute.getLocation();
  // A macro that makes a whole declaration, one of a series, can be left out on Windows.
  if (auto use =
          location.isMacroID() ? Editor::at(context, context.unit.sources().getExpansionLoc(location)) : std::nullopt) {
    const int close = use->partner(1);
    const int last = (*use)[close + 1].is(";") ? close + 1 : close;
    if ((*use)[0].startsLine && (*use)[1].is("(") && ((*use)[last + 1].startsLine || (*use)[last + 1].text.empty()) &&
        !(*use)[0].is("__align__"))
      return use->wrap(0, last, "!defined(_WIN32)").finish();
  }
  const auto* literal = dyn_cast<IntegerLiteral>(attribute.getAlignmentExpr()->IgnoreParenImpCasts());
  return literal != nullptr ? replaceToken(context, literal->getLocation(), std::to_string(kWindowsLimit))
                            : std::nullopt;
}

void check(AstContext& context) {
  if (context.passes.windows.empty()) return;
  const ASTContext& ast = context.unit.context();
  context.nodes.forEachDecl<NamedDecl>([&](const NamedDecl& decl) {
    for (const AlignedAttr* attribute : decl.specific_attrs<AlignedAttr>()) {
      if (!attribute->isAlignmentExpr() || attribute->getAlignmentExpr() == nullptr ||
          attribute->isAlignmentDependent() || attribute->isAlignmentErrorDependent() || attribute->isInherited())
        continue;
      const unsigned bytes = attribute->getAlignment(context.unit.context()) / 8;
      if (bytes <= kWindowsLimit) continue;
      Finding& finding =
          context.report(context.unit.sources().getExpansionLoc(attribute->getLocation()), context.passes.windows,
                         fmt("Windows allows an alignment of {0} bytes at most, not {1}", kWindowsLimit, bytes));
      finding.help = fmt("align it to {0} bytes or fewer on Windows", kWindowsLimit);
      finding.fix = cure(context, *attribute);
    }
  });
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& kernel) {
    if (!kernel.hasAttr<CUDAGlobalAttr>() || kernel.isDependentContext() || kernel.isInvalidDecl()) return;
    for (const ParmVarDecl* parameter : kernel.parameters()) {
      const CXXRecordDecl* record = parameter->getType()->getAsCXXRecordDecl();
      if (record == nullptr || !record->hasDefinition() || record->isInvalidDecl()) continue;
      // This one's alignment is the release's, not that of the headers that were read.
      const bool isTensorMap = record->getName() == "CUtensorMap_st";
      if (!isTensorMap && ast.getTypeAlignInChars(parameter->getType()).getQuantity() <= kParameterLimit) continue;
      const PassSet affected = context.passes.whereTarget(
          [&](const Target& target) { return target.isMsvc() && (!isTensorMap || target.version.major >= 13); });
      Finding& finding =
          context.report(parameter->getLocation(), affected,
                         fmt("MSVC cannot pass a value aligned to more than {0} bytes", kParameterLimit), &kernel);
      finding.help = "pass a pointer to it, or align it to 64 bytes";
      if (isTensorMap) finding.severity = Severity::Warning;
    }
  });
}

const AstRule kRule("over-aligned", check);

}  // namespace
}  // namespace cuvet
