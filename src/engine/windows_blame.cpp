#include "engine/windows_blame.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/DiagnosticLex.h>

#include "engine/blame.h"
#include "facts/windows.h"
#include "parse/diagnostics.h"
#include "parse/foreign_names.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = ClangDiagnostic::Kind;

/// These turn on the types of the project's own values, and so hold for any correct library.
bool isAboutTypes(const ClangDiagnostic& error) {
  return error.kind == Kind::NoMatch || isAmbiguity(error.id) ||
         startsWithAny(diagnosticName(error.id),
                       {"err_typecheck_convert", "err_init_conversion_failed", "err_static_assert_"});
}

/// MinGW's C runtime has more names than Microsoft's. Its SDK does not.
bool isAboutNameOfSdk(const ParsedUnit& unit, const ClangDiagnostic& error) {
  // The message for a typedef has its types, and not its name.
  const StringRef written = unit.sources().getCharacterData(unit.sources().getSpellingLoc(error.location));
  const StringRef name =
      error.name.empty() ? written.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }) : error.name;
  const auto known = windowsName(name);
  return known && known->needsSdkHeader && ForeignNames(unit.trace).find(name, unit.pass);
}

/// Whether a keyword of Microsoft's stands where a name belongs.
bool misusesKeyword(const AstContext& context, const ClangDiagnostic& error) {
  const auto index = context.tokenIndex(error.location);
  if (!index || (!isSyntaxError(error.id) && diagnosticName(error.id) != "err_invalid_decl_spec_combination"))
    return false;
  const size_t first = std::max<size_t>(*index, 1) - 1;
  return llvm::any_of(ArrayRef(context.unit.tokens).slice(first, *index - first + 1), [&](const clang::Token& token) {
    const clang::IdentifierInfo* word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
    return word != nullptr && word->getName().starts_with("_") && token.isNot(clang::tok::identifier) &&
           context.unit.isSpeltInProject(token.getLocation());
  });
}

/// MSVC takes `long` for a close relative of `int`, and so settles some calls that are ambiguous to others.
bool mayBeSettledByMsvc(const AstContext& context, const ClangDiagnostic& error) {
  if (!isAmbiguity(error.id)) return false;
  bool hasOnlyLongs = true;
  context.nodes.forEach<clang::RecoveryExpr>([&](const clang::RecoveryExpr& call, const Place&) {
    if (call.getBeginLoc() != error.location) return;
    hasOnlyLongs &= llvm::all_of(llvm::drop_begin(call.subExpressions()), [](const clang::Expr* argument) {
      const clang::QualType type = argument->getType();
      return type->isSpecificBuiltinType(clang::BuiltinType::Long) ||
             type->isSpecificBuiltinType(clang::BuiltinType::ULong);
    });
  });
  return hasOnlyLongs;
}

bool mayComeOfStandIns(const ParsedUnit& unit, const ClangDiagnostic& error, OpenError::Party party) {
  // CUDA's headers redeclare Microsoft's math functions, which Clang does not always take for the same ones.
  if (isAmbiguity(error.id) && libstdcxxFacts().declares(error.name)) return true;
  if (party != OpenError::Party::Library || error.location.isInvalid()) return false;
  if (!unit.isInProject(error.location)) return !isAboutNameOfSdk(unit, error);
  if (unit.isForWindowsAlone(error.location) && !isRedeclaration(error.id)) return false;
  return !isAboutTypes(error) && !isSyntaxError(error.id) && !isAboutNameOfSdk(unit, error);
}

}  // namespace

void weighOnWindows(const AstContext& context, const ClangDiagnostic& error, bool followsAnother, OpenError& open) {
  const ParsedUnit& unit = context.unit;
  open.mayBeStandIns = mayComeOfStandIns(unit, error, open.party);
  if (open.mayBeStandIns || !error.isError || !unit.isInProject(error.location)) return;
  // Names of the C runtime and of the compiler's own functions begin so, and the facts do not have them all.
  const bool mayBeMicrosofts = error.kind == Kind::Undeclared && error.name.starts_with("_");
  const bool isLexical = error.id > clang::diag::DIAG_START_LEX && error.id < clang::diag::NUM_BUILTIN_LEX_DIAGNOSTICS;
  if (mayBeMicrosofts || isLexical || mayBeSettledByMsvc(context, error) || (followsAnother && !isAboutTypes(error)))
    return;
  const bool isInArm = unit.isForWindowsAlone(error.location);
  if (isInArm && !isPlainMistake(error)) return;
  open.needsNoWitness = isInArm || misusesKeyword(context, error);
  open.finding = describeAs(isInArm ? "error-in-guarded-code" : "error-on-windows", context, error, error.location);
}

std::optional<std::string> brokenDependencyIn(const ParsedUnit& unit) {
  if (!unit.missingHeaders.empty()) return fmt("cannot find `{0}`", unit.missingHeaders.front().second);
  for (const ClangDiagnostic& error : unit.diagnostics) {
    if (!error.isError || error.location.isInvalid() || concernsProject(unit, error)) continue;
    const std::string path = realPath(unit.sources().getFilename(unit.sources().getExpansionLoc(error.location)));
    if (llvm::any_of(llvm::make_first_range(unit.trace.files),
                     [&](const SourceFile* file) { return file->path == path; }))
      return describeError(unit, error);
  }
  return std::nullopt;
}

}  // namespace cuvet
