#include "facts/hip.h"

#include <re2/re2.h>

#include "facts/embedded_toml.h"

namespace cuvet {

namespace {

std::string listed(const char* table, StringRef cuda) {
  static const toml::table kNames = embeddedToml("knowledge/hip-names.toml");
  return textOf(*kNames[table].as_table(), cuda);
}

bool hasTrait(StringRef name, StringRef trait) {
  const std::vector<Row> rows = hipFacts().rows("identifiers", name);
  return !rows.empty() && rows.front().fields[1].contains(trait);
}

ReleaseSet speakersFor(std::optional<Version> release) {
  return release ? hipFacts().around(*release) : hipFacts().all();
}

ReleaseSet releasesIn(StringRef table, StringRef key) {
  ReleaseSet releases;
  for (const Row& row : hipFacts().rows(table, key)) releases |= row.releases;
  return releases;
}

/// The row of the newest release that speaks for this one and has any.
std::optional<Row> rowFor(StringRef table, StringRef key, std::optional<Version> release) {
  const std::vector<Row> rows = hipFacts().rows(table, key);
  const std::vector<Version> speakers = hipFacts().versionsOf(speakersFor(release));
  for (const Version speaker : llvm::reverse(speakers)) {
    for (const Row& row : rows) {
      if (row.releases.intersects(hipFacts().exactly(speaker))) return row;
    }
  }
  return std::nullopt;
}

}  // namespace

ReleaseSet hipReleasesWith(StringRef name) { return releasesIn("identifiers", name); }

bool isSureOnHip(ReleaseSet releases, Version release) { return speakersFor(release).isSubsetOf(releases); }

std::string describeRocm(ReleaseSet releases) {
  Strings names;
  for (const Version release : hipFacts().versionsOf(releases)) names.push_back(release.str());
  return "ROCm " + joinProse(names);
}

StringRef withoutLayoutMark(StringRef name) {
  name.consume_back("R0600");
  return name;
}

bool hipDeclaresType(StringRef name) { return hasTrait(name, "type"); }

bool hipDeclaresOnlyAsMember(StringRef name) { return hasTrait(name, "member"); }

std::string hipGuardFor(StringRef cuda) { return listed("guards", cuda); }

std::optional<StringRef> hipNameFor(StringRef cuda, std::optional<Version> release) {
  const auto row = rowFor("counterparts", cuda, release);
  return row ? std::optional(row->fields[1]) : std::nullopt;
}

ReleaseSet hipReleasesWithNameFor(StringRef cuda) { return releasesIn("counterparts", cuda); }

bool knowsHipMembersOf(StringRef type) {
  return !hipFacts().rowsStartingWith("counterparts", type.str() + "::").empty();
}

std::optional<HipCall> hipCallFor(StringRef cuda, Version release) {
  const auto row = rowFor("calls", cuda, release);
  if (!row) return std::nullopt;
  const std::vector<StringRef>& fields = row->fields;
  HipCall call{std::stoul(fields[1].str()), std::stoul(fields[2].str())};
  for (const StringRef cast : splitOn(fields[3], ','))
    call.casts.emplace_back(std::stoul(cast.str()), cast.split('=').second);
  return call;
}

std::optional<std::string> hipHeaderFor(StringRef cuda, std::optional<Version> release) {
  const auto isShipped = [&](StringRef header) {
    return hipFacts().releasesWithHeader(header).intersects(speakersFor(release));
  };
  std::string header = listed("headers", cuda);
  if (cuda.starts_with("cub/")) {
    header = fmt("hip{0}.hpp", cuda.rsplit('.').first);
    if (!isShipped(header)) header = "hipcub/hipcub.hpp";
  } else if (cuda.starts_with("thrust/")) {
    header = cuda.consume_front("thrust/system/cuda/") ? "thrust/system/hip/" + cuda.str() : cuda.str();
    // rocThrust is a fork, so its inner headers are likely to be there too.
    if (StringRef(header).contains("detail")) return header;
  }
  return isShipped(header) ? std::optional(header) : std::nullopt;
}

bool isWarpExchange(StringRef name) {
  return startsWithAny(name, {"__shfl", "__ballot", "__any", "__all", "__match", "__reduce_"});
}

bool takesLaneMask(StringRef name) { return isWarpExchange(name) && name.ends_with("_sync"); }

bool hipHasLaneMasks(Version hip, bool optsIn) { return hip >= (optsIn ? Version{6, 2} : Version{7, 0}); }

int warpSizeOn(StringRef gfx) { return gfx.starts_with("gfx1") ? 32 : 64; }

Version clangOfRocm(Version release) {
  static const toml::table kCompilers = embeddedToml("knowledge/compilers.toml");
  Version clang;
  for (const toml::table* row : tablesOf(kCompilers, "rocm_clang")) {
    if (Version::parse(textOf(*row, "from_rocm")) <= release) clang = {(*row)["clang"].value_or(0), 0, 0, 1};
  }
  return clang;
}

Strings hipPlatformFlags(Version release) {
  if (release.major < 6) return {"-D__HIP_PLATFORM_AMD__", "-D__HIP_PLATFORM_HCC__"};
  return {"-D__HIP_PLATFORM_AMD__"};
}

bool isVectorType(StringRef name) {
  static const RE2 kVector("(u?(char|short|int|long|longlong)|float|double)[1-4]");
  return RE2::FullMatch({name.data(), name.size()}, kVector);
}

bool looksLikePtx(StringRef assembly) {
  return firstMatch(assembly, R"((\b[a-z]\w*(?:\.[a-z][\w:]*)+|%%[a-z]|\b(?:trap|exit)\s*;))").has_value();
}

bool namesWarpSize(StringRef name) {
  return name.contains_insensitive("warp") &&
         (name.ends_with_insensitive("size") || name.ends_with_insensitive("warp"));
}

}  // namespace cuvet
