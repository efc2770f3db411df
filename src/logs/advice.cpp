#include "logs/advice.h"

#include "facts/libraries.h"
#include "facts/limits.h"
#include "facts/refusals.h"

namespace cuvet {
namespace {

std::optional<Version> versionIn(const std::string& text, StringRef pattern) {
  return Version::parse(firstMatch(text, pattern).value_or(""));
}

std::string hostCompilerLimits(const std::string& text, const BuildEnvironment& environment) {
  const bool isMsvc = environment.is("os", "windows") || StringRef(text).contains("Visual Studio");
  const bool isClang = StringRef(text).contains("clang version");
  const StringRef name = isMsvc ? "MSVC" : (isClang ? "Clang" : "GCC");
  const auto newestFor = [&](Version release) {
    const ReleaseLimits& limits = limitsOf(release);
    return (isMsvc ? limits.msvc : (isClang ? limits.clang : limits.gcc)).last;
  };
  auto newest = versionIn(text, R"(versions later than (\d+))");
  if (const auto cuda = environment.cuda(); cuda && !newest) newest = newestFor(*cuda);
  if (newest && name == "GCC")
    return fmt("this CUDA takes GCC {0} at most (apt: gcc-{0} g++-{0}; conda-forge: gxx={0})", newest->major);
  if (newest && isMsvc)
    return fmt("this CUDA takes MSVC {0} at most, and vcvars64.bat -vcvars_ver=14.N selects an older MSVC",
               newest->str());
  if (newest) return fmt("this CUDA takes {0} {1} at most", name, newest->str());
  Strings steps;
  std::optional<Version> last;
  for (const Version release : cudaFacts().releases()) {
    const auto limit = newestFor(release);
    if (limit && limit != std::exchange(last, limit))
      steps.push_back(fmt("{0} from CUDA {1}", limit->str(), release.str()));
  }
  return fmt("the newest {0} is {1}", name, joinProse(steps));
}

std::string torchBuilds(const std::string& text, const BuildEnvironment& environment) {
  auto toolkit = versionIn(text, R"((?:detected|Installed) CUDA version \(?(\d+\.\d))");
  if (!toolkit) toolkit = environment.cuda();
  if (!toolkit) return "";
  for (const Library::Release& release : llvm::reverse(findLibrary("torch")->releases)) {
    if (llvm::is_contained(release.cuda, *toolkit))
      return fmt("the newest for CUDA {0} is torch=={1} from https://download.pytorch.org/whl/cu{2}{3}", toolkit->str(),
                 release.pin, toolkit->major, toolkit->minor);
  }
  return fmt("any build for the same major release, CUDA {0}, will do", toolkit->major);
}

std::string architectureLimits() {
  std::map<Version, Strings> added;
  for (const Arch arch : limitsOf(knownReleases().back()).archs) {
    if (arch.suffix == 0 && arch.number > 80) added[releasesAccepting(arch).front()].push_back("sm_" + arch.str());
  }
  Strings steps;
  for (const auto& [release, archs] : added)
    steps.push_back(fmt("{0} for {1}", release.str(), llvm::join(archs, " and ")));
  return fmt("that is CUDA {0}; CUDA {1} has nothing below sm_{2}", llvm::join(steps, ", "),
             knownReleases().back().major, limitsOf(knownReleases().back()).archs.front().str());
}

std::string whosePtxas(const std::string& text, const BuildEnvironment& environment) {
  std::string advice;
  const auto wanted = versionIn(text, R"(Unsupported \.version (\d+\.\d+))");
  for (const Row& row : cudaFacts().rows("compiler", "ptx")) {
    if (wanted && Version::parse(row.fields[1]) == wanted)
      advice = fmt("PTX {0} needs CUDA {1}", wanted->str(), cudaFacts().versionsOf(row.releases).front().str());
  }
  if (!environment.facts.contains("ptxas")) return advice;
  return advice + (advice.empty() ? "" : "; ") + causeOfRule("bundled-ptxas-too-old", 0).help;
}

}  // namespace

void fitAdvice(Cause& cause, const std::string& text, const BuildEnvironment& environment) {
  std::string more;
  if (isOneOf(cause.rule, {"unsupported-host-compiler", "libstdcxx-too-new", "error-in-system-header"}) ||
      (cause.rule == "compiler-test-fails" && environment.cuda())) {
    more = hostCompilerLimits(text, environment);
  } else if (cause.rule == "torch-cuda-mismatch") {
    more = torchBuilds(text, environment);
  } else if (cause.rule == "nvrtc-does-not-know-gpu") {
    more = architectureLimits();
  } else if (cause.rule == "ptxas-older-than-ptx") {
    more = whosePtxas(text, environment);
  } else if (isOneOf(cause.rule, {"torch-needs-cxx17", "header-needs-newer-standard"})) {
    if (const auto standard = firstMatch(text, R"((?:at least|You need|error:?) "?C\+\+ ?(\d\d))")) {
      cause.summary = fmt("The library's headers need C++{0}", *standard);
      cause.help =
          fmt("compile with {0}c++{1} (CMAKE_CXX_STANDARD and CMAKE_CUDA_STANDARD, or extra_compile_args in setup.py), "
              "and remove any older standard from the flags",
              environment.is("os", "windows") ? "/std:" : "-std=", *standard);
    }
  }
  if (!more.empty()) cause.help += "; " + more;
}

}  // namespace cuvet
