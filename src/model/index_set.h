#pragma once

#include <llvm/ADT/BitVector.h>

namespace cuvet {

/// Positions in a list of `Element`s, with value semantics. Sets over different lists do not mix.
template <class Element>
class IndexSet {
 public:
  IndexSet() = default;
  static IndexSet below(size_t count) { return IndexSet(llvm::BitVector(count, true)); }
  static IndexSet of(size_t index) {
    IndexSet set;
    set.insert(index);
    return set;
  }

  void insert(size_t index) {
    if (index >= bits_.size()) bits_.resize(index + 1);
    bits_.set(index);
  }
  bool contains(size_t index) const { return index < bits_.size() && bits_.test(index); }
  bool empty() const { return bits_.none(); }
  size_t size() const { return bits_.count(); }
  size_t first() const { return bits_.find_first(); }
  bool intersects(const IndexSet& other) const { return bits_.anyCommon(other.bits_); }
  bool isSubsetOf(const IndexSet& other) const { return !bits_.test(other.bits_); }
  auto begin() const { return bits_.set_bits_begin(); }
  auto end() const { return bits_.set_bits_end(); }

  IndexSet& operator|=(const IndexSet& other) {
    bits_ |= other.bits_;
    return *this;
  }
  IndexSet& operator&=(const IndexSet& other) {
    bits_ &= other.bits_;
    return *this;
  }
  IndexSet& operator-=(const IndexSet& other) {
    bits_.reset(other.bits_);
    return *this;
  }
  friend IndexSet operator|(IndexSet a, const IndexSet& b) { return std::move(a |= b); }
  friend IndexSet operator&(IndexSet a, const IndexSet& b) { return std::move(a &= b); }
  friend IndexSet operator-(IndexSet a, const IndexSet& b) { return std::move(a -= b); }
  friend bool operator==(const IndexSet& a, const IndexSet& b) { return a.isSubsetOf(b) && b.isSubsetOf(a); }

 private:
  explicit IndexSet(llvm::BitVector bits) : bits_(std::move(bits)) {}
  llvm::BitVector bits_;
};

struct Target;
/// Positions in the run's list of targets.
using TargetSet = IndexSet<Target>;

}  // namespace cuvet
