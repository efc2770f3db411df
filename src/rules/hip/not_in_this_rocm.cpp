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

std::string successorOf(StringRef name, const Editor& editor) {
  if (name.consume_front("HIPBLAS_R_") && !isComputeType(editor)) return "HIP_R_" + name.str();
  if (name.consume_front("HIPBLAS_C_") && !isComputeType(editor)) return "HIP_C_" + name.str();
  if (name != editor[0].text) return "HIPBLAS_COMPUTE_" + name.str();
  if (name.contains("_v2")) return (name.split("_v2").first + name.split("_v2").second).str();
  return textOf(*successors()["renamed"].as_table(), name);
}

/// The old releases keep the name that they have, so nothing changes for them.
std::optional<Fix> renameFrom(const AstContext& context, const ClangDiagnostic& error, ReleaseSet having) {
  auto editor = Editor::at(context, error.location);
  if (!editor || error.kind != Kind::Undeclared || !(*editor)[0].is(error.name)) return std::nullopt;
  const std::string successor = successorOf(error.name, *editor);
  const int lastMajor = hipFacts().versionsOf(having).back().major;
  if (lastMajor >= context.unit.dialect.rocm.value_or(Version()).major || !hipDeclares(successor)) return std::nullopt;
  const std::string macro = "COMPAT_" + StringRef(successor).upper();
  const std::string helper =
      fmt("#ifndef {0}\n#if HIP_VERSION_MAJOR > {1}\n#define {0} {2}\n#else\n#define {0} {3}\n#endif\n#endif\n", macro,
          lastMajor, successor, error.name);
  return editor->replace(0, 0, macro).addHelper(helper).finish();
}

void check(AstContext& context) {
  const std::optional<Version> release = context.unit.dialect.rocm;
  if (!release) return;
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind != Kind::Undeclared && error.kind != Kind::NoMember) continue;
    const std::string name = qualifiedName(error);
    const ReleaseSet having = hipReleasesWith(name);
    const bool isOfRocm =
        StringRef(name).starts_with_insensitive("hip") || startsWithAny(name, {"roc", "__hip", "thrust::", "nccl"});
    if (!isOfRocm || having.empty() || isSureOnHip(having, *release)) continue;
    Finding& finding = context.report(error.location, onHip(context),
                                      fmt("`{0}` is in {1}, and not in this release", name, describeRocm(having)));
    if (const std::string advice = textOf(*successors()["advice"].as_table(), name); !advice.empty())
      finding.help = advice;
    const std::string member = textOf(*successors()["members"].as_table(), name);
    finding.fix = member.empty() ? renameFrom(context, error, having) : replaceToken(context, error.location, member);
  }
}

const AstRule kRule("not-in-this-rocm", check);

}  // namespace
}  // namespace cuvet
