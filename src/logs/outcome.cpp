#include "logs/outcome.h"

#include <re2/re2.h>

namespace cuvet {
namespace {

struct Form {
  Form(const char* text, StringRef advice, bool isWeak = false) : pattern(text, RE2::Latin1), sign{advice, isWeak} {}
  RE2 pattern;
  FailureSign sign;
};

struct Tool {
  Tool(const char* start, const char* success, bool mayBeCut = true)
      : start(fmt("^.{{0,48}(?:{0})", start), RE2::Latin1), success(success, RE2::Latin1), mayBeCut(mayBeCut) {}
  RE2 start;
  RE2 success;
  /// Whether a log with no start is taken for the end of a run. An installer that has built nothing has run no probe.
  bool mayBeCut;
};

ArrayRef<Tool> tools() {
  constexpr const char* kInstaller =
      R"(Collecting |Processing |Obtaining |Using pip |Looking in |Resolved \d+ package)";
  static const auto kTools = std::array{
      Tool(kInstaller, R"(^\s*Successfully built )"),
      Tool(kInstaller, R"(^\s*(?:Successfully installed |Installed \d+ package))", /*mayBeCut=*/false),
      Tool(R"(-- The \w+ compiler identification)", R"(^\s*-- Build files have been written)"),
      Tool(R"(\[ *\d+%\] )", R"(^\s*\[100%\] Built target)"),
      Tool("Build started", R"(^\s*Build succeeded)"),
      Tool("INFO: Analyz", "Build completed successfully"),
  };
  return kTools;
}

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

ToolRuns::ToolRuns() : starts_(tools().size()) {}

void ToolRuns::noteStart(StringRef raw, size_t number) {
  static const RE2 kAnyStart(
      llvm::join(llvm::map_range(tools(), [](const Tool& tool) { return tool.start.pattern(); }), "|"), RE2::Latin1);
  const re2::StringPiece piece(raw.data(), raw.size());
  if (!RE2::PartialMatch(piece, kAnyStart)) return;
  for (auto [tool, start] : llvm::zip(tools(), starts_)) {
    if (start == 0 && RE2::PartialMatch(piece, tool.start)) start = number;
  }
}

bool ToolRuns::noteSuccess(StringRef line, size_t number) {
  for (auto [tool, start] : llvm::zip(tools(), starts_)) {
    if (!RE2::PartialMatch(re2::StringPiece(line.data(), line.size()), tool.success)) continue;
    if (start != 0 || (tool.mayBeCut && passed_.empty())) passed_.emplace_back(start, number);
    start = 0;
    return true;
  }
  return false;
}

size_t ToolRuns::passedRunAround(size_t number) const {
  const auto run = llvm::find_if(passed_, [&](const auto& one) { return one.first <= number && number < one.second; });
  return run == passed_.end() ? 0 : run->second;
}

}  // namespace cuvet
