#include "model/version.h"

#include <array>

namespace cuvet {

std::optional<Version> Version::parse(StringRef text) {
  llvm::SmallVector<StringRef, 3> pieces;
  text.split(pieces, '.');
  std::array<uint16_t, 3> numbers{};
  if (pieces.size() > numbers.size()) return std::nullopt;
  for (auto [piece, number] : llvm::zip(pieces, numbers)) {
    if (piece.getAsInteger(10, number)) return std::nullopt;
  }
  return Version{numbers[0], numbers[1], numbers[2], static_cast<int>(pieces.size())};
}

std::string Version::str() const {
  std::string text = std::to_string(major);
  if (parts > 1) text += fmt(".{0}", minor);
  if (parts > 2) text += fmt(".{0}", patch);
  return text;
}

bool Version::covers(Version other) const {
  return major == other.major && (parts < 2 || minor == other.minor) && (parts < 3 || patch == other.patch);
}

std::optional<VersionRange> VersionRange::parse(StringRef text) {
  const auto [low, high] = text.split("..");
  VersionRange range{Version::parse(low), Version::parse(high), text.contains("..")};
  if ((!low.empty() && !range.first) || (!high.empty() && !range.last) || text.empty()) return std::nullopt;
  if (!range.isRange) range.last = range.first;
  return range;
}

bool VersionRange::contains(Version version) const {
  return (!first || version >= *first) && (!last || version <= *last || last->covers(version));
}

std::optional<Arch> Arch::parse(StringRef text) {
  if (startsWithAny(text, {"sm_", "compute_", "lto_"})) text = text.split('_').second;
  Arch arch;
  if (text.ends_with("a") || text.ends_with("f")) {
    arch.suffix = text.back();
    text = text.drop_back();
  }
  const auto version = Version::parse(text);
  if (!version || version->parts > 2) return std::nullopt;
  arch.number = version->parts == 2 ? (version->major * 10) + version->minor : version->major;
  return arch.number >= 10 && arch.number < 1000 ? std::optional(arch) : std::nullopt;
}

std::string Arch::str() const { return std::to_string(number) + (suffix != 0 ? std::string(1, suffix) : ""); }

}  // namespace cuvet
