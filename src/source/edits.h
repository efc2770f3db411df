#pragma once

#include <map>
#include <set>

#include <clang/Tooling/Core/Replacement.h>

#include "model/finding.h"

namespace cuvet {

/// Edits to many files that do not overlap. Insertions at one place are all made, in the order of their texts.
class EditSet {
 public:
  /// Takes all of `edits` or, if one overlaps a different edit, none. Equal edits count once.
  bool add(ArrayRef<Edit> edits);
  bool empty() const { return byFile_.empty(); }
  bool touches(const std::string& file) const { return byFile_.contains(file); }
  Strings files() const;
  /// Sorted.
  std::vector<Edit> editsIn(const std::string& file) const;
  clang::tooling::Replacements replacementsIn(const std::string& file) const;

 private:
  std::map<std::string, std::set<Edit>> byFile_;
};

/// `edits` are sorted and lie within `text`, whose first byte is at offset `base`.
template <class Edits>
std::string applyEdits(StringRef text, const Edits& edits, unsigned base = 0) {
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    result += text.slice(copied, edit.offset - base).str() + edit.text;
    copied = edit.offset - base + edit.length;
  }
  return result + text.substr(copied).str();
}

}  // namespace cuvet
