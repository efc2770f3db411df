#include "rules/libraries/torch_names.h"

#include "facts/embedded_toml.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

/// `extern THCState* state;` only promised what THC's functions took as their first argument.
std::optional<Fix> deleteStateDeclaration(Editor& editor) {
  if (!editor[-1].is("extern") || !editor[1].is("*") || !editor.isName(2) || !editor[3].is(";")) return std::nullopt;
  return editor.replace(-1, 3, "").finish("it declares a variable that no torch defines");
}

std::optional<Fix> fixFor(const AstContext& context, const ClangDiagnostic& error, const Replacement& replacement) {
  auto editor = Editor::at(context, error.location);
  if (!editor) return std::nullopt;
  if (error.name == "THCState") return deleteStateDeclaration(*editor);
  if (replacement.spelling.empty()) return std::nullopt;
  editor->replace(0, 0, replacement.spelling);
  if (!replacement.header.empty()) editor->addInclude(replacement.header);
  return editor->finish(replacement.safeBecause);
}

/// The passes that lack a header other than torch's, which may define anything.
PassSet lackingOtherHeaders(const Trace& trace) {
  PassSet lacking;
  for (const Inclusion& inclusion : trace.inclusions) {
    if (!inclusion.written.name.starts_with("TH")) lacking |= trace.passesMissing(inclusion);
  }
  return lacking;
}

}  // namespace

std::optional<Replacement> torchReplacementFor(StringRef name) {
  static const toml::table kNames = embeddedToml("knowledge/torch-names.toml");
  for (const toml::table* row : tablesOf(kNames, "name")) {
    if (textOf(*row, "name") == name)
      return Replacement{.advice = textOf(*row, "advice"),
                         .spelling = textOf(*row, "spelling"),
                         .header = textOf(*row, "header"),
                         .safeBecause = textOf(*row, "safe")};
  }
  return std::nullopt;
}

bool readsTorch(const SourceContext& context) {
  return context.command.hasLibrary("torch") || llvm::any_of(context.trace.inclusions, [](const Inclusion& inclusion) {
           return inclusion.file != nullptr && startsWithAny(inclusion.found.name, {"ATen/", "torch/", "c10/"});
         });
}

void reportRemovedTorchNames(AstContext& context, llvm::function_ref<bool(StringRef)> isWanted) {
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind != ClangDiagnostic::Kind::Undeclared || !isWanted(error.name) ||
        !context.unit.isInProject(error.location))
      continue;
    const auto replacement = torchReplacementFor(error.name);
    if (!replacement || !readsTorch(context)) continue;
    const PassSet failing = context.passes.all() - lackingOtherHeaders(context.trace);
    context.claim(error.location, failing);
    Finding& finding = context.report(error.location, failing, fmt("PyTorch removed `{0}`", error.name));
    finding.help = replacement->advice.empty() ? fmt("write `{0}`", replacement->spelling) : replacement->advice;
    finding.fix = fixFor(context, error, *replacement);
  }
}

}  // namespace cuvet
