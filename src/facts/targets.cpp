#include "facts/targets.h"

#include <map>

#include "facts/embedded_toml.h"
#include "facts/libraries.h"
#include "facts/limits.h"

namespace cuvet {
namespace {

constexpr size_t kTargetLimit = 2000;

std::map<std::string, std::vector<Version>, std::less<>> readVersions() {
  const toml::table compilers = embeddedToml("knowledge/compilers.toml");
  const toml::table& lists = *compilers["versions"].as_table();
  std::map<std::string, std::vector<Version>, std::less<>> versions;
  for (const auto& [name, list] : lists) {
    for (const std::string& text : textsOf(lists, name.str()))
      versions[std::string(name.str())].push_back(Version::parse(text).value_or(Version()));
  }
  return versions;
}

Version newestWithin(StringRef part, const VersionRange& range) {
  const auto& versions = knownVersions(part);
  const auto found = llvm::find_if(llvm::reverse(versions), [&](Version version) { return range.contains(version); });
  return found == versions.rend() ? versions.front() : *found;
}

/// `parts` each have one version or none.
Expected<Target> resolve(const TargetPattern& pattern, std::string name, const OwnLibraries& own) {
  Target target{std::move(name), pattern.compiler()};
  const auto versionOf = [&](StringRef part) {
    return pattern.find(part) != nullptr ? pattern.find(part)->versions.first : std::nullopt;
  };
  target.version = pattern.parts.front().versions.first.value_or(knownVersions(spelling(target.compiler)).back());
  if (target.compiler == Compiler::Clang && !pattern.parts.front().versions.first) target.version = {22, 0, 0, 1};
  if (target.isNvcc()) {
    target.cuda = target.version = target.version.release();
  } else if (target.compiler != Compiler::Hip) {
    target.cuda =
        versionOf("cuda")
            .value_or(target.compiler == Compiler::Clang ? newestToolkitForClang(target.version) : Version{12, 9})
            .release();
  }
  if (target.cuda && *target.cuda < knownReleases().front()) {
    return failure("bad target '{0}': the oldest CUDA release that cuvet knows is {1}", target.name,
                   knownReleases().front().str());
  }
  target.windows = pattern.find("windows") != nullptr || pattern.find("msvc") != nullptr;
  target.aarch64 = pattern.find("aarch64") != nullptr;
  if (target.windows) target.host = Host::Msvc;
  if (pattern.find("clang") != nullptr) target.host = Host::Clang;
  const StringRef host = spelling(target.host);
  target.hostVersionNamed = versionOf(host).has_value();
  // Clang and its kin use the system's standard library, for which Debian 12's stands in.
  const VersionRange supported = target.isNvcc()
                                     ? limitsOf(target.version).hostRange(target.host)
                                     : VersionRange{{}, target.windows ? Version{19, 44} : Version{12, 0, 0, 1}};
  target.hostVersion = versionOf(host).value_or(newestWithin(host, supported));
  if (const auto* sm = pattern.find("sm")) {
    for (const StringRef arch : splitOn(sm->argument, ',')) target.archs.push_back(Arch::parse(arch).value_or(Arch()));
  }
  target.gfxNamed = pattern.find("gfx") != nullptr;
  if (target.gfxNamed) target.gfx = "gfx" + pattern.find("gfx")->argument;
  for (const TargetPattern::Part& part : pattern.parts) {
    if (!part.isLibrary) continue;
    const Version suited = libraryVersionFor(part.name, target.cuda.value_or(Version()), own);
    target.libraries.push_back({part.name, part.versions.first.value_or(suited)});
  }
  return target;
}

/// `nvcc` and `nvcc@12` stand for several releases, as a range does.
bool standsForSeveral(const TargetPattern::Part& part) {
  if (part.versions.isRange) return true;
  return (part.name == "nvcc" && !part.versions.first) || ((part.isLibrary || isOneOf(part.name, {"nvcc", "cuda"})) &&
                                                           part.versions.first && part.versions.first->parts == 1);
}

bool rangesOverPairs(const TargetPattern& pattern) {
  const TargetPattern::Part* cuda =
      pattern.compiler() == Compiler::Nvcc ? &pattern.parts.front() : pattern.find("cuda");
  const TargetPattern::Part* torch = pattern.find("torch");
  return cuda != nullptr && torch != nullptr && standsForSeveral(*cuda) && standsForSeveral(*torch);
}

std::vector<Version> versionsOf(const TargetPattern::Part& part, const OwnLibraries& own) {
  if (part.isLibrary) return libraryVersions(part.name, own);
  return part.name == "nvcc" && !part.versions.first ? cudaFacts().releases() : knownVersions(part.name);
}

Error expandFrom(TargetPattern pattern, size_t position, bool renamed, const OwnLibraries& own,
                 std::vector<Target>& targets) {
  if (position == pattern.parts.size()) {
    const auto spell = [](const TargetPattern::Part& part) {
      return part.argument.empty() ? part.name : part.name + "@" + part.argument;
    };
    if (targets.size() == kTargetLimit)
      return failure("'{0}' stands for more than {1} targets", pattern.text, kTargetLimit);
    return resolve(pattern, renamed ? llvm::join(llvm::map_range(pattern.parts, spell), "+") : pattern.text, own)
        .moveInto(targets.emplace_back());
  }
  const TargetPattern::Part part = pattern.parts[position];
  if (!standsForSeveral(part)) return expandFrom(pattern, position + 1, renamed, own, targets);
  const std::vector<Version> known = versionsOf(part, own);
  std::vector<Version> versions;
  llvm::copy_if(known, std::back_inserter(versions), [&](Version version) { return part.versions.contains(version); });
  if (versions.empty()) {
    return failure("bad target '{0}': no known release is in {1}@{2}; cuvet knows {3} to {4}", pattern.text, part.name,
                   part.argument, known.front().str(), known.back().str());
  }
  for (const Version version : versions) {
    pattern.parts[position] = {part.name, {version, version}, version.str(), part.isLibrary};
    if (Error error = expandFrom(pattern, position + 1, true, own, targets)) return error;
  }
  return Error::success();
}

Expected<std::vector<Target>> expandTarget(const TargetPattern& pattern, const OwnLibraries& own) {
  std::vector<Target> targets;
  if (Error error = expandFrom(pattern, 0, false, own, targets)) return error;
  if (!rangesOverPairs(pattern)) return targets;
  llvm::erase_if(targets, [](const Target& target) {
    return !isReleasedPair(*target.library("torch"), target.cuda.value_or(Version()));
  });
  if (targets.empty()) return failure("bad target '{0}': no such torch was released for any such CUDA", pattern.text);
  return targets;
}

}  // namespace

const std::vector<Version>& knownVersions(StringRef part) {
  static const std::map<std::string, std::vector<Version>, std::less<>> kVersions = readVersions();
  const auto found = kVersions.find(part);
  return found == kVersions.end() ? knownReleases() : found->second;
}

Version newestToolkitForClang(Version clang) {
  static const toml::table kCompilers = embeddedToml("knowledge/compilers.toml");
  Version newest;
  for (const toml::table* row : tablesOf(kCompilers, "newest_toolkit")) {
    if ((*row)["from_clang"].value_or(0) <= clang.major)
      newest = Version::parse(textOf(*row, "cuda")).value_or(Version());
  }
  return newest;
}

Expected<std::vector<Target>> expandTargets(ArrayRef<std::string> patterns, const OwnLibraries& own) {
  std::vector<Target> targets;
  llvm::StringSet<> names;
  for (const std::string& text : patterns) {
    auto pattern = TargetPattern::parse(text, own);
    auto expanded = pattern ? expandTarget(*pattern, own) : pattern.takeError();
    if (!expanded) return expanded;
    llvm::copy_if(*expanded, std::back_inserter(targets),
                  [&](const Target& target) { return names.insert(target.name).second; });
  }
  return targets;
}

Strings defaultTargets() {
  const std::string oldest = cudaFacts().releases().front().str();
  return {fmt("nvcc@{0}..+gcc", oldest), fmt("nvcc@{0}..+msvc", oldest), "clang@22+cuda@12.9"};
}

Strings defaultHipTargets() {
  Strings targets;
  for (const Version release : libraryVersions("rocm")) targets.push_back("hip@" + release.str());
  return targets;
}

Strings defaultTorchTargets(Version oldestTorch) {
  const std::string cuda = cudaFacts().releases().front().str();
  const std::string torch = std::clamp(oldestTorch, Version{2, 0}, libraryVersions("torch").back()).str();
  return {fmt("nvcc@{0}..+gcc+torch@{1}..", cuda, torch), fmt("nvcc@{0}..+msvc+torch@{1}..", cuda, torch)};
}

}  // namespace cuvet
