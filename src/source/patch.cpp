#include "source/patch.h"

#include "source/edits.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr unsigned kContextLines = 3;

std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// Whole lines of a file and what they become.
struct Change {
  size_t firstLine = 0;
  size_t removed = 0;
  Strings added;
};

std::vector<Change> changesIn(const SourceFile& file, ArrayRef<Edit> edits) {
  std::vector<Change> changes;
  for (const Edit* edit = edits.begin(); edit != edits.end();) {
    const unsigned first = file.locate(edit->offset, 0).line;
    unsigned last = first;
    std::vector<Edit> together;
    for (; edit != edits.end() && file.locate(edit->offset, 0).line <= last; ++edit) {
      last = file.locate(edit->offset + edit->length, 0).line;
      together.push_back(*edit);
    }
    const StringRef before = StringRef(file.text).slice(file.lineStart(first), file.lineStart(last + 1));
    const std::string after = applyEdits(before, together, file.lineStart(first));
    const std::vector<StringRef> oldLines = linesOf(before);
    const std::vector<StringRef> newLines = linesOf(after);
    ArrayRef<StringRef> removed = oldLines;
    ArrayRef<StringRef> added = newLines;
    while (!removed.empty() && !added.empty() && removed.back() == added.back()) {
      removed = removed.drop_back();
      added = added.drop_back();
    }
    size_t same = 0;
    while (same < removed.size() && same < added.size() && removed[same] == added[same]) ++same;
    if (removed.size() + added.size() > 2 * same)
      changes.push_back({first - 1 + same, removed.size() - same, {added.begin() + same, added.end()}});
  }
  return changes;
}

std::string hunksFor(const SourceFile& file, ArrayRef<Edit> edits, StringRef mark) {
  const std::vector<StringRef> lines = linesOf(file.text);
  const std::vector<Change> changes = changesIn(file, edits);
  std::string patch;
  ptrdiff_t shift = 0;
  for (size_t index = 0; index < changes.size();) {
    const size_t start = changes[index].firstLine - std::min<size_t>(changes[index].firstLine, kContextLines);
    std::string body;
    size_t position = start;
    size_t newCount = 0;
    const auto put = [&](char sign, StringRef line, bool isFirst) {
      body += sign + (isFirst ? mark.str() : "") + line.str() +
              (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
      newCount += static_cast<size_t>(sign != '-');
    };
    const auto copyUpTo = [&](size_t end, char sign) {
      for (; position < std::min(end, lines.size()); ++position) put(sign, lines[position], position == 0);
    };
    do {
      const Change& change = changes[index];
      copyUpTo(change.firstLine, ' ');
      // The mark stays at the start of the file, so the old first line changes when lines go before it.
      const bool movesMark = !mark.empty() && change.firstLine == 0 && (change.removed == 0 || change.added.empty()) &&
                             change.removed < lines.size();
      copyUpTo(change.firstLine + change.removed + static_cast<size_t>(movesMark), '-');
      for (const std::string& line : change.added) put('+', line, start == 0 && newCount == 0);
      if (movesMark) put('+', lines[position - 1], newCount == 0);
      ++index;
    } while (index < changes.size() && changes[index].firstLine <= position + (2 * kContextLines));
    copyUpTo(position + kContextLines, ' ');
    patch += fmt("@@ -{0},{1} +{2},{3} @@\n{4}", start + static_cast<size_t>(position > start), position - start,
                 start + shift + static_cast<size_t>(newCount > 0), newCount, body);
    shift += static_cast<ptrdiff_t>(newCount) - static_cast<ptrdiff_t>(position - start);
  }
  return patch;
}

}  // namespace

std::string patchFor(const SourceFile& file, ArrayRef<Edit> edits, StringRef mark) {
  const std::string hunks = hunksFor(file, edits, mark);
  const std::string name = displayPath(file.path) + (StringRef(file.path).contains(' ') ? "\t" : "");
  return hunks.empty() ? "" : fmt("--- a/{0}\n+++ b/{0}\n{1}", name, hunks);
}

}  // namespace cuvet
