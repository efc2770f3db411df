#include "jobs/prune/prune.h"

#include "facts/family.h"
#include "jobs/prune/build_tests.h"
#include "jobs/prune/difference.h"
#include "jobs/prune/retirement_proof.h"
#include "jobs/prune/version_macros.h"
#include "project/project.h"
#include "source/offset_map.h"
#include "support/files.h"

namespace cuvet::prune {
namespace {

constexpr size_t kNestingLimit = 100;

class Pruner {
 public:
  Pruner(const Strings& roots, const Settings& settings, const Support& support, Pruning& pruning)
      : roots_(roots),
        settings_(settings),
        support_(support),
        pruning_(pruning),
        inventory_(settings, roots),
        readers_(inventory_),
        awareness_(Awareness::of(support, inventory_.build)) {}

  Error fold() {
    remarkOnBuild();
    Tree tree(inventory_, readers_, support_, files());
    std::vector<Fold> folds;
    for (const std::string& path : tree.versionedFiles()) {
      if (isSelected(inventory_.sources[inventory_.indexOf(path)])) llvm::append_range(folds, foldFile(tree, path));
    }
    for (const std::string& path : inventory_.buildFiles) {
      if (isSelected(path)) llvm::append_range(pruning_.kept, findSettledBuildTests(path, support_));
    }
    // The tree points into these, which the transaction is about to replace.
    SourceFiles before = files();
    std::vector<Change> changes;
    for (const Fold& fold : folds) changes.push_back(fold.edits);
    auto outcomes =
        pruning_.transaction.propose(changes, [&](Attempt& attempt) { return prove(tree, folds, attempt); });
    if (!outcomes) return outcomes.takeError();
    EditSet made;
    std::set<const Outline*> edited;
    for (const auto [fold, outcome] : llvm::zip(folds, *outcomes)) {
      if (outcome.kind != Outcome::Kind::Kept) {
        pruning_.skipped.emplace(fold.file->source.path, outcome.reason);
        continue;
      }
      made.add(fold.edits);
      llvm::append_range(pruning_.changes, fold.notes);
      if (!edited.insert(fold.file).second) continue;
      const SourceFile& after = llvm::cantFail(files().get(fold.file->source.path));
      llvm::append_range(pruning_.offers, findTrivialMacros(tree, *fold.file, after));
    }
    remember(made, before);
    for (const auto& [path, problem] : tree.problems) {
      if (isSelected(path)) pruning_.skipped.emplace(path, problem);
    }
    return Error::success();
  }

  Error retire(const Retirement& macro) {
    Tree tree(inventory_, readers_, support_, files());
    MacroPresence presence(tree, support_, awareness_, macro.name);
    RetirementPlan plan = planRetirement(tree, macro, presence, pruning_.transaction.editedFiles());
    if (tree.bindings(macro.name).empty() && plan.unreadable.empty()) {
      pruning_.remarks.push_back(fmt("no source defines `{0}`", macro.name));
      return Error::success();
    }
    SourceFiles before = files();
    Meanings meanings(tree, support_, awareness_, macro, plan);
    std::optional<Doubt> doubt;
    const auto proof = [&](Attempt& attempt) {
      doubt = findForeignEdit(attempt.edits);
      if (!doubt) doubt = findDoubt(tree, macro, plan, meanings, attempt.files);
      return doubt ? std::vector<Objection>{{describe(*doubt, before)}} : std::vector<Objection>();
    };
    auto outcomes = pruning_.transaction.propose({plan.edits}, proof);
    if (!outcomes) return outcomes.takeError();
    if (outcomes->front().kind != Outcome::Kind::Kept) {
      const std::string& file = doubt ? doubt->location.file : plan.edits.front().file;
      pruning_.refusals.emplace_back(file, fmt("cannot retire {0}: {1}", macro.name, outcomes->front().reason));
      return Error::success();
    }
    for (const Doubt& definition : meanings.overridden)
      pruning_.remarks.push_back(fmt("to retire {0} changes the code: {1}", macro.name, describe(definition, before)));
    for (const Location& namesake : plan.namesakes) {
      const Doubt place{namesake, fmt("keeps the name {0}, because the macro is not defined there", macro.name)};
      pruning_.remarks.push_back(describe(place, before));
    }
    for (PruneNote& note : plan.notes) note.location = onDisk(note.location, before);
    llvm::append_range(pruning_.changes, plan.notes);
    EditSet made;
    made.add(plan.edits);
    remember(made, before);
    llvm::erase_if(pruning_.offers, [&](const Retirement& offer) { return offer.name == macro.name; });
    return Error::success();
  }

  void finish() {
    // Selected or not, what cannot be read may define a macro or include a file.
    pruning_.skipped.insert(inventory_.unreadable.begin(), inventory_.unreadable.end());
    for (const std::string& path : inventory_.brokenLinks) {
      if (isSelected(path)) pruning_.skipped.emplace(path, "it is a broken link");
    }
    for (const Source& source : inventory_.sources) {
      if (!isSelected(source)) continue;
      ++pruning_.fileCount;
      if (source.text.size() > SourceFile::kSizeLimit)
        pruning_.skipped.emplace(source.path, toString(files().get(source.path).takeError()));
    }
    for (auto* notes : {&pruning_.changes, &pruning_.kept})
      llvm::stable_sort(*notes, [](const PruneNote& a, const PruneNote& b) { return a.location < b.location; });
  }

 private:
  /// The rounds of edits that a file has had.
  struct History {
    std::unique_ptr<SourceFile> original;
    std::vector<OffsetMap> rounds;
  };

  SourceFiles& files() { return pruning_.transaction.files(); }

  bool isSelected(const std::string& path) const {
    return llvm::any_of(roots_, [&](const std::string& root) {
      return root == path || (isWithin(path, root) && !settings_.excludes(path));
    });
  }

  /// What a link leads to outside the project is selected too, so that the transaction says why it stays.
  bool isSelected(const Source& source) const {
    if (!source.isAside) return isSelected(source.path);
    return !isWithin(source.path, settings_.root) &&
           llvm::any_of(source.aliases, [&](const std::string& alias) { return isSelected(alias); });
  }

  void remarkOnBuild() {
    const BuildScripts& build = inventory_.build;
    Strings& remarks = pruning_.remarks;
    if (awareness_.hip && !support_.namesHip)
      remarks.emplace_back("the build scripts mention HIP, so arms that a HIP build would take are kept");
    if (awareness_.clangCuda && !support_.namesClangCuda)
      remarks.emplace_back("the build compiles CUDA with Clang, so arms that Clang would take are kept");
    if (!build.compilesCudaAsHost.empty())
      remarks.push_back(fmt("{0} may compile .cu files as C++, so arms that a host compiler would take are kept",
                            displayPath(build.compilesCudaAsHost)));
    for (const StringRef name : versionMacros()) {
      if (const StringRef script = build.whereSet(name); !script.empty())
        remarks.push_back(
            fmt("{0} may set {1}, so arms that another value would take are kept", displayPath(script), name));
    }
  }

  std::vector<Fold> foldFile(Tree& tree, const std::string& path) {
    const Outline* file = tree.outline(path);
    if (file == nullptr) return {};
    if (file->depth > kNestingLimit) {
      pruning_.skipped.emplace(path, fmt("its conditionals nest more than {0} deep", kNestingLimit));
      return {};
    }
    Folding folding = foldConditions(tree, support_, awareness_, *file);
    llvm::append_range(pruning_.kept, folding.kept);
    return std::move(folding.folds);
  }

  /// Each file is proven alone. If all its readers get the same tokens and macros from it, no other file can change.
  std::vector<Objection> prove(Tree& tree, ArrayRef<Fold> folds, Attempt& attempt) const {
    std::map<std::string, std::set<size_t>> byFile;
    for (const size_t change : attempt.changes) byFile[folds[change].file->source.path].insert(change);
    std::vector<Objection> objections;
    for (const auto& [path, changes] : byFile) {
      std::vector<const Fold*> tried;
      for (const size_t change : changes) tried.push_back(&folds[change]);
      const SourceFile& edited = llvm::cantFail(attempt.files.get(path));
      for (const auto [fold, line] : findDifferences(tree, support_, tried, edited, attempt.edits.editsIn(path))) {
        objections.push_back({fmt("cuvet could not show that every target would read line {0} as before", line),
                              {static_cast<size_t>(tried[fold] - folds.data())}});
      }
    }
    return objections;
  }

  std::optional<Doubt> findForeignEdit(const EditSet& edits) const {
    for (const std::string& path : edits.files()) {
      if (settings_.excludes(path) && !isSelected(path))
        return Doubt{{path}, "has it, and cuvet.toml excludes that file"};
      if (inventory_.sources[inventory_.indexOf(path)].isAside)
        return Doubt{{path}, "has it, and is in a hidden folder"};
    }
    return std::nullopt;
  }

  void remember(const EditSet& edits, SourceFiles& before) {
    for (const std::string& path : edits.files()) {
      History& history = history_[path];
      if (!history.original)
        history.original = llvm::cantFail(SourceFile::fromText(path, llvm::cantFail(before.get(path)).text));
      history.rounds.emplace_back(edits.editsIn(path));
    }
  }

  /// Where a place in `current` was before this run's edits.
  Location onDisk(const Location& location, SourceFiles& current) {
    const auto history = history_.find(location.file);
    if (history == history_.end() || location.line == 0) return location;
    unsigned offset = llvm::cantFail(current.get(location.file)).lineStart(location.line) + location.column - 1;
    for (const OffsetMap& round : llvm::reverse(history->second.rounds)) offset = round.original(offset);
    return history->second.original->locate(offset, location.length);
  }

  std::string describe(const Doubt& doubt, SourceFiles& current) {
    const Location place = onDisk(doubt.location, current);
    return fmt("{0}{1} {2}", displayPath(place.file), place.line == 0 ? "" : fmt(":{0}", place.line), doubt.reason);
  }

  const Strings& roots_;
  const Settings& settings_;
  const Support& support_;
  Pruning& pruning_;
  Inventory inventory_;
  OtherReaders readers_;
  Awareness awareness_;
  std::map<std::string, History> history_;
};

/// A path that is typed within one project, and that a link leads out of, does not bring another project with it.
Expected<Settings> settingsFor(const Strings& typed, const Strings& roots) {
  const bool isThroughLink = !typed.empty() && absolutePath(typed.front()) != roots.front() &&
                             isWithin(absolutePath(typed.front()), absolutePath("."));
  return findSettings(isThroughLink ? "." : roots.front());
}

}  // namespace

Expected<Pruning> planPruning(const PruneRequest& request) {
  std::vector<Retirement> macros;
  for (const std::string& text : request.retire) {
    if (Error error = Retirement::parse(text).moveInto(macros.emplace_back())) return error;
  }
  auto roots = resolvePaths(request.paths);
  if (!roots) return roots.takeError();
  auto settings = settingsFor(request.paths, *roots);
  if (!settings) return settings.takeError();

  Pruning pruning{Transaction(SourceFiles(), editBoundary(*settings, request.paths))};
  // To retire a macro is one change to review, so guards go with it only on request.
  const bool folds = macros.empty() || !request.targets.empty();
  Strings targets = request.targets.empty() ? settings->targets : request.targets;
  if (targets.empty() && folds) pruning.assumedTarget = fmt("nvcc@{0}..", cudaFacts().releases().front().str());
  if (targets.empty()) targets = {folds ? pruning.assumedTarget : "nvcc"};
  auto support = Support::of(targets, settings->libraries);
  if (!support) return support.takeError();

  Pruner pruner(*roots, *settings, *support, pruning);
  if (folds) {
    if (Error error = pruner.fold()) return error;
  }
  for (const Retirement& macro : macros) {
    if (Error error = pruner.retire(macro)) return error;
  }
  pruner.finish();
  if (pruning.fileCount == 0 && pruning.skipped.empty() && pruning.kept.empty())
    return failure("no source files in {0}", displayPath(roots->front()));
  return pruning;
}

}  // namespace cuvet::prune
