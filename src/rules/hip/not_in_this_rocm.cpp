#include "facts/embedded_toml.h"
#include "rules/editor.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using Kind = ClangDiagnostic::Kind;

const toml::table& successors() {
  static const toml::table kSuccessors = embeddedToml("knowledge/hip-successors.toml");
  return kSuccessors;
}

std::string qualifiedName(const ClangDiagnostic& error) {
  const auto* scope = error.owner != nullptr ? error.owner : dyn_cast_or_null<clang::NamedDecl>(error.scope);
  if (scope == nullptr) return error.name.str();
  return fmt("{0}::{1}", withoutLayoutMark(factName(*scope)), error.name);
}

/// hipBLAS's functions of mixed precision take the type to compute in as their last argument but one.
bool isComputeType(const Editor& editor) {
  if (!editor[-1].is(",") || !editor[1].is(",") || !editor[3].is(")")) return false;
  const StringRef function = editor[editor.partner(3) - 1].text;
  return function.starts_with("hipblasGemm") && function.contains("Ex");
}

std::string successorOf(StringRef name) {
  if (name.contains("_v2")) return (name.split("_v2").first + name.split("_v2").second).str();
  return textOf(*successors()["renamed"].as_table(), name);
}

/// The old releases keep the name that they have, so nothing changes for them.
std::optional<Fix> renameAfter(const AstContext& context, SourceLocation location, int lastMajor, StringRef name,
                               StringRef successor) {
  auto editor = Editor::at(context, location);
  if (!editor || !(*editor)[0].is(name) || !hipDeclares(successor)) return std::nullopt;
  const std::string macro = "COMPAT_" + successor.upper();
  const std::string helper =
      fmt("#ifndef {0}\n#if HIP_VERSION_MAJOR > {1}\n#define {0} {2}\n#else\n#define {0} {3}\n#endif\n#endif\n", macro,
          lastMajor, successor, name);
  return editor->replace(0, 0, macro).addHelper(helper).finish();
}

void checkComputeTypes(AstContext& context) {
  for (const MacroUse& use : context.unit.macroUses) {
    const auto editor =
        startsWithAny(use.name, {"HIPBLAS_R_", "HIPBLAS_C_"}) ? Editor::at(context, use.location) : std::nullopt;
    if (!editor || !isComputeType(*editor)) continue;
    Finding& finding = context.report(use.location, onHip(context, {7, 0}),
                                      fmt("from ROCm 7, `{0}` is not a type to compute in", use.name));
    const std::string successor = "HIPBLAS_COMPUTE_" + use.name.rsplit('_').second.str();
    finding.help = fmt("write `{0}` there, which ROCm 6 takes if HIPBLAS_V2 is defined", successor);
    finding.fix = renameAfter(context, use.location, 6, use.name, successor);
  }
}

void judge(AstContext& context, Version release, SourceLocation location, StringRef name) {
  if (!name.starts_with_insensitive("hip") && !startsWithAny(name, {"roc", "__hip", "thrust::", "nccl"})) return;
  const ReleaseSet having = hipReleasesWith(name);
  if (having.empty() || isSureOnHip(having, release)) return;
  Finding& finding = context.report(location, onHip(context),
                                    fmt("`{0}` is in {1}, and not in this release", name, describeRocm(having)));
  if (const std::string advice = textOf(*successors()["advice"].as_table(), name); !advice.empty())
    finding.help = advice;
  const std::string member = textOf(*successors()["members"].as_table(), name);
  const int lastMajor = hipFacts().versionsOf(having).back().major;
  if (!member.empty()) finding.fix = replaceToken(context, location, member);
  if (member.empty() && lastMajor < release.major)
    finding.fix = renameAfter(context, location, lastMajor, name, successorOf(name));
}

/// Clang is silent about a statement that uses what it could not declare, so plain names are sought among the tokens.
void checkPlainNames(AstContext& context, Version release) {
  const ArrayRef<clang::Token> tokens = context.unit.tokens;
  const clang::DeclContext& global = *context.unit.context().getTranslationUnitDecl();
  for (size_t index = 0; index < tokens.size(); ++index) {
    const bool isMember =
        index > 0 && tokens[index - 1].isOneOf(clang::tok::period, clang::tok::arrow, clang::tok::coloncolon);
    if (tokens[index].isNot(clang::tok::identifier) || isMember) continue;
    const clang::IdentifierInfo* name = tokens[index].getIdentifierInfo();
    if (global.lookup(name).empty() && !context.usage.declaredIdentifiers.contains(name->getName()) &&
        !hipDeclaresOnlyAsMember(name->getName()))
      judge(context, release, tokens[index].getLocation(), name->getName());
  }
}

void check(AstContext& context) {
  const std::optional<Version> release = context.unit.dialect.rocm;
  if (!release) return;
  bool hasLostName = false;
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind == Kind::NoMember) judge(context, *release, error.location, qualifiedName(error));
    hasLostName |= error.kind == Kind::Undeclared;
  }
  if (hasLostName) checkPlainNames(context, *release);
  checkComputeTypes(context);
}

const AstRule kRule("not-in-this-rocm", check);

}  // namespace
}  // namespace cuvet
