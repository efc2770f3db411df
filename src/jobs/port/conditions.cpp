#include "facts/hip.h"
#include "guards/predefined.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

// A macro of NVIDIA's counts as 0 on AMD, where its #if would go the other way without a word. So each is given a value
// with which the condition comes out as it does under CUDA, or is reported.

namespace cuvet {
namespace {

using Span = Translation::Span;

/// A macro that has a number under CUDA.
struct Numbered {
  StringRef name;
  /// What it counts as on AMD, which is the least that it may have been.
  int64_t onAmd;
  int64_t highest;
};

/// What code asks of sm_60, AMD's GPUs have too: shuffles, atomics on doubles, half arithmetic.
constexpr Numbered kArch = {"__CUDA_ARCH__", 600, 9999};
/// HIP has, by and large, the interfaces of CUDA 11.0 and not the later ones.
constexpr auto kReleases = std::to_array<Numbered>(
    {{"CUDA_VERSION", 11'000, 99'999}, {"CUDART_VERSION", 11'000, 99'999}, {"__CUDACC_VER_MAJOR__", 11, 99}});

class OneMacro : public MacroScope {
 public:
  explicit OneMacro(const Numbered& macro)
      : macro_(Macro::fromText(fmt("{0} {1}..{2}", macro.name, macro.onAmd, macro.highest))) {}

  MacroState lookup(StringRef name) override {
    return name == macro_->name ? MacroState{Truth::True, macro_} : MacroState{Truth::Unknown};
  }

 private:
  const Macro* macro_;
};

/// Whether HIP's compiler or headers define it on AMD.
bool isHipMacro(StringRef name) {
  return startsWithAny(name, {"__HIP", "HIP_VERSION", "__AMDGCN", "__gfx"}) &&
         (isTargetMacro(name) || hipDeclares(name));
}

/// What is known of the macros when HIP compiles device code.
class OnAmd : public MacroScope {
 public:
  MacroState lookup(StringRef name) override {
    if (isOneOf(name,
                {"__HIP__", "__HIPCC__", "__HIP_PLATFORM_AMD__", "__HIP_PLATFORM_HCC__", "__HIP_DEVICE_COMPILE__"}))
      return {Truth::True, Macro::fromText(fmt("{0} 1", name))};
    if (name.starts_with("__HIP_PLATFORM_NV")) return {Truth::False};
    return {isHipMacro(name) ? Truth::True : Truth::Unknown};
  }
};

/// `USE_ROCM` and its like, which only the project's build would define. `ON_CHIP` is none.
bool isHipSwitch(StringRef name) {
  return llvm::any_of(splitOn(name, '_'), [](StringRef word) { return isOneOf(word, {"HIP", "HIPCC", "ROCM"}); });
}

/// The condition of each arm of one #if.
using Chain = std::vector<Span>;

class ConditionRepair {
 public:
  explicit ConditionRepair(Translation& file) : file_(file) {}

  void run() {
    std::vector<Chain> open;
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      if (!file_.startsDirective(index) || file_[index + 1].startsLine) continue;
      const StringRef keyword = file_[index + 1].text;
      const bool continues = keyword.starts_with("elif");
      if (keyword.starts_with("if") || (continues && open.empty())) open.emplace_back();
      if (keyword.starts_with("if") || continues) open.back().emplace_back(index + 2, file_.endOfDirective(index));
      if (keyword == "endif" && !open.empty()) {
        translate(open.back());
        open.pop_back();
      }
    }
    for (const Chain& chain : open) translate(chain);
  }

 private:
  StringRef findIn(const Chain& chain, bool (*test)(StringRef)) const {
    for (const Span condition : chain) {
      for (const Token& token : file_.tokensOf(condition)) {
        if (token.isIdentifier() && test(token.text)) return token.text;
      }
    }
    return "";
  }

  Truth truthOnAmd(Span condition) const {
    OnAmd scope;
    const StringRef keyword = file_[condition.first - 1].text;
    if (!keyword.ends_with("def")) return evaluate(file_.tokensOf(condition), scope);
    const Truth defined = scope.lookup(file_[condition.first].text).defined;
    if (defined == Truth::Unknown || !keyword.ends_with("ndef")) return defined;
    return defined == Truth::True ? Truth::False : Truth::True;
  }

  /// Its author has thought of HIP, so it stays. But HIP's macros may not be what decides it.
  void checkPortedChain(const Chain& chain) {
    if (llvm::any_of(chain, [&](Span condition) { return truthOnAmd(condition) == Truth::True; })) return;
    for (const Span condition : chain) {
      if (truthOnAmd(condition) == Truth::False) continue;
      for (size_t index = condition.first; index <= condition.second; ++index) {
        if (isNvidiaMacro(file_[index].text)) warnUndefined(index);
      }
    }
  }

  void translate(const Chain& chain) {
    if (!findIn(chain, isHipMacro).empty()) return checkPortedChain(chain);
    const StringRef ownSwitch = findIn(chain, isHipSwitch);
    for (const Span condition : chain) {
      for (size_t index = condition.first; index <= condition.second; ++index) {
        if (!file_[index].isIdentifier() || file_.isSettled(index)) continue;
        if (ownSwitch.empty()) {
          translateWord(index, condition);
        } else if (isNvidiaMacro(file_[index].text)) {
          warn(index,
               fmt("`{0}` is not defined on AMD, and was left since this #if also asks for `{1}`", file_[index].text,
                   ownSwitch),
               fmt("see that the build for AMD defines `{0}`", ownSwitch));
        }
      }
    }
  }

  void warn(size_t index, std::string message,
            StringRef help = "add `defined(__HIP_PLATFORM_AMD__) ||` where AMD should take this arm") {
    file_.report("guard-on-undefined-macro", index, Severity::Warning, std::move(message), help);
  }

  void warnUndefined(size_t index) { warn(index, fmt("`{0}` is not defined on AMD", file_[index].text)); }

  /// Whether only its being defined is asked.
  bool isTested(size_t index) const {
    const bool followsKeyword = file_.startsDirective(index - 2) && file_[index - 1].text.ends_with("def");
    return followsKeyword || file_[index - 1].is("defined") ||
           (file_[index - 1].is("(") && file_[index - 2].is("defined"));
  }

  void translateWord(size_t index, Span condition) {
    const StringRef word = file_[index].text;
    if (word == "__has_include") return translateHeaderTest(index);
    if (word == "__CUDACC__") return file_.replace(index, "__HIPCC__");
    if (word == "__CUDACC_RTC__") return file_.replace(index, "__HIPCC_RTC__");
    if (word == kArch.name) return translateArch(index, condition);
    const auto* release = llvm::find_if(kReleases, [&](const Numbered& one) { return one.name == word; });
    if (release != kReleases.end()) return translateRelease(index, condition, *release);
    if (const std::string guard = hipGuardFor(word); !guard.empty() && isTested(index))
      return file_.replace(index, guard);
    if (isOneOf(word, {"THRUST_DEVICE_SYSTEM_CUDA", "THRUST_DEVICE_COMPILER_NVCC"}))
      return warn(index, fmt("rocThrust never chooses `{0}`", word));
    if (isToolkitName(word) || isNvidiaMacro(word)) translateMacro(index);
  }

  void translateMacro(size_t index) {
    const StringRef word = file_[index].text;
    const auto hip = file_.counterpartOf(word);
    if (hip == word) return;
    if (file_.context.ownNames.isKept(file_.file, word)) return;
    if (hip && file_.sources.macros.contains(word)) return file_.replace(index, *hip);
    if (!isNvidiaMacro(word)) return;
    if (hip && isMacroOfHip(*hip) && (isTested(index) || !isVersionMacro(word))) return file_.replace(index, *hip);
    warnUndefined(index);
  }

  static bool isMacroOfHip(StringRef name) {
    const std::vector<Row> rows = hipFacts().rows("identifiers", name);
    return !rows.empty() && rows.front().fields[1].contains("macro");
  }

  void translateHeaderTest(size_t index) {
    const std::vector<Span> arguments = file_.argumentsAt(index + 1);
    if (arguments.size() != 1) return;
    const Span written = arguments.front();
    const auto header = HeaderName::parse(file_.tokensOf(written));
    if (!header || isBeside(*header, file_.file)) return;
    for (size_t part = written.first; part <= written.second; ++part) file_.settle(part);
    const auto hip = hipHeaderFor(header->name, file_.target.version);
    if (hip && *hip != header->name) {
      file_.replace(file_[written.first].offset, file_[written.second].end, fmt("<{0}>", *hip));
    } else if (!hip && isNvidiaHeader(header->name)) {
      warn(index, fmt("AMD has no <{0}>", header->name));
    }
  }

  /// Whether the part of the condition between the nearest logical operators has one result for all of the macro's
  /// values.
  bool isDecided(size_t index, Span condition, const Numbered& macro) const {
    const auto isLogical = [&](size_t at) { return isOneOf(file_[at].text, {"&&", "||", "and", "or"}); };
    Span part = {index, index};
    while (part.first > condition.first && !isLogical(part.first - 1)) --part.first;
    while (part.second < condition.second && !isLogical(part.second + 1)) ++part.second;
    int depth = 0;
    for (const Token& token : file_.tokensOf(part)) depth += int{token.is("(")} - int{token.is(")")};
    for (; depth > 0 && part.first < index; ++part.first) depth -= int{file_[part.first].is("(")};
    for (; depth < 0 && part.second > index; --part.second) depth += int{file_[part.second].is(")")};
    OneMacro scope(macro);
    return evaluate(file_.tokensOf(part), scope) != Truth::Unknown;
  }

  void translateArch(size_t index, Span condition) {
    const bool wantsNewerArch = llvm::any_of(file_.tokensOf(condition), [](const Token& token) {
      constexpr int64_t kNoArch = 2000;
      int64_t number = 0;
      return !token.text.rtrim("uUlL").getAsInteger(10, number) && number > kArch.onAmd && number < kNoArch;
    });
    const char* help = "see that the arm which AMD takes is right for device code";
    if (wantsNewerArch)
      return file_.report("cuda-arch-on-hip", index, Severity::Warning,
                          "this asks for a recent NVIDIA GPU, so on AMD it goes as it does for the host", help);
    if (isTested(index) || condition.first == condition.second) return file_.replace(index, "__HIP_DEVICE_COMPILE__");
    file_.replace(index, fmt("(__HIP_DEVICE_COMPILE__ * {0})", kArch.onAmd));
    if (!isDecided(index, condition, kArch))
      file_.report("cuda-arch-on-hip", index, Severity::Warning,
                   "on AMD this goes as it does for sm_60, and later GPUs may go the other way", help);
  }

  void translateRelease(size_t index, Span condition, const Numbered& macro) {
    bool isAskedFor = false;
    bool isCompared = false;
    for (size_t other = condition.first; other <= condition.second; ++other) {
      if (!file_[other].is(macro.name)) continue;
      isAskedFor |= isTested(other);
      isCompared |= !isTested(other);
    }
    const bool mayBeUndefined = macro.name == "CUDA_VERSION" && !file_.file.seesDriverHeader;
    if (isAskedFor && (isCompared || mayBeUndefined)) return warnUndefined(index);
    if (isAskedFor) return file_.replace(index, macro.name.starts_with("__") ? "__HIPCC__" : "HIP_VERSION");
    file_.replace(index, fmt("{0} /* was {1} */", macro.onAmd, macro.name));
    const char* help = "see that the arm which AMD takes is the one that you want";
    if (!isDecided(index, condition, macro)) {
      warn(index, "on AMD this goes as it does for CUDA 11.0, and later releases may go the other way", help);
    } else if (mayBeUndefined) {
      warn(index, "on AMD this goes as it does for CUDA 11.0, though no <cuda.h> may have defined `CUDA_VERSION`",
           help);
    }
  }

  Translation& file_;
};

}  // namespace

void translateConditions(Translation& file) { ConditionRepair(file).run(); }

}  // namespace cuvet
