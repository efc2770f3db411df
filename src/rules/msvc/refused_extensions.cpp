#include "rules/msvc/refused_extensions.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>

#include "parse/diagnostics.h"
#include "parse/severities.h"
#include "parse/spaces.h"

namespace cuvet {
namespace {

/// After an error Clang may misread what follows, as when it takes `f<2>({a, b})` for a statement expression.
llvm::DenseSet<const clang::FunctionDecl*> functionsWithErrors(const AstContext& context) {
  llvm::DenseSet<const clang::FunctionDecl*> functions;
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.isError && context.unit.isInProject(error.location))
      functions.insert(context.functionAround(error.location));
  }
  return functions;
}

/// These have rules of their own.
bool hasOwnRule(unsigned id) { return startsWithAny(diagnosticName(id), {"ext_vla", "ext_embedded_directive"}); }

}  // namespace

std::vector<RefusedExtension> refusedExtensions(const AstContext& context) {
  std::vector<RefusedExtension> found;
  if (context.passes.msvc.empty() || context.command.language == Language::C) return found;
  for (const ClangDiagnostic& warning : context.unit.diagnostics) {
    if (warning.isError || hasOwnRule(warning.id) || !context.unit.isSpeltInProject(warning.location)) continue;
    const clang::FunctionDecl* function = context.functionAround(warning.location);
    if (function != nullptr && context.shared(functionsWithErrors).contains(function)) continue;
    const bool onDevice = function != nullptr && !spacesOf(*function).host;
    const PassSet passes = context.passes.msvc & context.passes.whereTarget([&](const Target& target) {
      const int standard = standardOf(context.command, target);
      return refuses(Reader::NvccOnWindows, warning.id, standard, onDevice) &&
             !refuses(Reader::Nvcc, warning.id, standard, onDevice);
    });
    const auto standard = firstMatch(warning.message, R"(C\+\+(\d\d) extension)");
    if (!passes.empty()) found.push_back({&warning, passes, std::stoi(standard.value_or("0"))});
  }
  return found;
}

Finding& reportRefused(AstContext& context, const RefusedExtension& extension, std::string message) {
  context.claim(extension.warning->location, extension.passes);
  Finding& finding = context.report(extension.warning->location, extension.passes, std::move(message));
  if (context.command.language != Language::Cuda) finding.evidence = Evidence::Reported;
  return finding;
}

}  // namespace cuvet
