#include "check/toolkits.h"

#include "facts/family.h"
#include "support/progress.h"
#include "toolchains/discover.h"
#include "toolchains/install.h"

namespace cuvet {
namespace {

/// Facts tell which of a parse's errors are the toolkit's doing, so one that has them is better.
bool hasFacts(const Toolchain& toolkit) { return cudaFacts().knows(toolkit.version); }

Expected<Toolchain> chooseFirst(ArrayRef<Toolchain> toolkits, bool offline) {
  if (const auto* best = llvm::find_if(toolkits, hasFacts); best != toolkits.end()) return *best;
  if (!toolkits.empty() && toolkits.front().version > cudaFacts().releases().back()) return toolkits.front();
  // The last release of 12 still has most of what 13 removed and most of what it added.
  const ToolchainRequest request{ToolchainKind::Cuda, {12, 9}};
  if (offline) {
    return failure(
        "no CUDA toolkit from {0} on was found, and --offline forbids installing one; run `cuvet toolchain install "
        "{1}`",
        cudaFacts().releases().front().str(), request.name());
  }
  notify(fmt(
      "no CUDA toolkit from {0} on was found, so cuvet is getting the headers of CUDA {1}; this needs the network once",
      cudaFacts().releases().front().str(), request.version.str()));
  return installToolchain(request);
}

/// The nearest release of the major before, or else of one after.
std::optional<Toolchain> chooseSecond(ArrayRef<Toolchain> toolkits, Version first) {
  const Toolchain* older = nullptr;
  const Toolchain* newer = nullptr;
  for (const Toolchain& toolkit : llvm::make_filter_range(toolkits, hasFacts)) {
    const Version version = toolkit.version;
    if (version.major < first.major && (older == nullptr || version > older->version)) older = &toolkit;
    if (version.major > first.major && (newer == nullptr || version < newer->version)) newer = &toolkit;
  }
  const Toolchain* chosen = older != nullptr ? older : newer;
  return chosen != nullptr ? std::optional(*chosen) : std::nullopt;
}

/// `toolchain install --with` adds libraries to cuvet's own copy of a release, and never to the system's.
void borrowLibraries(Toolchain& toolkit, ArrayRef<Toolchain> toolkits) {
  for (const Toolchain& other : toolkits) {
    if (!other.managed || other.version != toolkit.version) continue;
    for (const std::string& folder : other.includeFolders) appendUnique(toolkit.includeFolders, folder);
  }
}

}  // namespace

Expected<ToolkitChoice> chooseToolkits(const Settings& settings, bool offline) {
  const std::vector<Toolchain> toolkits = discoverToolchains(ToolchainKind::Cuda, settings.toolchains);
  auto first = chooseFirst(toolkits, offline);
  if (!first) return first.takeError();
  ToolkitChoice choice{*first, chooseSecond(toolkits, first->version)};
  borrowLibraries(choice.first, toolkits);
  if (choice.second) borrowLibraries(*choice.second, toolkits);
  return choice;
}

}  // namespace cuvet
