#include "jobs/check/edited_text.h"

namespace cuvet {
namespace {

unsigned offsetOf(const Location& place, SourceFiles& files) {
  return llvm::cantFail(files.get(place.file)).lineStart(place.line) + place.column - 1;
}

}  // namespace

EditedText::EditedText(SourceFiles& before, Attempt& attempt, ArrayRef<Change> changes)
    : before_(before), after_(attempt.files) {
  for (const std::string& file : attempt.edits.files()) maps_.try_emplace(file, attempt.edits.editsIn(file));
  for (const size_t change : attempt.changes) {
    for (const Edit& edit : changes[change]) changesByEdit_[edit].push_back(change);
  }
}

const OffsetMap& EditedText::mapOf(const std::string& file) const {
  static const OffsetMap kUnchanged;
  const auto found = maps_.find(file);
  return found == maps_.end() ? kUnchanged : found->second;
}

EditedText::Anchor EditedText::anchorOfOld(const Location& place) const {
  if (place.line == 0) return {place.file, 0};
  const unsigned offset = offsetOf(place, before_);
  const OffsetMap& map = mapOf(place.file);
  const OffsetMap::Shifted* edit = map.replacing(offset);
  return {place.file, edit != nullptr ? edit->offset : *map.afterInsertions(offset)};
}

EditedText::Anchor EditedText::anchorOfNew(const Location& place) const {
  if (place.line == 0) return {place.file, 0};
  const unsigned offset = offsetOf(place, after_);
  const OffsetMap::Shifted* edit = mapOf(place.file).writing(offset);
  return {place.file, edit != nullptr ? edit->offset : offset};
}

const Edit* EditedText::editAt(const Location& place) const {
  const OffsetMap::Shifted* shifted = place.line == 0 ? nullptr : mapOf(place.file).writing(offsetOf(place, after_));
  return shifted != nullptr ? &shifted->edit : nullptr;
}

std::vector<size_t> EditedText::changesBetween(const std::string& file, unsigned begin, unsigned end) const {
  std::set<size_t> changes;
  for (const OffsetMap::Shifted& shifted : mapOf(file).touching(begin, end)) {
    const std::vector<size_t>& owners = changesWith(shifted.edit);
    changes.insert(owners.begin(), owners.end());
  }
  return {changes.begin(), changes.end()};
}

std::vector<size_t> EditedText::changesIn(ArrayRef<const SourceFile*> files) const {
  std::set<size_t> changes;
  for (const SourceFile* file : files) {
    for (const size_t change : changesBetween(file->path, 0, UINT_MAX)) changes.insert(change);
  }
  return {changes.begin(), changes.end()};
}

}  // namespace cuvet
