#include "tables.h"

#include <llvm/Support/Path.h>

#include "facts/family.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Table = std::map<std::string, ReleaseSet>;

/// In these tables a line stands for one fact for each word of its second column.
bool isGrouped(StringRef table) {
  return isOneOf(table, {"includes", "compiler", "ptx", "probed", "refused", "tolerated"});
}

std::string textOrNothing(const std::string& path) { return llvm::expectedToOptional(readText(path)).value_or(""); }

Table readTable(const std::string& path, ArrayRef<Version> before, ArrayRef<Version> after, Version dropped) {
  Table table;
  const std::string text = textOrNothing(path);
  for (const StringRef line : splitOn(text, '\n')) {
    const auto [fact, releases] = line.rsplit('\t');
    const ReleaseSet old = Family::parse(releases, before);
    ReleaseSet renumbered;
    for (const auto [index, release] : llvm::enumerate(before)) {
      if (old.contains(index) && release != dropped)
        renumbered |= ReleaseSet::of(llvm::find(after, release) - after.begin());
    }
    if (renumbered.empty()) continue;
    const auto [key, words] = fact.split('\t');
    if (!isGrouped(llvm::sys::path::stem(path))) {
      table[fact.str()] = renumbered;
      continue;
    }
    for (const StringRef word : splitOn(words, ' ')) table[fmt("{0}\t{1}", key, word)] = renumbered;
  }
  return table;
}

std::string spellTable(const Table& table, bool grouped, ArrayRef<Version> releases) {
  std::map<std::pair<StringRef, ReleaseSet>, std::vector<StringRef>> groups;
  Strings lines;
  for (const auto& [fact, set] : table) {
    if (grouped) {
      groups[{StringRef(fact).split('\t').first, set}].push_back(StringRef(fact).split('\t').second);
    } else {
      lines.push_back(fmt("{0}\t{1}\n", fact, Family::spell(set, releases)));
    }
  }
  for (const auto& [key, words] : groups) {
    lines.push_back(fmt("{0}\t{1}\t{2}\n", key.first, llvm::join(words, " "), Family::spell(key.second, releases)));
  }
  llvm::sort(lines);
  return llvm::join(lines, "");
}

}  // namespace

Error mergeRelease(const std::string& folder, Version release, const Tables& tables) {
  const std::vector<Version> before = Family::parseReleases(textOrNothing(folder + "/releases.tsv"));
  std::vector<Version> after = before;
  appendUnique(after, release);
  llvm::sort(after);
  const ReleaseSet bit = ReleaseSet::of(llvm::find(after, release) - after.begin());
  for (const auto& [name, facts] : tables) {
    const std::string path = fmt("{0}/{1}.tsv", folder, name);
    Table table = readTable(path, before, after, release);
    for (const std::string& fact : facts) table[fact] |= bit;
    if (Error error = writeAtomically(path, spellTable(table, isGrouped(name), after))) return error;
  }
  std::string list;
  for (const Version& version : after) list += version.str() + "\n";
  return writeAtomically(folder + "/releases.tsv", list);
}

}  // namespace cuvet
