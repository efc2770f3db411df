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

}  // namespace

bool hipDeclares(StringRef name) { return !hipFacts().rows("identifiers", name).empty(); }

bool hipDeclaresType(StringRef name) { return hasTrait(name, "type"); }

bool hipDeclaresOnlyAsMember(StringRef name) { return hasTrait(name, "member"); }

std::string hipGuardFor(StringRef cuda) { return listed("guards", cuda); }

std::optional<StringRef> hipNameFor(StringRef cuda) {
  const std::vector<Row> rows = hipFacts().rows("counterparts", cuda);
  return rows.empty() ? std::nullopt : std::optional(rows.front().fields[1]);
}

bool knowsHipMembersOf(StringRef type) {
  return !hipFacts().rowsStartingWith("counterparts", type.str() + "::").empty();
}

std::optional<HipCall> hipCallFor(StringRef cuda) {
  const std::vector<Row> rows = hipFacts().rows("calls", cuda);
  if (rows.empty()) return std::nullopt;
  const std::vector<StringRef>& fields = rows.front().fields;
  HipCall call{std::stoul(fields[1].str()), std::stoul(fields[2].str())};
  for (const StringRef cast : splitOn(fields[3], ','))
    call.casts.emplace_back(std::stoul(cast.str()), cast.split('=').second);
  return call;
}

std::optional<std::string> hipHeaderFor(StringRef cuda) {
  std::string header = listed("headers", cuda);
  if (cuda.starts_with("cub/")) {
    header = fmt("hip{0}.hpp", cuda.rsplit('.').first);
    if (!hipFacts().isPublicHeader(header)) header = "hipcub/hipcub.hpp";
  } else if (cuda.starts_with("thrust/")) {
    header = cuda.consume_front("thrust/system/cuda/") ? "thrust/system/hip/" + cuda.str() : cuda.str();
    // rocThrust is a fork, so its inner headers are likely to be there too.
    if (StringRef(header).contains("detail")) return header;
  }
  return hipFacts().isPublicHeader(header) ? std::optional(header) : std::nullopt;
}

bool isWarpExchange(StringRef name) { return startsWithAny(name, {"__shfl", "__ballot", "__any", "__all", "__match"}); }

bool takesLaneMask(StringRef name) { return isWarpExchange(name) && name.ends_with("_sync"); }

bool hasFormWithoutMask(StringRef name) { return takesLaneMask(name) && !name.starts_with("__match"); }

bool hipHasLaneMasks(Version hip, bool optsIn) { return hip >= (optsIn ? Version{6, 2} : Version{7, 0}); }

int warpSizeOn(StringRef gfx) { return gfx.starts_with("gfx1") ? 32 : 64; }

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
