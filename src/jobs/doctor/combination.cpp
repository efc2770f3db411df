#include "jobs/doctor/combination.h"

#include "facts/embedded_toml.h"
#include "facts/libraries.h"
#include "facts/limits.h"

namespace cuvet {
namespace {

bool suitsHardware(Version cuda, const Installed& installed) {
  // PyTorch's builds for later releases leave out the GPUs before Turing, though nvcc still knows them.
  constexpr Version kLastWithOldGpus{12, 6};
  const auto isServed = [&](Arch gpu) {
    const bool runsOn = llvm::any_of(limitsOf(cuda).archs, [&](Arch arch) {
      return arch.number / 10 == gpu.number / 10 && arch.number <= gpu.number;
    });
    return runsOn && (gpu.number >= 75 || cuda <= kLastWithOldGpus);
  };
  return (!installed.driver || installed.driver->major >= cuda.major) && llvm::all_of(installed.gpus, isServed);
}

VersionRange pythonsFor(Version torch) {
  static const toml::table kLibraries = embeddedToml("knowledge/target-libraries.toml");
  return VersionRange::parse(kLibraries["torch"]["python"][torch.str()].value_or(std::string()))
      .value_or(VersionRange());
}

}  // namespace

Strings Combination::commands() const {
  // conda-forge has nvcc from CUDA 12 on.
  const std::string channel = cuda.major < 12 ? fmt("-c nvidia/label/cuda-{0}.0 ", cuda.str()) : "";
  const std::string name = fmt("cu{0}{1}", cuda.major, cuda.minor);
  return {fmt("conda create -n {0} {1}-c conda-forge python={2} cuda-toolkit={3} gxx={4}", name, channel, python.str(),
              cuda.str(), gcc),
          "conda activate " + name,
          fmt("pip install torch=={0} --index-url https://download.pytorch.org/whl/{1}", torch, name)};
}

std::optional<Combination> bestCombination(const Installed& installed) {
  std::optional<Combination> best;
  std::array<bool, 5> bestMerit{};
  for (const Library::Release& torch : findLibrary("torch")->releases) {
    const VersionRange pythons = pythonsFor(torch.version);
    for (const Version cuda : torch.cuda) {
      const auto gcc = limitsOf(cuda).gcc.last;
      if (!suitsHardware(cuda, installed) || !pythons.last || !gcc) continue;
      const bool keepsTorch = installed.torch && torch.version.covers(*installed.torch);
      const bool keepsPython = installed.python && pythons.contains(*installed.python);
      // A newer minor release runs too, but the driver cannot compile its PTX.
      const bool isWithinDriver = !installed.driver || cuda <= *installed.driver;
      const std::array merit = {keepsTorch && installed.torchCuda == cuda, installed.nvcc == cuda, keepsTorch,
                                isWithinDriver, keepsPython};
      if (merit < bestMerit) continue;
      bestMerit = merit;
      best = {keepsPython ? *installed.python : *pythons.last, torch.pin, cuda, gcc->major};
    }
  }
  return best;
}

}  // namespace cuvet
