#pragma once

#include "project/transaction.h"
#include "source/offset_map.h"

namespace cuvet {

/// The project before and after an attempt, and which change each edit belongs to.
class EditedText {
 public:
  /// Identifies one place before and after the edits. It is the offset in the new text or, inside an edit, the offset
  /// of that edit.
  using Anchor = std::pair<std::string, unsigned>;

  EditedText(SourceFiles& before, Attempt& attempt, ArrayRef<Change> changes);

  SourceFiles& before() const { return before_; }
  SourceFiles& after() const { return after_; }
  const OffsetMap& mapOf(const std::string& file) const;
  Anchor anchorOfOld(const Location& place) const;
  Anchor anchorOfNew(const Location& place) const;
  /// The edit that wrote this place of the new text, if one did.
  const Edit* editAt(const Location& place) const;
  const std::vector<size_t>& changesWith(const Edit& edit) const { return changesByEdit_.at(edit); }
  /// The changes that edit a range of the old text, and those that edit any of some files.
  std::vector<size_t> changesBetween(const std::string& file, unsigned begin, unsigned end) const;
  std::vector<size_t> changesIn(ArrayRef<const SourceFile*> files) const;

 private:
  SourceFiles& before_;
  SourceFiles& after_;
  std::map<std::string, OffsetMap> maps_;
  std::map<Edit, std::vector<size_t>> changesByEdit_;
};

}  // namespace cuvet
