#include "jobs/check/script_fixes.h"

#include <re2/re2.h>

#include "facts/limits.h"
#include "facts/refusals.h"

namespace cuvet {

std::optional<Fix> leaveOutArchitecture(const SourceFile& script, const ScriptSettings::ArchitectureList& list,
                                        Arch arch, Version release) {
  const std::vector<Version> accepting = releasesAccepting(arch);
  const auto archOf = [](StringRef item) { return Arch::parse(item.split('-').first); };
  // CMake refuses an empty list.
  const auto stays = [&](StringRef item) { return archOf(item) && limitsOf(release).accepts(*archOf(item)); };
  if (accepting.empty() || llvm::none_of(list.items, stays)) return std::nullopt;
  const auto next = llvm::upper_bound(knownReleases(), accepting.back());
  const std::string test =
      release < accepting.front() ? "VERSION_LESS " + accepting.front().str() : "VERSION_GREATER_EQUAL " + next->str();
  Strings items;
  llvm::copy_if(list.items, std::back_inserter(items), [&](StringRef item) { return archOf(item) == arch; });
  const std::string text =
      fmt("if(CMAKE_CUDA_COMPILER_VERSION {0}){2}  list(REMOVE_ITEM CMAKE_CUDA_ARCHITECTURES {1}){2}endif(){2}", test,
          llvm::join(items, " "), newlineOf(script.text));
  return Fix{{{script.path, list.end, 0, text}}, "only a release that cannot build for that GPU leaves it out"};
}

std::optional<Fix> leaveStandardToTorch(const SourceFile& script, StringRef standard) {
  const std::string literal = fmt(R"(["'](?:-std=|/std:){0}["'])", RE2::QuoteMeta(standard.str()));
  // An item of a list, with its line if it has one to itself, and otherwise with one comma.
  const RE2 item(
      fmt(R"([\[,][ \t]*\r?\n([ \t]*{0},?[ \t]*\r?\n)|[\[,]\s*({0},[ \t]*)|\[({0})\]|(,[ \t]*{0})\])", literal),
      RE2::Latin1);
  Fix fix{.safeBecause = "torch's builder then gives each version the standard that it was built with"};
  re2::StringPiece rest(script.text);
  for (std::array<re2::StringPiece, 4> groups;
       RE2::FindAndConsume(&rest, item, groups.data(), &groups[1], &groups[2], &groups[3]);) {
    const re2::StringPiece& match =
        *llvm::max_element(groups, [](const auto& a, const auto& b) { return a.size() < b.size(); });
    fix.edits.push_back({script.path, static_cast<unsigned>(match.data() - script.text.data()),
                         static_cast<unsigned>(match.size()), ""});
  }
  return fix.edits.empty() ? std::nullopt : std::optional(fix);
}

}  // namespace cuvet
