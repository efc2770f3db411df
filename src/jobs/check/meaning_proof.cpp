#include "jobs/check/meaning_proof.h"

#include "engine/error_book.h"

namespace cuvet {
namespace {

using Mark = Meaning::Mark;

bool shareAPass(const Meaning& a, const Meaning& b) {
  return llvm::any_of(a.passes, [&](uint64_t pass) { return llvm::binary_search(b.passes, pass); });
}

class Comparison {
 public:
  Comparison(const EditedText& text, const UnitResult& before, std::vector<Objection>& objections)
      : text_(text), before_(before), objections_(objections) {}

  void checkQuotedTokens(const Meaning& old) {
    for (const Mark& mark : old.marks) {
      if (mark.kind != Mark::Kind::Quoted) continue;
      const std::string& file = old.files[mark.file];
      for (const OffsetMap::Shifted& shifted : text_.mapOf(file).touching(mark.begin, mark.end - 1)) {
        const Edit& edit = shifted.edit;
        if (edit.offset + edit.length > mark.begin || edit.offset == mark.begin)
          blame(edit, fmt("a macro pastes {0}, or turns it into a string", quote(text_.before(), file, mark)));
      }
    }
  }

  void checkNewNames(const Meaning& fresh) {
    for (const Mark& mark : fresh.marks) {
      const std::string& file = fresh.files[mark.file];
      const auto* shifted = mark.kind == Mark::Kind::OwnName ? text_.mapOf(file).writing(mark.begin) : nullptr;
      if (shifted == nullptr) continue;
      const StringRef name = StringRef(source(text_.after(), file).text).slice(mark.begin, mark.end);
      const StringRef replaced =
          StringRef(source(text_.before(), file).text).substr(shifted->edit.offset, shifted->edit.length);
      // The helpers that fixes add have this prefix.
      if (!name.starts_with("compat_") && !replaced.contains(name))
        blame(shifted->edit, fmt("`{0}` would mean the project's own", name));
    }
  }

  void compare(const Meaning& old, const Meaning& fresh) {
    std::vector<uint32_t> newPositions;
    for (const std::string& file : old.files)
      newPositions.push_back(llvm::find(fresh.files, file) - fresh.files.begin());
    for (const Mark& mark : old.marks) {
      if (mark.kind != Mark::Kind::Expression && mark.kind != Mark::Kind::Name) continue;
      const std::string& file = old.files[mark.file];
      if (!hasChanged(mark, text_.mapOf(file), newPositions[mark.file], fresh.marks)) continue;
      const char* change = mark.kind == Mark::Kind::Name ? "would mean something else" : "would have another type";
      std::vector<size_t> suspects = text_.changesBetween(file, mark.begin, mark.end);
      if (suspects.empty() && std::exchange(blamesUnit_, true)) continue;
      if (suspects.empty()) suspects = text_.changesIn(before_.files);
      objections_.push_back(
          {unsafeBecause(fmt("{0} {1}", quote(text_.before(), file, mark), change)), std::move(suspects)});
    }
  }

 private:
  /// Whether the expression or name at this place means something else after the edits.
  static bool hasChanged(const Mark& mark, const OffsetMap& map, uint32_t file, ArrayRef<Mark> fresh) {
    if (mark.kind == Mark::Kind::Name && map.replacing(mark.begin) != nullptr) return false;
    // An expression takes in a qualifier that is put before it, and a name does not.
    bool isThere = false;
    for (const auto begin : {map.afterInsertions(mark.begin), map.beforeInsertions(mark.begin)}) {
      const auto end = map.beforeInsertions(mark.end);
      if (!begin || !end) continue;
      const Mark moved{file, mark.kind, *begin, *end, mark.digest};
      if (llvm::binary_search(fresh, moved)) return false;
      const Mark* first = llvm::lower_bound(fresh, Mark{file, mark.kind, *begin, *end, 0});
      isThere |= first != fresh.end() && *first == Mark{file, mark.kind, *begin, *end, first->digest};
    }
    return isThere;
  }

  static const SourceFile& source(SourceFiles& files, const std::string& path) {
    return llvm::cantFail(files.get(path));
  }

  static std::string quote(SourceFiles& files, const std::string& path, const Mark& mark) {
    constexpr size_t kLengthLimit = 60;
    const SourceFile& file = source(files, path);
    const StringRef code =
        StringRef(file.text).slice(mark.begin, mark.end).split('\n').first.take_front(kLengthLimit).rtrim();
    return fmt("`{0}` at {1}", code, describeLine(file.locate(mark.begin, 0)));
  }

  static std::string unsafeBecause(StringRef reason) { return fmt("{0}; --unsafe-fixes allows that", reason); }

  void blame(const Edit& edit, StringRef reason) {
    if (!blamed_.insert(&edit).second) return;
    for (const size_t change : text_.changesWith(edit)) objections_.push_back({unsafeBecause(reason), {change}});
  }

  const EditedText& text_;
  const UnitResult& before_;
  std::vector<Objection>& objections_;
  std::set<const Edit*> blamed_;
  bool blamesUnit_ = false;
};

}  // namespace

void objectToNewMeanings(const EditedText& text, const UnitResult& before, const UnitResult& after,
                         std::vector<Objection>& objections) {
  Comparison comparison(text, before, objections);
  for (const Meaning& fresh : after.analysis.meanings) comparison.checkNewNames(fresh);
  for (const Meaning& old : before.analysis.meanings) {
    comparison.checkQuotedTokens(old);
    for (const Meaning& fresh : after.analysis.meanings) {
      if (shareAPass(old, fresh)) comparison.compare(old, fresh);
    }
  }
}

}  // namespace cuvet
