#pragma once

#include "logs/environment.h"
#include "source/source_file.h"

namespace cuvet {

struct Cause {
  /// Empty for an error that is not a toolchain matter.
  std::string rule;
  std::string summary;
  std::string help;
  /// The versions that it affects.
  std::string affects;
  /// Higher is likelier. 20 and more is as good as certain, and below 10 is a guess.
  int score = 10;
  size_t logLine = 0;
  /// In the user's code, where the log shows the way there.
  LogPlace place;
  /// The error as the log has it.
  std::string message;

  const char* confidence() const { return score >= 20 ? "certain" : (score >= 10 ? "likely" : "possible"); }
};

/// Likeliest first, each once. Empty if the log shows no failure.
std::vector<Cause> findCauses(const Log& log, const BuildEnvironment& environment);

/// With the summary and help of the rule's knowledge entry.
Cause causeOfRule(StringRef rule, int score);

/// The same for what a tool printed when it was run for `target`.
std::vector<Cause> causesInOutput(StringRef output, const Target& target);

/// The name, with its class or namespace, that an error says is not declared; empty if it says nothing of the kind.
std::string missingName(const std::string& text);

/// What the source says of a name of the project's own that is not found on `line`.
std::optional<Cause> causeFromSource(const SourceFile& source, unsigned line, StringRef name);

/// Who ships the header, library, symbol, package or program that an error says is missing.
std::optional<Cause> causeFromComponents(const std::string& text, const BuildEnvironment& environment);

/// What the generated facts say of a name, header, overload or architecture that an error mentions.
std::optional<Cause> causeFromFacts(const std::string& text, const BuildEnvironment& environment);

}  // namespace cuvet
