#include "facts/refusals.h"

#include "facts/embedded_toml.h"
#include "facts/limits.h"

namespace cuvet {

std::vector<Version> releasesAccepting(Arch arch) {
  std::vector<Version> accepting;
  llvm::copy_if(knownReleases(), std::back_inserter(accepting),
                [&](Version release) { return limitsOf(release).accepts(arch); });
  return accepting;
}

std::optional<Refusal> refusalOfArchitecture(Arch arch, Version release) {
  if (limitsOf(release).accepts(arch)) return std::nullopt;
  const std::vector<Version> accepting = releasesAccepting(arch);
  Refusal refusal{"unsupported-arch"};
  if (accepting.empty()) {
    refusal.message = fmt("no CUDA release from {0} on has sm_{1}", knownReleases().front().str(), arch.str());
  } else if (release < accepting.front()) {
    const std::string first = accepting.front().str();
    refusal.message = fmt("sm_{0} needs CUDA {1}", arch.str(), first);
    refusal.help =
        fmt("add sm_{0} to the architectures only from CUDA {1} on, or require that release", arch.str(), first);
  } else {
    const std::string last = accepting.back().str();
    refusal.message = fmt("sm_{0} was dropped after CUDA {1}", arch.str(), last);
    refusal.help = fmt("leave sm_{0} out of the architectures for releases after {1}", arch.str(), last);
  }
  return refusal;
}

std::optional<Refusal> refusalOfStandard(int standard, Version release) {
  const auto accepts = [&](Version one) {
    return !limitsOf(one).known || llvm::is_contained(limitsOf(one).standards, standard);
  };
  if (accepts(release)) return std::nullopt;
  const auto first = llvm::find_if(knownReleases(), accepts);
  if (first == knownReleases().end())
    return Refusal{"unsupported-standard", fmt("no nvcc takes -std=c++{0:D2}", standard)};
  return Refusal{"unsupported-standard", fmt("-std=c++{0:D2} needs CUDA {1}", standard, first->str())};
}

std::optional<Refusal> refusalOfOption(StringRef option, Version release) {
  if (mayHaveOption(release, option)) return std::nullopt;
  std::vector<Version> having;
  llvm::copy_if(cudaFacts().releases(), std::back_inserter(having),
                [&](Version one) { return mayHaveOption(one, option); });
  return Refusal{"unsupported-flag",
                 fmt("--{0} is only in CUDA {1}", option, describeVersions(having, knownReleases()))};
}

std::optional<Refusal> refusalOfLibrary(StringRef name, Version release) {
  static const toml::table kKnowledge = embeddedToml("knowledge/toolkit-libraries.toml");
  name.consume_back("_static");
  for (const toml::table* library : tablesOf(kKnowledge, "changes")) {
    if (textOf(*library, "name") != name) continue;
    const std::string rule = (*library)["rule"].value_or("cuda-library-not-found");
    if (const auto removed = Version::parse(textOf(*library, "removed")); removed && release >= removed)
      return Refusal{rule, fmt("the library {0} was removed in CUDA {1}", name, removed->str()),
                     textOf(*library, "help")};
    if (const auto added = Version::parse(textOf(*library, "added")); added && release < added)
      return Refusal{rule, fmt("the library {0} needs CUDA {1}", name, added->str()),
                     "link it only from that release on, or require that release"};
  }
  return std::nullopt;
}

}  // namespace cuvet
