#include "jobs/api/library_lookup.h"

#include <re2/re2.h>

#include "engine/environments.h"
#include "facts/api_lookup.h"
#include "facts/hip.h"
#include "facts/libraries.h"
#include "facts/targets.h"
#include "parse/scopes.h"
#include "project/libraries.h"
#include "support/cache.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr int kStandard = 20;

Expected<std::vector<Unit>> unitsFor(StringRef library, const Settings& settings) {
  const std::string part = library.contains('@') ? library.str() : library.str() + "@0..";
  auto targets = expandTargets({fmt("nvcc@{0}+{1}", kReferenceRelease.str(), part)}, settings.libraries);
  if (!targets) return targets.takeError();
  if (targets->front().libraries.size() != 1) return failure("'{0}' is not a library", library);
  std::vector<Unit> units;
  for (const Target& target : *targets)
    units.emplace_back().command.libraries = {supply(target.libraries.front(), settings.libraries)};
  return units;
}

ReleaseSet rocmReleasesWith(const std::string& name) {
  const ReleaseSet having = hipDeclaresOnlyAsMember(name) ? ReleaseSet() : hipReleasesWith(name);
  return having | hipFacts().releasesWithHeader(name);
}

/// ROCm has facts, so nothing need be fetched.
LibraryEntry lookUpInRocm(const std::string& name) {
  const ReleaseSet having = rocmReleasesWith(name);
  return {name, "rocm", hipFacts().versionsOf(having), hipFacts().versionsOf(hipFacts().all() - having)};
}

/// Whether each unit's library declares the name.
Expected<std::vector<bool>> declarersAmong(ArrayRef<Unit> units, const LibraryEntry& entry, const Settings& settings,
                                           const RunOptions& options) {
  Environments environments(settings, options.offline);
  const EnvironmentKey key{kReferenceRelease, {.major = 12}};
  environments.fetch({key});
  if (entry.library == "torch") environments.fetchLibrariesFor({"cusolverDn.h", "cusparse.h", "cublasLt.h"});
  auto environment = environments.get(key);
  if (!environment) return environment.takeError();
  const Cache cache(options.useCache);
  const auto declares = [&](size_t index) -> Expected<std::string> {
    const SuppliedLibrary& library = units[index].command.libraries.front();
    const std::string identity = fmt("scopes {0} {1} {2}", shellQuoted(library.folders),
                                     fileStamp(library.folders.front()), shellQuoted(entry.headers));
    Scopes scopes;
    json::Path::Root root;
    if (const auto cached = cache.get(identity); !cached || !fromJSON(*cached, scopes, root)) {
      Dialect dialect{.standard = kStandard, .libraryFolders = library.folders};
      moveToEnvironment(dialect, *environment);
      if (Error error = scopesOf(dialect, entry.headers).moveInto(scopes)) return error;
      cache.put(identity, scopes);
    }
    return scopes.declare(entry.name) ? "yes" : "no";
  };
  std::vector<bool> answers(units.size());
  Error problems = Error::success();
  Progress progress("reading each version", units.size());
  runWorkers(units.size(), options.limits, declares, [&](size_t index, Expected<std::string> answer) {
    progress.advance(units[index].command.libraries.front().part.str());
    answers[index] = answer && *answer == "yes";
    problems = llvm::joinErrors(std::move(problems), answer.takeError());
  });
  if (problems) return problems;
  return answers;
}

}  // namespace

std::string libraryOfName(StringRef name) {
  const std::string plain = plainApiName(name);
  if (!rocmReleasesWith(plain).empty() && !plain.starts_with("nccl")) return "rocm";
  for (const Library& library : knownLibraries()) {
    if (!library.names.empty() && (library.ownsHeader(plain) || RE2::FullMatch(plain, library.names)))
      return library.name;
  }
  return "";
}

Expected<LibraryEntry> lookUpInLibrary(StringRef name, StringRef library, const Strings& headers,
                                       const Settings& settings, const RunOptions& options) {
  if (isOneOf(library, {"rocm", "hip"})) return lookUpInRocm(plainApiName(name));
  auto units = unitsFor(library, settings);
  if (!units) return units.takeError();
  LibraryEntry entry{plainApiName(name), units->front().command.libraries.front().part.name};
  fetchLibraries(llvm::to_vector(llvm::make_pointer_range(*units)), options.offline);
  const auto versionOf = [](const Unit& unit) { return unit.command.libraries.front().part.version; };
  std::vector<Unit> present;
  for (const Unit& unit : *units) {
    if (llvm::errorToBool(checkLibrariesAreHere(unit.command))) {
      entry.unread.push_back(versionOf(unit));
    } else {
      present.push_back(unit);
    }
  }
  std::vector<bool> answers;
  if (isHeaderFile(entry.name) || entry.name.find('/') != std::string::npos) {
    const auto holds = [&](const std::string& folder) { return isFile(joinPath(folder, entry.name)); };
    for (const Unit& unit : present) answers.push_back(llvm::any_of(unit.command.libraries.front().folders, holds));
  } else {
    if (headers.empty() && findLibrary(entry.library) == nullptr)
      return failure("name a header of {0} to look in, with --header", entry.library);
    entry.headers = headers.empty() ? findLibrary(entry.library)->umbrellas : headers;
    if (Error error = declarersAmong(present, entry, settings, options).moveInto(answers)) return error;
  }
  for (const auto [index, unit] : llvm::enumerate(present))
    (answers[index] ? entry.having : entry.lacking).push_back(versionOf(unit));
  return entry;
}

}  // namespace cuvet
