#include "source/edits.h"

namespace cuvet {
namespace {

bool overlap(const Edit& a, const Edit& b) {
  return a.file == b.file && a != b && a.offset < b.offset + b.length && b.offset < a.offset + a.length;
}

/// The edits of a set do not overlap, so only the neighbours of a new one can overlap it.
bool overlapsAny(const Edit& edit, const std::set<Edit>& others) {
  const auto next = others.lower_bound(edit);
  if (next != others.end() && overlap(edit, *next)) return true;
  return next != others.begin() && overlap(edit, *std::prev(next));
}

}  // namespace

bool EditSet::add(ArrayRef<Edit> edits) {
  std::set<Edit> fresh;
  for (const Edit& edit : edits) {
    const auto known = byFile_.find(edit.file);
    if (overlapsAny(edit, fresh) || (known != byFile_.end() && overlapsAny(edit, known->second))) return false;
    fresh.insert(edit);
  }
  for (const Edit& edit : edits) byFile_[edit.file].insert(edit);
  return true;
}

Strings EditSet::files() const {
  const auto paths = llvm::make_first_range(byFile_);
  return {paths.begin(), paths.end()};
}

std::vector<Edit> EditSet::editsIn(const std::string& file) const {
  const auto found = byFile_.find(file);
  if (found == byFile_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

clang::tooling::Replacements EditSet::replacementsIn(const std::string& file) const {
  // Clang refuses two insertions at one place, so the edits that start together become one.
  std::vector<Edit> joined;
  for (Edit& edit : editsIn(file)) {
    if (joined.empty() || joined.back().offset != edit.offset) {
      joined.push_back(std::move(edit));
      continue;
    }
    joined.back().length = edit.length;
    joined.back().text += edit.text;
  }
  clang::tooling::Replacements replacements;
  for (const Edit& edit : joined) llvm::cantFail(replacements.add({file, edit.offset, edit.length, edit.text}));
  return replacements;
}

}  // namespace cuvet
