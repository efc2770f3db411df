#include "logs/outcome.h"

#include <re2/re2.h>

namespace cuvet {
namespace {

struct Form {
  Form(const char* text, StringRef advice, bool isWeak = false) : pattern(text, RE2::Latin1), sign{advice, isWeak} {}
  RE2 pattern;
  FailureSign sign;
};

}  // namespace

std::optional<FailureSign> failureSignIn(StringRef line) {
  constexpr StringRef kWholeOutput =
      "keep the whole output, with standard error (2>&1), and pass that to `cuvet explain`";
  static const auto kForms = std::array{
      Form(R"(make(?:\.exe)?(?:\[\d+\])?: \*\*\* |recipe for target .* failed)",
           "run `make -j1 VERBOSE=1 2>&1 | cuvet explain`"),
      Form(R"(^\s*FAILED: \S|ninja: build stopped)",
           "run `ninja -v -j1 2>&1 | cuvet explain`; the cause follows the first FAILED line"),
      Form(R"(Configuring incomplete|CMake (?:Generate|Configure) step failed)",
           "look for the first `CMake Error`, and in CMakeFiles/CMakeConfigureLog.yaml"),
      Form(R"(^\s*Build FAILED|^\s*[1-9]\d* Error\(s\)|Build: \d+ succeeded, [1-9]\d* failed|exited with code -?[1-9])",
           "run MSBuild with /v:detailed, or read the Output window; the cause is above MSB3721"),
      Form(R"(did NOT complete successfully|Target \S+ failed to build)",
           "run Bazel with --verbose_failures --subcommands"),
      Form(R"(did not run successfully|\xC3\x97 (?:Failed to|No solution)|Solving environment: .*failed\s*$)",
           "install again with -v, and pass the whole output to `cuvet explain`"),
      Form(
          R"((?:^|\s)(?:Killed|Segmentation fault|Aborted|Illegal instruction|Bus error)(?: \(core dumped\)|\s*$|\s\s)|^\s*terminate called|^\s*Traceback \(most recent|^E: |\[(?:Errno|WinError) \d+\])",
          kWholeOutput, true),
      Form(
          R"(is not recognized as |: (?:[Cc]ommand )?not found\s*$|cannot open shared object|undefined symbol|No such file or directory|\berrors? (?:detected|generated))",
          kWholeOutput, true),
      Form(
          R"((?i)^\s*(?:[\w.+-]+: )?(?:could ?n.t|can.?n?.t|failed to|unable to|error\b)|(?:cuda|hip) ?(?:error|failure)\b|\b(?:build|compilation|install\w*|setup|smi) (?:has )?failed|unmet dependencies|line is too long)",
          kWholeOutput, true),
  };
  const re2::StringPiece piece(line.data(), line.size());
  const auto* const form =
      llvm::find_if(kForms, [&](const Form& one) { return RE2::PartialMatch(piece, one.pattern); });
  if (form == kForms.end()) return std::nullopt;
  // CMake's probes and warnings tell of what the build does without.
  const bool isAside = line.ltrim().starts_with("-- ") || line.contains_insensitive("warning") || line.contains("INFO");
  return form->sign.isWeak && isAside ? std::nullopt : std::optional(form->sign);
}

bool reportsSuccess(StringRef line) {
  static const RE2 kSuccess(
      R"(^\s*(?:Successfully (?:installed|built) |Build succeeded|\[100%\] Built target|-- Build files have been written|Installed \d+ package)|Build completed successfully)",
      RE2::Latin1);
  return RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), kSuccess);
}

}  // namespace cuvet
