#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/text.h"

namespace cuvet {

/// A place as a log spells it.
struct LogPlace {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  bool operator==(const LogPlace&) const = default;
};

/// One message of a compiler, linker or build tool.
struct LogDiagnostic {
  enum class Level : uint8_t { Error, Warning };

  Level level = Level::Error;
  /// The program that names itself in the message, such as "ptxas"; empty for a message about a source line.
  std::string tool;
  LogPlace place;
  /// "C2065", "LNK2019", "#20-D".
  std::string code;
  std::string message;
  /// The lines that continue it: quoted source, candidates, notes.
  std::string detail;
  /// The instantiations that led to it, and then the includes.
  std::vector<LogPlace> frames;
  /// From 1.
  size_t logLine = 0;
  /// Whether GCC said before it that a template was being instantiated.
  bool isInstantiated = false;

  /// Whether it only says that something before it failed.
  bool isEcho() const;
};

/// Turns a log's lines into diagnostics, one line at a time and in constant memory.
class DiagnosticParser {
 public:
  explicit DiagnosticParser(std::function<void(LogDiagnostic)> emit) : emit_(std::move(emit)) {}

  /// `line` has no line end, colour codes or prefixes of the build tool.
  void feed(StringRef line, size_t number);
  void finish();

 private:
  void begin(LogDiagnostic diagnostic, size_t number);

  std::function<void(LogDiagnostic)> emit_;
  std::optional<LogDiagnostic> current_;
  /// GCC prints the way to an error before the error.
  std::vector<LogPlace> framesAhead_;
  std::vector<LogPlace> includesAhead_;
  std::vector<LogPlace> currentIncludes_;
  unsigned detailLines_ = 0;
};

/// The errors in the plain output of one compiler run.
std::vector<LogDiagnostic> errorsIn(StringRef output);

}  // namespace cuvet
