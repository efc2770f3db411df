#include "prune/prune.h"

#include <llvm/Support/FileSystem.h>

#include "facts/family.h"
#include "project/project.h"
#include "prune/build_tests.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr size_t kNestingLimit = 100;

class Planner {
 public:
  Planner(const Strings& roots, const Settings& settings, SourceFiles& files)
      : roots_(roots), settings_(settings), tree_(listAll(), files) {}

  void fold(const Support& support) {
    Awareness awareness;
    awareness.others = support.namesSycl;
    awareness.hip = tree_.buildMentions("hipify") || tree_.buildMentions("USE_ROCM") ||
                    tree_.buildMentions("CMAKE_HIP_ARCHITECTURES");
    if (awareness.hip && !support.namesHip)
      pruning_.remarks.emplace_back("the build scripts mention HIP, so arms that a HIP build would take are kept");
    for (const std::string& path : tree_.versionedFiles()) {
      const Outline* file = isSelected(path) ? tree_.outline(path) : nullptr;
      if (file != nullptr) foldFile(*file, support, awareness);
    }
    for (const std::string& path : tree_.buildFiles) {
      if (isSelected(path)) llvm::append_range(pruning_.kept, findSettledBuildTests(path, support));
    }
  }

  Error retire(const Strings& requests) {
    std::vector<Retirement> macros;
    for (const std::string& text : requests) {
      if (Error error = Retirement::parse(text).moveInto(macros.emplace_back())) return error;
      if (tree_.bindings(macros.back().name).empty())
        pruning_.remarks.push_back(fmt("nothing defines `{0}`", macros.back().name));
    }
    for (const std::string& path : macros.empty() ? Strings() : tree_.sources) {
      const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
      if (llvm::none_of(macros, [&](const Retirement& macro) { return StringRef(text).contains(macro.name); }))
        continue;
      // A use that is left behind would not compile.
      const Outline* file = tree_.outline(path);
      if (file == nullptr) return failure("cannot retire: {0}", tree_.problems[path]);
      Cuts& cuts = cuts_.try_emplace(file, *file).first->second;
      auto notes = retireMacros(macros, *file, cuts);
      if (!notes) return notes.takeError();
      llvm::append_range(pruning_.changes, *notes);
    }
    return Error::success();
  }

  Pruning finish() {
    for (const Cuts& cuts : llvm::make_second_range(cuts_)) pruning_.edits.add(cuts.finish());
    for (const auto& [path, problem] : tree_.problems) {
      if (isSelected(path)) pruning_.skipped[path] = problem;
    }
    for (auto* notes : {&pruning_.changes, &pruning_.kept})
      llvm::stable_sort(*notes, [](const PruneNote& a, const PruneNote& b) { return a.location < b.location; });
    pruning_.fileCount = llvm::count_if(tree_.sources, [&](const std::string& path) { return isSelected(path); });
    return std::move(pruning_);
  }

 private:
  /// Macros are followed through the whole project, excluded folders too, whichever part of it is to be edited.
  Strings listAll() const {
    Strings all = listProjectFiles(settings_.root, {});
    for (const std::string& root : roots_)
      llvm::append_range(all, !isFolder(root)
                                  ? Strings{root}
                                  : (isWithin(root, settings_.root) ? Strings() : listProjectFiles(root, {})));
    llvm::erase_if(all, [](const std::string& path) { return llvm::sys::fs::is_symlink_file(path); });
    llvm::sort(all);
    all.erase(llvm::unique(all), all.end());
    return all;
  }

  bool isSelected(const std::string& path) const {
    return llvm::any_of(roots_, [&](const std::string& root) {
      return root == path || (isWithin(path, root) && !settings_.excludes(path));
    });
  }

  void foldFile(const Outline& file, const Support& support, Awareness awareness) {
    if (file.depth > kNestingLimit) {
      pruning_.skipped[file.source.path] = fmt("its conditionals nest more than {0} deep", kNestingLimit);
      return;
    }
    Cuts cuts(file);
    Folding folding = foldConditions(tree_, support, awareness, file, cuts);
    llvm::append_range(pruning_.kept, folding.kept);
    if (folding.changes.empty()) return;
    const std::vector<Edit> edits = cuts.finish();
    if (auto difference = findDifference(tree_, support, file, folding, edits)) {
      pruning_.skipped[file.source.path] = std::move(*difference);
      return;
    }
    llvm::append_range(pruning_.changes, folding.changes);
    llvm::append_range(pruning_.offers, findTrivialMacros(tree_, file, edits));
    cuts_.try_emplace(&file, std::move(cuts));
  }

  const Strings& roots_;
  const Settings& settings_;
  Tree tree_;
  std::map<const Outline*, Cuts> cuts_;
  Pruning pruning_;
};

}  // namespace

Expected<Pruning> planPruning(const PruneRequest& request, SourceFiles& files) {
  auto roots = resolvePaths(request.paths);
  auto settings = roots ? findSettings(roots->front()) : roots.takeError();
  if (!settings) return settings.takeError();
  Strings targets = request.targets.empty() ? settings->targets : request.targets;
  const bool isDefault = targets.empty();
  if (isDefault) targets = {fmt("nvcc@{0}..", cudaFacts().releases().front().str())};
  auto support = Support::of(targets);
  if (!support) return support.takeError();

  Planner planner(*roots, *settings, files);
  // To retire a macro is one change to review, so guards go with it only on request.
  const bool folds = request.retire.empty() || !request.targets.empty();
  if (folds) planner.fold(*support);
  if (Error error = planner.retire(request.retire)) return error;
  Pruning pruning = planner.finish();
  pruning.boundary = editBoundary(*settings, request.paths);
  if (pruning.fileCount == 0 && pruning.skipped.empty() && pruning.kept.empty())
    return failure("no source files in {0}", displayPath(roots->front()));
  if (folds && isDefault) pruning.remarks.push_back(fmt("no target was named, so {0} was assumed", targets.front()));
  return pruning;
}

}  // namespace cuvet
