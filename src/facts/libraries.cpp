#include "facts/libraries.h"

#include <re2/re2.h>

#include "facts/embedded_toml.h"

namespace cuvet {
namespace {

Library readLibrary(std::string name, const toml::table& table) {
  Library library{.name = std::move(name),
                  .headers = textOf(table, "headers"),
                  .names = textOf(table, "names"),
                  .umbrellas = textsOf(table, "umbrellas"),
                  .landmarks = textsOf(table, "landmarks"),
                  .wheel = textOf(table, "wheel"),
                  .conda = textOf(table, "conda"),
                  .folder = textOf(table, "folder"),
                  .include = textsOf(table, "include"),
                  .isC = table["is_c"].value_or(false),
                  .compiler = textOf(table, "compiler")};
  for (const std::string& pin : textsOf(table, "versions")) {
    const Version version = Version::parse(firstMatch(pin, R"(^(\d+\.\d+))").value_or("")).value_or(Version());
    Library::Release& release = library.releases.emplace_back(version, pin);
    if (const toml::table* debian = table["debian"][version.str()].as_table()) {
      release.debianSuites = textsOf(*debian, "suites");
      release.debianPackages = textsOf(*debian, "packages");
    }
    const toml::table* pairs = table["cuda"].as_table();
    if (pairs == nullptr) continue;
    for (const std::string& cuda : textsOf(*pairs, version.str()))
      release.cuda.push_back(Version::parse(cuda).value_or(Version()));
  }
  return library;
}

std::vector<Library> readLibraries() {
  const toml::table knowledge = embeddedToml("knowledge/target-libraries.toml");
  std::vector<Library> libraries;
  for (const auto& [name, table] : knowledge)
    libraries.push_back(readLibrary(std::string(name.str()), *table.as_table()));
  return libraries;
}

}  // namespace

const Library::Release* Library::find(Version version) const {
  const auto found =
      llvm::find_if(releases, [&](const Release& release) { return release.version == version.release(); });
  return found == releases.end() ? nullptr : &*found;
}

bool Library::ownsHeader(StringRef header) const {
  static std::map<std::string, RE2> patterns;
  return RE2::FullMatch(header.str(), patterns.try_emplace(headers, headers, RE2::Latin1).first->second);
}

ArrayRef<Library> knownLibraries() {
  static const std::vector<Library> kLibraries = readLibraries();
  return kLibraries;
}

const Library* findLibrary(StringRef name) {
  const auto* found = llvm::find_if(knownLibraries(), [&](const Library& library) { return library.name == name; });
  return found == knownLibraries().end() ? nullptr : found;
}

std::optional<LibraryPart> libraryOfCompiler(const Target& target) {
  if (target.windows || target.aarch64) return std::nullopt;
  for (const Library& library : knownLibraries()) {
    if (library.compiler == spelling(target.compiler) && library.find(target.version) != nullptr)
      return LibraryPart{library.name, target.version.release()};
  }
  return std::nullopt;
}

std::vector<Version> libraryVersions(StringRef name, const OwnLibraries& own) {
  std::set<Version> versions;
  if (const auto added = own.find(name); added != own.end()) {
    for (const Version version : llvm::make_first_range(added->second)) versions.insert(version);
  }
  if (const Library* library = findLibrary(name)) {
    for (const Library::Release& release : library->releases) versions.insert(release.version);
  }
  return {versions.begin(), versions.end()};
}

Version libraryVersionFor(StringRef name, Version cuda, const OwnLibraries& own) {
  Version best = libraryVersions(name, own).back();
  const Library* library = findLibrary(name);
  if (library == nullptr) return best;
  std::pair<int, int> nearest{INT_MAX, 0};
  for (const Library::Release& release : library->releases) {
    for (const Version built : release.cuda) {
      const std::pair distance(std::abs(built.major - cuda.major), std::abs(built.minor - cuda.minor));
      if (distance > nearest) continue;
      nearest = distance;
      best = release.version;
    }
  }
  return best;
}

bool isReleasedPair(const LibraryPart& part, Version cuda) {
  const Library* library = findLibrary(part.name);
  const Library::Release* release = library == nullptr ? nullptr : library->find(part.version);
  return release != nullptr && llvm::is_contained(release->cuda, cuda);
}

bool isKnownToSuit(const LibraryPart& part, Version cuda) {
  const Library* library = findLibrary(part.name);
  return library != nullptr && (library->isC || isReleasedPair(part, cuda));
}

}  // namespace cuvet
