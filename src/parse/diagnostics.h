#pragma once

#include <clang/Basic/Diagnostic.h>

#include "parse/parsed_unit.h"

namespace cuvet {

/// Keeps all of Clang's diagnostics as values.
class DiagnosticRecorder : public clang::DiagnosticConsumer {
 public:
  explicit DiagnosticRecorder(std::vector<ClangDiagnostic>& recorded) : recorded_(recorded) {}
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override;
  /// From now on, notes which diagnostics arise in a function's body.
  void watch(const clang::Sema& sema) { sema_ = &sema; }

 private:
  std::vector<ClangDiagnostic>& recorded_;
  const clang::Sema* sema_ = nullptr;
};

/// Turns on the warnings that are errors to some compiler, and those by which rules learn what Clang has noticed.
void enableObservedWarnings(clang::DiagnosticsEngine& engine);

/// The diagnostic's name in Clang's source, which outlasts its number and its wording.
StringRef diagnosticName(unsigned id);
bool isSyntaxError(unsigned id);
/// Whether it says that a declaration does not agree with an earlier one.
bool isRedeclaration(unsigned id);
bool isAmbiguity(unsigned id);

/// The place in the project's code from which a diagnostic arose, if any.
SourceLocation projectLocation(const ParsedUnit& unit, const ClangDiagnostic& diagnostic);
/// The project's #include through which a library's header was read. Invalid for what the compiler includes unasked.
SourceLocation includedAt(const ParsedUnit& unit, SourceLocation location);

}  // namespace cuvet
