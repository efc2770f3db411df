#include "facts/limits.h"

#include <map>

#include "facts/embedded_toml.h"

namespace cuvet {
namespace {

const toml::table& olderReleases() {
  static const toml::table kTable = embeddedToml("knowledge/older-releases.toml");
  return kTable;
}

Version versionOf(const toml::table& table, std::string_view key) {
  return Version::parse(textOf(table, key)).value_or(Version());
}

ReleaseSet releasesWithFact(StringRef kind) {
  ReleaseSet known;
  for (const Row& row : cudaFacts().rows("compiler", kind)) known |= row.releases;
  return known;
}

/// A release with no facts of this kind gets those of both its neighbours, so that only what both refuse is refused.
std::string generatedWords(StringRef kind, Version release) {
  const ReleaseSet sources = cudaFacts().around(release, releasesWithFact(kind));
  std::string words;
  for (const Row& row : cudaFacts().rows("compiler", kind)) {
    if (row.releases.intersects(sources)) words += row.fields[1].str() + " ";
  }
  return words;
}

VersionRange widestRange(StringRef words) {
  std::optional<VersionRange> widest;
  for (const StringRef word : splitOn(words, ' ')) {
    const VersionRange range = VersionRange::parse(word).value_or(VersionRange());
    widest =
        widest ? VersionRange{std::min(widest->first, range.first), std::max(widest->last, range.last), true} : range;
  }
  return widest.value_or(VersionRange());
}

ReleaseLimits limitsFrom(llvm::function_ref<std::string(StringRef)> words) {
  ReleaseLimits limits;
  for (const std::string archs = words("arch"); const StringRef word : splitOn(archs, ' '))
    appendUnique(limits.archs, Arch::parse(word).value_or(Arch()));
  for (const std::string standards = words("standard"); const StringRef word : splitOn(standards, ' '))
    appendUnique(limits.standards, std::stoi(word.str()));
  llvm::sort(limits.archs);
  llvm::sort(limits.standards);
  limits.gcc = widestRange(words("gcc"));
  limits.clang = widestRange(words("clang"));
  limits.msvc = widestRange(words("msvc"));
  return limits;
}

ReleaseLimits computeLimits(Version release) {
  const Family& facts = cudaFacts();
  if (release < facts.releases().front()) {
    const auto entries = tablesOf(olderReleases(), "release");
    const toml::table* entry = entries.back();
    for (const toml::table* candidate : llvm::reverse(entries)) {
      if (versionOf(*candidate, "version") >= release) entry = candidate;
    }
    ReleaseLimits limits = limitsFrom(
        [&](StringRef kind) { return textOf(*entry, kind.str() + (isOneOf(kind, {"arch", "standard"}) ? "s" : "")); });
    limits.defaultArch = {release.major < 11 ? 30 : 52};
    limits.evidence = Evidence::Reported;
    return limits;
  }
  ReleaseLimits limits = limitsFrom([&](StringRef kind) { return generatedWords(kind, release); });
  limits.defaultArch =
      Arch::parse(StringRef(generatedWords("default-arch", release)).split(' ').first).value_or(Arch());
  limits.evidence = facts.knows(release) ? Evidence::Derived : Evidence::Reported;
  limits.known = release <= facts.releases().back();
  return limits;
}

}  // namespace

const VersionRange& ReleaseLimits::hostRange(Host host) const {
  if (host == Host::Gcc) return gcc;
  return host == Host::Msvc ? msvc : clang;
}

const ReleaseLimits& limitsOf(Version release) {
  static std::map<Version, ReleaseLimits> limits;
  const auto [entry, isNew] = limits.try_emplace(release.release());
  if (isNew) entry->second = computeLimits(release.release());
  return entry->second;
}

const std::vector<Version>& knownReleases() {
  static const std::vector<Version> kReleases = [] {
    std::vector<Version> releases;
    for (const toml::table* entry : tablesOf(olderReleases(), "release"))
      releases.push_back(versionOf(*entry, "version"));
    llvm::append_range(releases, cudaFacts().releases());
    return releases;
  }();
  return kReleases;
}

bool mayHaveOption(Version release, StringRef option) {
  const Family& facts = cudaFacts();
  ReleaseSet having;
  for (const Row& row : facts.rows("compiler", "option")) {
    if (llvm::is_contained(llvm::split(row.fields[1], ' '), option)) having |= row.releases;
  }
  return release > facts.releases().back() || having.intersects(facts.around(release, releasesWithFact("option")));
}

std::optional<Version> addedBeforeFacts(StringRef name) {
  static const auto kAdditions = [] {
    std::vector<std::pair<std::string, Version>> additions;
    for (const toml::table* entry : tablesOf(olderReleases(), "added")) {
      for (const std::string& pattern : textsOf(*entry, "names"))
        additions.emplace_back(pattern, versionOf(*entry, "in"));
    }
    return additions;
  }();
  for (const auto& [text, release] : kAdditions) {
    StringRef pattern = text;
    if (pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern) return release;
  }
  // The driver has a typedef for each form of a function, with the release in its name. If a macro renames a function,
  // an earlier form of it existed too.
  const auto& declarations = cudaFacts().declarations(name);
  if (!name.starts_with("cu") || !llvm::all_of(declarations, std::mem_fn(&Declaration::isFunction)))
    return std::nullopt;
  const std::string prefix = fmt("PFN_{0}_v", name);
  int first = INT_MAX;
  for (const Row& row : cudaFacts().rowsStartingWith("names", prefix)) {
    if (int number = 0; !row.fields[0].drop_front(prefix.size()).getAsInteger(10, number))
      first = std::min(first, number);
  }
  return first > 9000 && first < 11'080 ? std::optional(Version{first / 1000, first % 1000 / 10}) : std::nullopt;
}

std::string describeVersions(std::vector<Version> versions, ArrayRef<Version> known) {
  llvm::sort(versions);
  versions.erase(llvm::unique(versions), versions.end());
  const auto follows = [&](Version earlier, Version later) {
    return llvm::none_of(known, [&](Version between) { return earlier < between && between < later; });
  };
  Strings ranges;
  for (size_t first = 0, last = 0; first < versions.size(); first = ++last) {
    while (last + 1 < versions.size() && follows(versions[last], versions[last + 1])) ++last;
    if (first == last) {
      ranges.push_back(versions[first].str());
    } else if (!known.empty() && versions[last] == known.back()) {
      ranges.push_back(versions[first].str() + "+");
    } else {
      ranges.push_back(fmt("{0} to {1}", versions[first].str(), versions[last].str()));
    }
  }
  return llvm::join(ranges, ", ");
}

std::string describeReleases(ReleaseSet releases) {
  return describeVersions(cudaFacts().versionsOf(releases), knownReleases());
}

}  // namespace cuvet
