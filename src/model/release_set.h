#pragma once

#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace cuvet {

/// Positions in one family's list of releases, oldest first.
class ReleaseSet {
 public:
  ReleaseSet() = default;
  static ReleaseSet of(size_t position) { return ReleaseSet(uint64_t{1} << position); }
  static ReleaseSet below(size_t count) { return ReleaseSet((uint64_t{1} << count) - 1); }

  bool empty() const { return bits_ == 0; }
  size_t size() const { return std::popcount(bits_); }
  bool contains(size_t position) const { return intersects(of(position)); }
  bool intersects(ReleaseSet other) const { return (bits_ & other.bits_) != 0; }
  bool isSubsetOf(ReleaseSet other) const { return (bits_ & ~other.bits_) == 0; }

  /// These two give a set of one release, which compares by age, or an empty one.
  ReleaseSet oldest() const { return ReleaseSet(bits_ & -bits_); }
  ReleaseSet newest() const { return ReleaseSet(std::bit_floor(bits_)); }
  /// The members that are older than all of `other`.
  ReleaseSet before(ReleaseSet other) const { return ReleaseSet(bits_ & (other.oldest().bits_ - 1)); }
  /// The members that are newer than all of `other`.
  ReleaseSet after(ReleaseSet other) const { return *this - below(std::bit_width(other.bits_)); }
  /// The members from the oldest of `other` on.
  ReleaseSet from(ReleaseSet other) const { return *this - before(other); }

  friend ReleaseSet operator|(ReleaseSet a, ReleaseSet b) { return ReleaseSet(a.bits_ | b.bits_); }
  friend ReleaseSet operator&(ReleaseSet a, ReleaseSet b) { return ReleaseSet(a.bits_ & b.bits_); }
  friend ReleaseSet operator-(ReleaseSet a, ReleaseSet b) { return ReleaseSet(a.bits_ & ~b.bits_); }
  ReleaseSet& operator|=(ReleaseSet other) { return *this = *this | other; }
  ReleaseSet& operator&=(ReleaseSet other) { return *this = *this & other; }
  ReleaseSet& operator-=(ReleaseSet other) { return *this = *this - other; }
  auto operator<=>(const ReleaseSet&) const = default;

 private:
  explicit ReleaseSet(uint64_t bits) : bits_(bits) {}
  uint64_t bits_ = 0;
};

}  // namespace cuvet
