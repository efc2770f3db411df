#include "jobs/port/skipped_arms.h"

#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"
#include "source/condition.h"

namespace cuvet {
namespace {

/// A translated condition sees CUDA 11.0 and, on the GPU, sm_60. One that was left alone sees neither.
class AmdBuild : public MacroScope {
 public:
  AmdBuild(const PortSources& sources, bool hasArch, bool hasRelease)
      : sources_(sources), hasArch_(hasArch), hasRelease_(hasRelease) {}

  MacroState lookup(StringRef name) override {
    const auto valued = [&](bool isDefined, int value) {
      return isDefined ? MacroState{Truth::True, Macro::fromText(fmt("{0} {1}", name, value))}
                       : MacroState{Truth::False};
    };
    if (name == "__CUDA_ARCH__") return valued(hasArch_, 600);
    if (isOneOf(name, {"CUDA_VERSION", "CUDART_VERSION"})) return valued(hasRelease_, 11'000);
    if (name == "__CUDACC_VER_MAJOR__") return valued(hasRelease_, 11);
    if (name == "__HIP_PLATFORM_AMD__") return valued(true, 1);
    const bool isTranslated = name.starts_with("__CUDACC_") || !hipGuardFor(name).empty() || hipNameFor(name);
    const bool staysUndefined = isNvidiaMacro(name) && !isTranslated && !sources_.macros.contains(name);
    return {staysUndefined || name.starts_with("__HIP_PLATFORM_NV") ? Truth::False : Truth::Unknown};
  }

 private:
  const PortSources& sources_;
  bool hasArch_;
  bool hasRelease_;
};

Truth truthOnAmd(const Directive& directive, const PortSources& sources) {
  if (!directive.hasCondition()) return Truth::True;
  std::set<Truth> truths;
  for (const bool hasArch : {false, true}) {
    for (const bool hasRelease : {false, true}) {
      AmdBuild build(sources, hasArch, hasRelease);
      truths.insert(evaluate(directive.condition(), build));
    }
  }
  return truths.size() == 1 ? *truths.begin() : Truth::Unknown;
}

}  // namespace

std::vector<std::pair<unsigned, unsigned>> armsSkippedOnAmd(const PortFile& file, const PortSources& sources) {
  struct Conditional {
    bool hasTakenArm = false;
    std::optional<unsigned> skippedFrom;
  };
  std::vector<std::pair<unsigned, unsigned>> arms;
  std::vector<Conditional> open;
  for (const Directive& directive : file.directives) {
    if (directive.kind == Directive::Kind::If) open.emplace_back();
    if (open.empty() || (!directive.opensArm() && directive.kind != Directive::Kind::Endif)) continue;
    Conditional& conditional = open.back();
    if (const auto start = std::exchange(conditional.skippedFrom, std::nullopt))
      arms.emplace_back(*start, directive.begin);
    if (directive.kind == Directive::Kind::Endif) {
      open.pop_back();
      continue;
    }
    const Truth truth = truthOnAmd(directive, sources);
    if (conditional.hasTakenArm || truth == Truth::False) conditional.skippedFrom = directive.end;
    conditional.hasTakenArm |= truth == Truth::True;
  }
  return arms;
}

}  // namespace cuvet
