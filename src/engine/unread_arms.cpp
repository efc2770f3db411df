#include "engine/unread_arms.h"

namespace cuvet {

void UnreadArms::markRead(const ParsedUnit& unit) {
  for (const Reading& reading : llvm::make_second_range(unit.readings)) {
    if (reading.file == nullptr) continue;
    const SourceFile& source = *reading.file->source;
    std::vector<bool>& read = read_[&source];
    read.resize(source.directives.size() + 1);
    auto skipped = reading.skipped.begin();
    for (const auto [index, directive] : llvm::enumerate(source.directives)) {
      // A skipped range ends with the line of the directive that ends it.
      const bool isLast = index + 1 == source.directives.size();
      const size_t end = isLast ? source.text.size() + 1 : source.directives[index + 1].begin + 1;
      while (skipped != reading.skipped.end() && skipped->second < end) ++skipped;
      if (skipped == reading.skipped.end() || skipped->first > directive.begin) read[index + 1] = true;
    }
  }
}

std::vector<Stretch> UnreadArms::list() const {
  std::vector<Stretch> unread;
  for (const FileTrace& file : trace_.projectFiles()) {
    const auto read = read_.find(file.source);
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      const bool wasRead = read != read_.end() && read->second[index + 1];
      if (directive.codeFollows && !wasRead && !file.live[index + 1].empty())
        unread.push_back({file.source->locate(directive), file.live[index + 1], file.doubtful[index + 1]});
    }
  }
  return unread;
}

}  // namespace cuvet
