#include "engine/environments.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "facts/limits.h"
#include "guards/passes.h"
#include "parse/dialect.h"
#include "support/files.h"
#include "toolchains/discover.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

using Kind = HeaderSet::Kind;

/// From libstdc++ 13 on, the headers include far fewer of each other, and code that forgot one derails the parse.
constexpr int kLenientGcc = 12;

/// How poorly `release` stands in for `wanted`. The same major version counts most, and then nearness.
std::pair<int, int> distance(Version release, Version wanted) {
  const auto position = [](Version version) { return (100 * version.major) + version.minor; };
  return {std::abs(release.major - wanted.major), std::abs(position(release) - position(wanted))};
}

const HeaderSet& nearestSet(Kind kind, Version wanted) {
  return *llvm::min_element(pinnedSets(kind), [&](const HeaderSet& a, const HeaderSet& b) {
    return distance(a.release(), wanted) < distance(b.release(), wanted);
  });
}

const HeaderSet* nearestFetchedSet(Kind kind, Version wanted) {
  const HeaderSet* best = nullptr;
  for (const HeaderSet& set : pinnedSets(kind)) {
    const bool isNearer = best == nullptr || distance(set.release(), wanted) < distance(best->release(), wanted);
    if (isNearer && set.isFetched()) best = &set;
  }
  return best;
}

const Toolchain* nearestToolkit(ArrayRef<Toolchain> toolkits, Version wanted) {
  const Toolchain* best = nullptr;
  for (const Toolchain& toolkit : toolkits) {
    const bool isNearer = best == nullptr || distance(toolkit.version, wanted) < distance(best->version, wanted);
    if (isNearer && toolkit.version >= cudaFacts().releases().front()) best = &toolkit;
  }
  return best;
}

void addSet(const HeaderSet& set, Strings& folders, Environment& environment) {
  llvm::append_range(folders, set.includeFolders());
  environment.record.parts.push_back({set.name, set.version});
  // A unit's result depends on a library only through the paths that its trace finds.
  if (set.kind != Kind::Library) environment.identity += set.includeFolders().front() + "\n";
}

void addMachineFolder(const std::string& folder, Strings& folders, Environment& environment) {
  appendUnique(folders, folder);
  environment.identity += fmt("{0} {1}\n", folder, fileStamp(folder));
}

/// The major version of the libstdc++ whose folder this is, or 0.
int libstdcxxIn(StringRef folder) { return std::stoi(firstMatch(folder, R"(/c\+\+/(\d{1,3}))").value_or("0")); }

int clangOf(const Target& target) { return target.isNvcc() ? target.hostVersion.major : target.version.major; }

std::vector<const HeaderSet*> setsOf(const std::set<EnvironmentKey>& keys) {
  std::vector<const HeaderSet*> sets;
  for (const auto& [release, library] : keys) {
    appendUnique(sets, &nearestSet(Kind::Toolkit, release));
    if (library.isWindows) {
      appendUnique(sets, &pinnedSets(Kind::Windows).front());
      continue;
    }
    appendUnique(sets, &nearestSet(library.isLibcxx ? Kind::Libcxx : Kind::Libstdcxx, {library.major}));
    appendUnique(sets, &pinnedSets(Kind::Glibc).front());
  }
  return sets;
}

/// The fetched set that is nearest to `wanted`, unless the machine's own libstdc++ is nearer.
const HeaderSet* standardSetFor(StandardLibrary wanted, int machineGcc) {
  if (!pinnedSets(Kind::Glibc).front().isFetched()) return nullptr;
  if (wanted.isLibcxx) {
    const HeaderSet* libcxx = nearestFetchedSet(Kind::Libcxx, {wanted.major});
    return libcxx != nullptr ? libcxx : standardSetFor({.major = kLenientGcc}, machineGcc);
  }
  const Version gcc{wanted.major};
  const HeaderSet* pinned = nearestFetchedSet(Kind::Libstdcxx, gcc);
  return pinned != nullptr && distance(pinned->release(), gcc) <= distance({machineGcc}, gcc) ? pinned : nullptr;
}

}  // namespace

EnvironmentKey environmentKeyOf(const Target& target) {
  const Version release = nearestSet(Kind::Toolkit, target.cuda.value_or(kReferenceRelease)).release();
  Version gcc{12};
  if (target.host == Host::Gcc) gcc = {target.hostVersion.major};
  // For what its release changes, Windows shares the parses of that release with GCC.
  if (target.isMsvc()) gcc = {limitsOf(release).gcc.last.value_or(gcc).major};
  return {release, {.major = nearestSet(Kind::Libstdcxx, gcc).release().major}};
}

EnvironmentKey environmentKeyOf(const Target& target, const CompileCommand& command) {
  EnvironmentKey key = environmentKeyOf(target);
  if (usesLibcxx(command, target))
    key.standardLibrary = {.isLibcxx = true, .major = nearestSet(Kind::Libcxx, {clangOf(target)}).release().major};
  return key;
}

bool hasStandardLibraryOf(const Environment& environment, const Target& target, const CompileCommand& command) {
  if (usesLibcxx(command, target)) return environment.standardLibrary == StandardLibrary{true, clangOf(target)};
  return !target.windows && environment.standardLibrary == environmentKeyOf(target).standardLibrary;
}

EnvironmentKey firstEnvironmentKey(ArrayRef<Target> targets) {
  const auto rank = [](const Target& target) {
    const EnvironmentKey key = environmentKeyOf(target);
    return std::tuple(!target.cuda, distance(key.release, kReferenceRelease), target.windows,
                      -key.standardLibrary.major);
  };
  EnvironmentKey key = environmentKeyOf(
      *llvm::min_element(targets, [&](const Target& a, const Target& b) { return rank(a) < rank(b); }));
  const auto hasLenientLibrary = [](const Target& target) {
    return environmentKeyOf(target).standardLibrary.major <= kLenientGcc;
  };
  if (llvm::any_of(targets, hasLenientLibrary))
    key.standardLibrary.major = std::min(key.standardLibrary.major, kLenientGcc);
  return key;
}

Environments::Environments(const Settings& settings, bool offline)
    : fetcher_(offline), localToolkits_(discoverToolchains(ToolchainKind::Cuda, settings.toolchains)) {}

void Environments::fetch(const std::set<EnvironmentKey>& keys) { fetcher_.fetch(setsOf(keys)); }

bool Environments::mustDownload(const std::set<EnvironmentKey>& keys) const {
  return fetcher_.mustDownload(setsOf(keys));
}

bool Environments::fetchLibrariesFor(const std::set<std::string>& headers) {
  std::set<StringRef> names;
  for (const std::string& header : headers) {
    for (const StringRef file : cudaFacts().reach(header, /*optIn=*/false).keys()) {
      if (const CudaLibrary* library = libraryWithHeader(file)) names.insert(library->name);
    }
  }
  std::vector<const HeaderSet*> sets;
  for (const HeaderSet& set : pinnedSets(Kind::Library)) {
    if (names.contains(set.name)) sets.push_back(&set);
  }
  const bool hasGained = fetcher_.fetch(sets);
  if (hasGained) byKey_.clear();
  return hasGained;
}

Error Environments::addToolkit(Version release, Environment& environment) const {
  Strings& folders = environment.headers.toolkitFolders;
  const HeaderSet* pinned = nearestFetchedSet(Kind::Toolkit, release);
  const Toolchain* local = nearestToolkit(localToolkits_, release);
  if (pinned != nullptr &&
      (local == nullptr || distance(pinned->release(), release) <= distance(local->version, release))) {
    environment.release = pinned->release();
    environment.libraryRelease = pinnedLibraryRelease();
    addSet(*pinned, folders, environment);
    for (const HeaderSet& library : pinnedSets(Kind::Library)) {
      if (library.isFetched()) addSet(library, folders, environment);
    }
    return Error::success();
  }
  if (local == nullptr) {
    return failure("this machine has no CUDA headers from {0} on, and {1}", cudaFacts().releases().front().str(),
                   fetcher_.isOffline() ? "--offline forbids fetching them"
                                        : "they could not be fetched: " + fetcher_.firstFailure());
  }
  environment.release = local->version;
  environment.libraryRelease = local->version;
  environment.record.parts.push_back({"cuda", local->version.str(), /*isPinned=*/false});
  // `toolchain install --with` adds libraries to cuvet's own copy of a release, and never to the system's.
  for (const Toolchain& toolkit : localToolkits_) {
    if (&toolkit != local && (!toolkit.managed || toolkit.version != local->version)) continue;
    for (const std::string& folder : toolkit.includeFolders) addMachineFolder(folder, folders, environment);
  }
  return Error::success();
}

Error Environments::addStandardLibrary(StandardLibrary wanted, Environment& environment) const {
  Strings& folders = environment.headers.systemFolders;
  if (wanted.isWindows) {
    const HeaderSet& standIns = pinnedSets(Kind::Windows).front();
    if (!standIns.isFetched()) return failure("the stand-ins for the headers of Windows are not here");
    environment.standardLibrary = wanted;
    environment.headers.isWindows = true;
    addSet(standIns, folders, environment);
    return Error::success();
  }
  auto machine = systemIncludeFolders();
  if (!machine) return machine.takeError();
  const auto own = llvm::find_if(*machine, libstdcxxIn);
  const int ownGcc = own == machine->end() ? 0 : libstdcxxIn(*own);
  if (const HeaderSet* pinned = standardSetFor(wanted, ownGcc)) {
    environment.standardLibrary = {pinned->kind == Kind::Libcxx, pinned->release().major};
    addSet(*pinned, folders, environment);
    folders.push_back(realPath(resourceFolder() + "/include"));
    addSet(pinnedSets(Kind::Glibc).front(), folders, environment);
    llvm::erase_if(*machine, libstdcxxIn);
  } else if (ownGcc == 0) {
    return failure("this machine has no C++ standard library's headers, and {0}",
                   fetcher_.isOffline() ? "--offline forbids fetching them"
                                        : "they could not be fetched: " + fetcher_.firstFailure());
  } else {
    environment.standardLibrary = {.major = ownGcc};
    environment.record.parts.push_back({"libstdc++", std::to_string(ownGcc), /*isPinned=*/false});
  }
  // The project's dependencies are in these, and some, such as cuDNN and NVML, lie among a toolkit's headers.
  for (const std::string& folder : *machine) addMachineFolder(folder, folders, environment);
  const auto* toolkit = llvm::find_if_not(ArrayRef(localToolkits_), std::mem_fn(&Toolchain::managed));
  if (toolkit == ArrayRef(localToolkits_).end()) return Error::success();
  if (const auto header = toolkit->findHeader("cuda_runtime_api.h"))
    addMachineFolder(realPath(parentPath(*header)), folders, environment);
  return Error::success();
}

Expected<const Environment&> Environments::get(EnvironmentKey key) {
  if (const auto known = byKey_.find(key); known != byKey_.end()) return *known->second;
  Environment environment;
  if (Error error = addToolkit(key.release, environment)) return error;
  if (Error error = addStandardLibrary(key.standardLibrary, environment)) return error;
  environment.record.name = fmt("CUDA {0} and {1}", environment.release.str(), environment.standardLibrary.str());
  // One may stand in for several keys.
  const auto same = llvm::find_if(made_, [&](const Environment& other) { return other.record == environment.record; });
  const Environment& kept = same != made_.end() ? *same : made_.emplace_back(std::move(environment));
  byKey_[key] = &kept;
  return kept;
}

Strings Environments::remarks() const {
  const std::string shortfall = fetcher_.shortfall();
  if (shortfall.empty()) return {};
  return {shortfall + "; the nearest on this machine and the facts stood in"};
}

}  // namespace cuvet
