#include "source/offset_map.h"

namespace cuvet {

OffsetMap::OffsetMap(ArrayRef<Edit> edits) {
  unsigned oldEnd = 0;
  unsigned newEnd = 0;
  for (const Edit& edit : edits) {
    edits_.push_back({edit, newEnd + (edit.offset - oldEnd)});
    oldEnd = edit.offset + edit.length;
    newEnd = edits_.back().end();
  }
}

std::optional<unsigned> OffsetMap::map(unsigned offset, bool countsInsertions) const {
  const auto next = llvm::partition_point(edits_, [&](const Shifted& one) {
    return one.edit.offset < offset || (countsInsertions && one.edit.offset == offset && one.edit.length == 0);
  });
  if (next == edits_.begin()) return offset;
  const Shifted& last = *std::prev(next);
  const unsigned oldEnd = last.edit.offset + last.edit.length;
  if (offset < oldEnd) return std::nullopt;
  return last.end() + (offset - oldEnd);
}

unsigned OffsetMap::original(unsigned offset) const {
  const auto next = llvm::partition_point(edits_, [&](const Shifted& one) { return one.end() <= offset; });
  if (next == edits_.begin()) return offset;
  const Shifted& last = *std::prev(next);
  return last.edit.offset + last.edit.length + (offset - last.end());
}

const OffsetMap::Shifted* OffsetMap::replacing(unsigned offset) const {
  const auto found =
      llvm::partition_point(edits_, [&](const Shifted& one) { return one.edit.offset + one.edit.length <= offset; });
  return found != edits_.end() && found->edit.offset <= offset ? &*found : nullptr;
}

const OffsetMap::Shifted* OffsetMap::writing(unsigned offset) const {
  const auto found = llvm::partition_point(edits_, [&](const Shifted& one) { return one.end() <= offset; });
  return found != edits_.end() && found->offset <= offset ? &*found : nullptr;
}

ArrayRef<OffsetMap::Shifted> OffsetMap::touching(unsigned begin, unsigned end) const {
  const auto first =
      llvm::partition_point(edits_, [&](const Shifted& one) { return one.edit.offset + one.edit.length < begin; });
  const auto last = llvm::partition_point(edits_, [&](const Shifted& one) { return one.edit.offset <= end; });
  return ArrayRef(edits_).slice(first - edits_.begin(), last - first);
}

}  // namespace cuvet
