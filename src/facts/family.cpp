#include "facts/family.h"

#include <array>

#include <llvm/Support/Path.h>

#include "support/embedded.h"

namespace cuvet {
namespace {

/// The part of a sorted table from its first line that is not less than `prefix`.
StringRef seek(StringRef table, StringRef prefix) {
  size_t low = 0;
  size_t high = table.size();
  while (low < high) {
    const size_t start = table.rfind('\n', (low + high) / 2) + 1;
    const size_t end = table.find('\n', start);
    if (table.slice(start, end) < prefix) {
      low = end + 1;
    } else {
      high = start;
    }
  }
  return table.substr(low);
}

ReleaseSet setOf(Version release, ArrayRef<Version> releases) {
  const auto* found = llvm::find_if(releases, [&](Version known) { return known.covers(release); });
  return found == releases.end() ? ReleaseSet() : ReleaseSet::of(found - releases.begin());
}

Declaration declarationFrom(const Row& row) {
  Declaration declaration{row.fields[0], row.fields[1], row.fields[2], splitOn(row.fields[4], ' '), row.releases};
  for (StringRef trait : splitOn(row.fields[3], ' ')) {
    declaration.host |= trait == "host";
    declaration.device |= trait == "device";
    declaration.deprecated |= trait == "deprecated";
    declaration.defined |= trait == "defined";
    declaration.closed |= trait == "closed";
    declaration.optIn |= trait == "opt-in";
    declaration.devicePassOnly |= trait == "device-pass";
    if (trait.consume_front("sm>=")) trait.getAsInteger(10, declaration.minArch);
    if (trait.consume_front("sm<")) trait.getAsInteger(10, declaration.endArch);
    if (trait.consume_front("unless=")) declaration.unless.push_back(trait);
  }
  return declaration;
}

}  // namespace

Family::Family(std::string folder)
    : folder_(std::move(folder)), releases_(parseReleases(embeddedFile(folder_ + "/releases.tsv"))) {}

std::vector<Version> Family::parseReleases(StringRef lines) {
  std::vector<Version> releases;
  for (const StringRef line : splitOn(lines, '\n')) releases.push_back(Version::parse(line).value_or(Version()));
  return releases;
}

ReleaseSet Family::exactly(Version release) const { return setOf(release, releases_); }

ReleaseSet Family::around(Version release, ReleaseSet known) const {
  if (exactly(release).intersects(known)) return exactly(release);
  const ReleaseSet older = ReleaseSet::below(llvm::lower_bound(releases_, release) - releases_.begin());
  return (known & older).newest() | (known - older).oldest();
}

std::vector<Version> Family::versionsOf(ReleaseSet set) const {
  std::vector<Version> versions;
  for (const auto [index, release] : llvm::enumerate(releases_)) {
    if (set.contains(index)) versions.push_back(release);
  }
  return versions;
}

ReleaseSet Family::parse(StringRef text, ArrayRef<Version> releases) {
  const ReleaseSet every = ReleaseSet::below(releases.size());
  if (text == "*") return every;
  ReleaseSet set;
  for (StringRef range : splitOn(text, ',')) {
    const bool open = range.consume_back("+");
    const auto [low, high] = range.split('-');
    const ReleaseSet first = setOf(Version::parse(low).value_or(Version()), releases);
    const ReleaseSet last = high.empty() ? first : setOf(Version::parse(high).value_or(Version()), releases);
    set |= open ? every.from(first) : every.from(first) - every.after(last);
  }
  return set;
}

std::string Family::spell(ReleaseSet set, ArrayRef<Version> releases) {
  if (set.size() == releases.size()) return "*";
  Strings ranges;
  for (size_t first = 0; first < releases.size(); ++first) {
    if (!set.contains(first)) continue;
    size_t end = first;
    while (set.contains(end)) ++end;
    std::string range = releases[first].str();
    if (end == releases.size()) {
      range += "+";
    } else if (end > first + 1) {
      range += "-" + releases[end - 1].str();
    }
    ranges.push_back(range);
    first = end;
  }
  return llvm::join(ranges, ",");
}

std::vector<Row> Family::rows(StringRef table, StringRef key) const {
  return rowsStartingWith(table, key.str() + "\t");
}

std::vector<Row> Family::rowsStartingWith(StringRef table, StringRef prefix) const {
  std::vector<Row> found;
  StringRef rest = seek(embeddedFile(folder_ + "/" + table.str() + ".tsv"), prefix);
  while (!rest.empty() && rest.starts_with(prefix)) {
    StringRef line;
    std::tie(line, rest) = rest.split('\n');
    llvm::SmallVector<StringRef, 6> fields;
    line.split(fields, '\t');
    found.push_back({{fields.begin(), fields.end() - 1}, parse(fields.back(), releases_)});
  }
  return found;
}

const std::vector<Declaration>& Family::declarations(StringRef name) const {
  const auto [entry, isNew] = declarations_.try_emplace(name);
  if (isNew) llvm::transform(rows("names", name), std::back_inserter(entry->second), declarationFrom);
  return entry->second;
}

ReleaseSet Family::releasesWith(StringRef name) const {
  ReleaseSet set;
  for (const Declaration& declaration : declarations(name)) set |= declaration.releases;
  return set;
}

Strings Family::allNames() const {
  Strings names;
  for (const StringRef line : splitOn(embeddedFile(folder_ + "/names.tsv"), '\n')) {
    const StringRef name = line.split('\t').first;
    if (names.empty() || names.back() != name) names.push_back(name.str());
  }
  return names;
}

ReleaseSet Family::releasesWithHeader(StringRef header) const {
  ReleaseSet set;
  for (const Row& row : rows("headers", header)) set |= row.releases;
  return set;
}

bool Family::isPublicHeader(StringRef header) const {
  return llvm::any_of(rows("headers", header), [](const Row& row) { return row.fields[1] == "public"; });
}

const std::vector<Family::Edge>& Family::includesOf(StringRef file) const {
  const auto [entry, isNew] = edges_.try_emplace(file);
  if (!isNew) return entry->second;
  for (const Row& row : rows("includes", file)) {
    for (StringRef included : splitOn(row.fields[1], ' ')) {
      const bool optIn = included.consume_front("?");
      entry->second.push_back({included, row.releases, optIn});
    }
  }
  return entry->second;
}

const llvm::StringMap<ReleaseSet>& Family::reach(StringRef header, bool optIn) const {
  const auto [entry, isNew] = reach_.try_emplace((optIn ? "?" : "") + header.str());
  llvm::StringMap<ReleaseSet>& reached = entry->second;
  if (!isNew) return reached;
  reached[header] = releasesWithHeader(header);
  std::vector<StringRef> pending = {header};
  for (size_t next = 0; next < pending.size(); ++next) {
    const ReleaseSet here = reached[pending[next]];
    for (const Edge& edge : includesOf(pending[next])) {
      const ReleaseSet through = optIn || !edge.optIn ? here & edge.releases : ReleaseSet();
      if (through.isSubsetOf(reached.lookup(edge.file))) continue;
      reached[edge.file] |= through;
      pending.push_back(edge.file);
    }
  }
  return reached;
}

const std::vector<std::pair<std::string, ReleaseSet>>& Family::outsideHeaders(StringRef header, bool optIn) const {
  const auto [entry, isNew] = outside_.try_emplace((optIn ? "?" : "") + header.str());
  if (!isNew) return entry->second;
  for (const auto& [file, releases] : reach(header, optIn)) {
    if (file.starts_with("<")) entry->second.emplace_back(file.drop_front().drop_back(), releases);
  }
  return entry->second;
}

std::optional<std::string> Family::supplier(ArrayRef<Declaration> declarations, ReleaseSet wanted) const {
  // The best header works on the most releases, declares the name itself or bears its name, and brings in least.
  std::optional<std::string> best;
  std::tuple<size_t, bool, bool, bool, ptrdiff_t> bestRank;
  Strings candidates;
  for (const Declaration& declaration : declarations) {
    for (const StringRef file : declaration.files) {
      if (isPublicHeader(file)) appendUnique(candidates, file.str());
    }
  }
  const auto consider = [&](StringRef header) {
    const auto& reached = reach(header, /*optIn=*/true);
    ReleaseSet supplied;
    bool direct = false;
    for (const Declaration& declaration : declarations) {
      for (const StringRef file : declaration.files) supplied |= reached.lookup(file) & declaration.releases;
      direct |= llvm::any_of(declaration.files, [&](StringRef file) {
        return file == header || file.contains(("/__" + llvm::sys::path::stem(header) + "/").str());
      });
    }
    const bool namesake = declarations.front().name.ends_with(("::" + llvm::sys::path::stem(header)).str());
    const std::tuple rank((supplied & wanted).size(), namesake, direct, !header.ends_with(".h"),
                          -static_cast<ptrdiff_t>(reached.size()));
    if (std::get<0>(rank) > 0 && (!best || rank > bestRank)) {
      best = header.str();
      bestRank = rank;
    }
  };
  llvm::for_each(candidates, consider);
  ReleaseSet possible;
  for (const Declaration& declaration : declarations)
    possible |= declaration.files.empty() ? ReleaseSet() : declaration.releases & wanted;
  if (std::get<0>(bestRank) == possible.size()) return best;
  // The name lives in an internal file, so look at the public headers of its own library.
  const StringRef name = declarations.front().name;
  std::string folder = name.contains("::") ? llvm::join(llvm::split(name.rsplit("::").first, "::"), "/") : "";
  if (!startsWithAny(folder, {"thrust", "cub", "cuda/std"}))
    folder = StringRef(folder).starts_with("cuda") ? "cuda/" : "";
  if (StringRef(folder).starts_with("cuda/std")) folder = "cuda/std/";
  if (startsWithAny(folder, {"thrust", "cub"})) folder = StringRef(folder).split('/').first.str();
  for (const Row& row : rowsStartingWith("headers", folder)) {
    if (row.fields[1] == "public" && (!folder.empty() || !startsWithAny(row.fields[0], {"thrust/", "cub/", "cuda/"})))
      consider(row.fields[0]);
  }
  return best;
}

const Family& cudaFacts() {
  static const Family kFamily("data/cuda");
  return kFamily;
}

const Family& libstdcxxFacts() {
  static const Family kFamily("data/libstdc++");
  return kFamily;
}

const Family& mingwFacts() {
  static const Family kFamily("data/mingw");
  return kFamily;
}

const Family& msvcLibraryFacts() {
  static const Family kFamily("data/msvc-stl");
  return kFamily;
}

const Family& hipFacts() {
  static const Family kFamily("data/hip");
  return kFamily;
}

const Family& clangFacts() {
  static const Family kFamily("data/clang");
  return kFamily;
}

bool isPosixOnlyHeader(StringRef name) {
  return name.ends_with(".h") && libstdcxxFacts().isPublicHeader(name) && !mingwFacts().isPublicHeader(name);
}

ArrayRef<StringRef> optInMacros() {
  static constexpr std::array<StringRef, 4> kMacros = {"_CG_ABI_EXPERIMENTAL",
                                                       "LIBCUDACXX_ENABLE_EXPERIMENTAL_MEMORY_RESOURCE",
                                                       "CUDA_ENABLE_DEPRECATED", "CUDA_FORCE_CDP1_IF_SUPPORTED"};
  return kMacros;
}

}  // namespace cuvet
