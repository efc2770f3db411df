#include "severity_probes.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>

#include "parse/dialect.h"
#include "support/files.h"

namespace cuvet {
namespace {

class Drawn : public clang::DiagnosticConsumer {
 public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    if (level != clang::DiagnosticsEngine::Note) ids.insert(diagnostic.getID());
  }
  std::set<unsigned> ids;
};

/// The sample may draw no error, nor another warning that is an error by default.
Expected<bool> drawsOnlyItsWarning(const SeverityProbe& probe, int standard) {
  Drawn drawn;
  constexpr const char* kMain = "/cuvet-probe";
  auto compiler = makeCompiler({.cuda = false, .standard = standard}, kMain, drawn);
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kMain, probe.code(false));
  (*compiler)->getFrontendOpts().SkipFunctionBodies = false;
  for (const ClangWarning& warning : clangWarnings()) {
    if (warning.isErrorByDefault || &warning == probe.warning)
      (*compiler)->getDiagnostics().setSeverity(warning.id, clang::diag::Severity::Warning, {});
  }
  clang::SyntaxOnlyAction action;
  (*compiler)->ExecuteAction(action);
  return drawn.ids == std::set{probe.warning->id};
}

Expected<bool> isSound(const SeverityProbe& probe) {
  if (probe.isC) return drawsOnlyItsWarning(probe, 0);
  for (const int standard : kProbedStandards) {
    auto draws = drawsOnlyItsWarning(probe, standard);
    if (!draws || *draws) return draws;
  }
  return false;
}

}  // namespace

Expected<std::vector<SeverityProbe>> readSeverityProbes(const std::string& path) {
  auto text = readText(path);
  if (!text) return text.takeError();
  std::vector<SeverityProbe> probes;
  Strings faults;
  const ArrayRef<ClangWarning> warnings = clangWarnings();
  size_t number = 0;
  for (const StringRef line : llvm::split(*text, '\n')) {
    ++number;
    if (line.empty() || line.starts_with("#")) continue;
    auto [name, sample] = line.split(' ');
    const bool isC = name.consume_front("c:");
    const auto* warning = std::ranges::find(warnings, name, &ClangWarning::name);
    if (warning == warnings.end()) {
      faults.push_back(fmt("{0}:{1}: Clang has no warning {2}", path, number, name));
      continue;
    }
    probes.push_back({{number, sample.str()}, warning, isC});
    auto sound = isSound(probes.back());
    if (!sound) return sound.takeError();
    if (!*sound) faults.push_back(fmt("{0}:{1}: the sample does not draw {2} alone", path, number, name));
  }
  if (!faults.empty()) return failure("{0}", llvm::join(faults, "\n"));
  return probes;
}

}  // namespace cuvet
