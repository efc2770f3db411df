#pragma once

#include "model/finding.h"

namespace cuvet {

/// Where the places of one file are after some edits.
class OffsetMap {
 public:
  struct Shifted {
    Edit edit;
    /// Where its text starts afterwards.
    unsigned offset = 0;
    unsigned end() const { return offset + edit.text.size(); }
  };

  OffsetMap() = default;
  /// `edits` are sorted and do not overlap.
  explicit OffsetMap(ArrayRef<Edit> edits);

  /// The new offset, before or after the text that was inserted exactly there. Nothing inside what was replaced.
  std::optional<unsigned> beforeInsertions(unsigned offset) const { return map(offset, false); }
  std::optional<unsigned> afterInsertions(unsigned offset) const { return map(offset, true); }
  /// The old offset of the byte at this new one. What an edit wrote counts from where that edit began.
  unsigned original(unsigned offset) const;
  /// The edit that replaced the byte at this old offset, and the one that wrote the byte at this new offset.
  const Shifted* replacing(unsigned offset) const;
  const Shifted* writing(unsigned offset) const;
  /// The edits that lie within, or touch, this range of the old text.
  ArrayRef<Shifted> touching(unsigned begin, unsigned end) const;

 private:
  std::optional<unsigned> map(unsigned offset, bool countsInsertions) const;

  std::vector<Shifted> edits_;
};

}  // namespace cuvet
