#include "build/nvcc_values.h"

#include <array>

#include <re2/re2.h>

#include "build/nvcc_options.h"

namespace cuvet {
namespace {

struct Values {
  /// Long names, with spaces between them.
  StringRef options;
  const char* pattern;
  StringRef description;
};

constexpr auto kValues = std::to_array<Values>({
    {"relocatable-device-code fmad ftz prec-div prec-sqrt static-global-template-stub "
     "device-entity-has-hidden-visibility device-stack-protector brief-diagnostics",
     "true|false", "true or false"},
    {"optimize maxrregcount threads split-compile ftemplate-depth ftemplate-backtrace-limit", R"([-+]?\d\w*)",
     "a number"},
    {"std", R"(c\+\+[0-2]\d)", "a year, as in c++17"},
    {"x", R"(c|c\+\+|cu)", "c, c++ or cu"},
    {"default-stream", "legacy|null|per-thread", "legacy, null or per-thread"},
    {"cudart", "none|shared|static|hybrid", "none, shared or static"},
    {"cudadevrt", "none|static", "none or static"},
    {"Werror",
     "((all-warnings|cross-execution-space-call|default-stream-launch|deprecated-declarations|"
     "ext-lambda-captures-this|missing-launch-bounds|reorder),?)+",
     "its own kinds of warning, such as all-warnings; the host compiler's need -Xcompiler"},
});

}  // namespace

bool takesNoValue(StringRef option) {
  return llvm::any_of(nvccOptions(), [&](const NvccOption& known) {
    return known.name == option && known.takes == NvccOption::Takes::None;
  });
}

std::optional<StringRef> expectationIfRefused(StringRef option, StringRef value) {
  if (!value.empty() && takesNoValue(option)) return "no value";
  for (const Values& values : kValues) {
    if (!llvm::is_contained(llvm::split(values.options, ' '), option)) continue;
    if (!RE2::FullMatch(value.str(), values.pattern)) return values.description;
  }
  return std::nullopt;
}

}  // namespace cuvet
