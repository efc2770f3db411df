#include "guards/passes.h"

#include "build/plain_pass.h"
#include "facts/limits.h"

namespace cuvet {
namespace {

/// Stands in where the command names no architecture that can be relied on. Every release since 11.0 has it.
constexpr Arch kCommonArch{80};

std::vector<Arch> compiledArchs(const CompileCommand& command, const Target& target, Version release, bool& guessed) {
  const ReleaseLimits& limits = limitsOf(release);
  std::vector<Arch> archs = requestedArchs(command, target);
  const bool asked = !archs.empty();
  llvm::erase_if(archs, [&](Arch arch) { return !limits.accepts(arch); });
  if (const auto plain = impliedPlainArch(command, target); plain && limits.accepts(*command.shorthandArch))
    archs.push_back(*plain);
  if (!archs.empty()) return archs;
  if (!asked && command.archKeyword.empty() && command.origin != CompileCommand::Origin::Inferred) {
    return {target.isNvcc() ? limits.defaultArch : std::max(Arch{52}, limits.archs.front())};
  }
  guessed |= !asked;
  // A refused architecture is reported on its own; the rest of the file is still worth reading.
  return {limits.accepts(kCommonArch) ? kCommonArch : limits.archs.back()};
}

/// Which release of `family` the target has, if the family concerns it at all.
std::optional<Version> releaseOf(const Target& target, const Family& family) {
  if (&family == &cudaFacts()) return target.cuda;
  if (&family == &hipFacts()) return target.cuda ? std::nullopt : std::optional(target.version);
  if (&family == &mingwFacts()) return target.windows ? std::optional(family.releases().front()) : std::nullopt;
  if (&family == &msvcLibraryFacts()) return target.windows ? std::optional(target.hostVersion) : std::nullopt;
  if (target.windows) return std::nullopt;
  return Version{target.host == Host::Gcc ? target.hostVersion.major : 12};
}

}  // namespace

std::vector<Arch> requestedArchs(const CompileCommand& command, const Target& target) {
  if (!target.archs.empty()) return target.archs;
  if (!StringRef(command.archKeyword).starts_with("all") || !target.cuda) return command.virtualArchs;
  std::vector<Arch> archs = limitsOf(*target.cuda).archs;
  const Arch oldest = archs.front();
  llvm::erase_if(archs, [&](Arch arch) {
    return arch.suffix != 0 || (command.archKeyword == "all-major" && arch.number % 10 != 0 && arch != oldest);
  });
  return archs;
}

ArrayRef<std::string> requestedGfxArchs(const CompileCommand& command, const Target& target) {
  return target.gfxNamed || command.gfxArchs.empty() ? ArrayRef(target.gfx) : ArrayRef(command.gfxArchs);
}

int standardOf(const CompileCommand& command, const Target& target) {
  // MSVC has nothing older, and nvcc ignores a flag that asks for it.
  if (command.standard != 0) return target.isMsvc() ? std::max(command.standard, 14) : command.standard;
  if (command.origin == CompileCommand::Origin::Inferred) return command.effectiveStandard();
  // A build on Linux may have left the flag out because GCC needs none.
  if (target.isMsvc()) return command.origin == CompileCommand::Origin::Given || command.writtenOnWindows ? 14 : 17;
  const bool isOldGcc = target.isNvcc() && target.host == Host::Gcc && target.hostVersion.major < 11;
  const bool isOldClangHost = target.isNvcc() && target.host == Host::Clang && target.hostVersion.major < 16;
  const bool isOldClang = target.compiler == Compiler::Clang && target.version.major < 16;
  return isOldGcc || isOldClangHost || isOldClang ? 14 : 17;
}

bool usesLibcxx(const CompileCommand& command, const Target& target) {
  return command.hasHostFlag("stdlib=libc++") && !target.windows && (!target.isNvcc() || target.host == Host::Clang);
}

Passes::Passes(const CompileCommand& command, ArrayRef<Target> targets, const TargetSet& chosen) : command_(command) {
  for (const size_t index : chosen) {
    const Target& target = targets[index];
    const ArrayRef<std::string> gfxArchs = requestedGfxArchs(command, target);
    if (target.compiler == Compiler::Dpcpp) {
      passes_.push_back({&target, index, true, target.archs.empty() ? kCommonArch : target.archs.front()});
    } else if (command.language == Language::Cuda && target.cuda) {
      for (const Arch arch : compiledArchs(command, target, *target.cuda, archsAreGuessed))
        passes_.push_back({&target, index, true, arch});
    } else if (command.language == Language::Cuda) {
      for (const std::string& gfx : gfxArchs) passes_.push_back({&target, index, true, std::nullopt, gfx});
    }
    passes_.push_back({.target = &target, .targetIndex = index, .gfx = target.cuda ? StringRef() : gfxArchs.front()});
  }
  device = where([](const Pass& pass) { return pass.device; });
  windows = whereTarget([](const Target& target) { return target.windows; });
  nvcc = whereTarget([](const Target& target) { return target.isNvcc(); });
  msvc = nvcc & windows;
  libcxx = whereTarget([&](const Target& target) { return usesLibcxx(command, target); });
  withExactFacts = whereTarget([](const Target& target) { return target.cuda && cudaFacts().knows(*target.cuda); });
  optsIn = command.standard >= 20 ||
           llvm::any_of(optInMacros(), [&](StringRef macro) { return command.definesMacro(macro); });
}

TargetSet Passes::targetsOf(const PassSet& set) const {
  TargetSet targets;
  for (const size_t index : set) targets.insert(passes_[index].targetIndex);
  return targets;
}

PassSet Passes::wholeTargets(const PassSet& set) const {
  const TargetSet targets = targetsOf(set);
  return where([&](const Pass& pass) { return targets.contains(pass.targetIndex); });
}

const PassSet& Passes::having(const Family& family, ReleaseSet releases) const {
  const auto [entry, isNew] = having_.try_emplace({&family, releases});
  if (isNew) {
    entry->second = whereTarget([&](const Target& target) {
      const auto release = releaseOf(target, family);
      return release && family.around(*release).intersects(releases);
    });
  }
  return entry->second;
}

PassSet Passes::lackingBuiltin(StringRef name) const {
  const std::vector<Row> rows = clangFacts().rows("undeclared", name);
  if (rows.empty()) return {};
  return whereTarget([&](const Target& target) {
    // A release newer than the facts may have gained it.
    const Version release{target.version.major};
    return target.compiler == Compiler::Clang && release <= clangFacts().releases().back() &&
           clangFacts().around(release).intersects(rows.front().releases);
  });
}

}  // namespace cuvet
