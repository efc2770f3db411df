#include "jobs/check/suppressing.h"

#include "facts/knowledge.h"
#include "project/suppressions.h"

namespace cuvet {
namespace {

Finding commentFinding(StringRef rule, const Suppression& suppression, std::string message, const Project& project) {
  return {.rule = rule.str(),
          .severity = Severity::Warning,
          .location = suppression.location,
          .message = std::move(message),
          .help = findKnowledge(rule)->help,
          .targets = TargetSet::below(project.targets.size())};
}

/// Whether this run saw every finding that a comment in the file could be there for.
bool sawEverythingIn(const SourceFile& file, const Project& project, const Results& results,
                     const RunOptions& options) {
  if (project.overridesTargets) return false;
  if (!llvm::binary_search(results.files, file.path))
    return project.isWhole && !options.changedFiles && results.unanalyzed.empty();
  return llvm::none_of(results.unanalyzed, [&](const Unanalyzed& entry) { return entry.file == file.path; });
}

/// The comments by the place that they cover.
class Comments {
 public:
  void add(Suppression suppression) {
    // Equal comments are handled as one, so that a file's many `ignore-file` lines cost no more than one.
    places_[{suppression.location.file, suppression.line}][suppression.selector].push_back(std::move(suppression));
  }

  /// Marks those that cover it as used.
  bool cover(const Finding& finding) {
    bool isCovered = false;
    for (const Location& place : finding.places()) {
      for (const unsigned line : {0U, place.line}) {
        const auto here = places_.find({place.file, line});
        if (here == places_.end()) continue;
        for (const auto& [selector, comments] : here->second) {
          if (!selectorMatches(selector, finding.rule)) continue;
          used_.insert(&comments);
          isCovered = true;
        }
      }
    }
    return isCovered;
  }

  std::vector<Suppression> unused() const {
    std::vector<Suppression> all;
    for (const auto& bySelector : llvm::make_second_range(places_)) {
      for (const std::vector<Suppression>& comments : llvm::make_second_range(bySelector)) {
        if (!used_.contains(&comments)) llvm::append_range(all, comments);
      }
    }
    return all;
  }

 private:
  std::map<std::pair<std::string, unsigned>, std::map<std::string, std::vector<Suppression>>> places_;
  std::set<const std::vector<Suppression>*> used_;
};

/// Empty if it names a rule or a family.
std::string mistakeIn(StringRef selector) {
  return selector.empty() ? "name the rule, as in `cuvet: ignore[removed-api]`" : toString(checkRuleSelector(selector));
}

}  // namespace

void applySuppressions(const std::set<const SourceFile*>& files, const Project& project, const RunOptions& options,
                       Results& results) {
  std::vector<Finding> mistakes;
  Comments comments;
  llvm::StringMap<std::string> mistakeBySelector;
  std::set<std::string> whollySeen;
  for (const SourceFile* file : files) {
    const std::vector<Suppression> suppressions = suppressionsIn(*file);
    if (!suppressions.empty() && sawEverythingIn(*file, project, results, options)) whollySeen.insert(file->path);
    for (const Suppression& suppression : suppressions) {
      const auto [mistake, isNew] = mistakeBySelector.try_emplace(suppression.selector);
      if (isNew) mistake->second = mistakeIn(suppression.selector);
      if (mistake->second.empty()) {
        comments.add(suppression);
      } else {
        mistakes.push_back(commentFinding("bad-suppression", suppression, mistake->second, project));
      }
    }
  }
  results.setAsideIf(Explainer::Suppression, [&](const Finding& finding) { return comments.cover(finding); });
  for (const Suppression& suppression : comments.unused()) {
    if (!whollySeen.contains(suppression.location.file)) continue;
    mistakes.push_back(commentFinding("unused-suppression", suppression,
                                      fmt("nothing here needs `{0}` suppressed", suppression.selector), project));
  }
  llvm::append_range(results.findings, mistakes);
}

}  // namespace cuvet
