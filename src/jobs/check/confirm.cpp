#include "jobs/check/confirm.h"

#include "compile/corroboration.h"
#include "facts/knowledge.h"
#include "facts/target_names.h"

namespace cuvet {
namespace {

/// Why a compile that passes does not refute the finding on this target.
std::optional<StringRef> limitOfCompile(const Finding& finding, const Target& target) {
  const KnowledgeEntry* entry = findKnowledge(finding.rule);
  if (entry != nullptr && entry->needsLinker) return "only a link shows them; `cuvet matrix --link` makes one";
  const bool needsMsvc = finding.evidence == Evidence::Reported || (entry != nullptr && entry->needsMsvc);
  if (target.windows && needsMsvc) return "only cl.exe and Microsoft's headers show them";
  return std::nullopt;
}

class Confirmer {
 public:
  Confirmer(const Project& project, CompilerPool& pool, Results& results)
      : project_(project), pool_(pool), results_(results), files_(project.files) {}

  void run() {
    for (;;) {
      std::vector<CellRequest> requests;
      for (const Finding& finding : results_.findings) addRequests(finding, requests);
      if (requests.empty()) break;
      for (std::vector<Cell> cells = pool_.compile(requests); auto [request, cell] : llvm::zip(requests, cells))
        cells_[{request.unit, request.target}] = std::move(cell);
    }
    for (Finding& finding : results_.findings) judge(finding);
    llvm::erase_if(results_.findings, [](const Finding& finding) { return finding.targets.empty(); });
  }

 private:
  const Unit* unitFor(const Finding& finding, size_t target) const {
    for (const auto& [file, targets] : finding.units) {
      const auto unit = llvm::find_if(
          project_.units, [&](const Unit& one) { return one.command.file == file && one.targets.contains(target); });
      if (targets.contains(target) && unit != project_.units.end()) return &*unit;
    }
    return nullptr;
  }

  const Cell* cellFor(const Finding& finding, size_t target) const {
    const auto found = cells_.find({unitFor(finding, target), target});
    return found == cells_.end() ? nullptr : &found->second;
  }

  void addRequests(const Finding& finding, std::vector<CellRequest>& requests) const {
    if (finding.severity != Severity::Error) return;
    for (const auto& run : targetRuns(finding.targets, project_.targets, [](size_t, size_t) { return true; })) {
      std::vector<size_t> members(run.second.begin(), run.second.end());
      for (int end = 0; end < 2; ++end, std::ranges::reverse(members)) {
        const auto next = llvm::find_if(members, [&](size_t target) {
          const Cell* cell = cellFor(finding, target);
          return cell == nullptr || cell->result == Cell::Result::Fail;
        });
        const Unit* unit =
            next == members.end() || cellFor(finding, *next) != nullptr ? nullptr : unitFor(finding, *next);
        const auto isSame = [&](const CellRequest& other) { return other.unit == unit && other.target == *next; };
        if (unit != nullptr && llvm::none_of(requests, isSame)) requests.push_back({unit, *next});
      }
    }
  }

  void judge(Finding& finding) {
    if (finding.severity != Severity::Error) return;
    TargetSet withdrawn;
    std::string obstacle =
        finding.units.empty() ? "build scripts are not run" : "the compiler stopped at another error";
    for (const size_t target : finding.targets) {
      const Cell* cell = cellFor(finding, target);
      if (cell == nullptr) continue;
      if (cell->result == Cell::Result::Pass) {
        const auto limit = limitOfCompile(finding, project_.targets[target]);
        if (limit) {
          obstacle = *limit;
        } else {
          withdrawn.insert(target);
        }
      }
      if (cell->result == Cell::Result::Unavailable) obstacle = StringRef(cell->reason).split('\n').first.str();
      if (bearsOut(*cell, project_.targets[target], finding, files_)) finding.confirmedOn.insert(target);
    }
    results_.setAside(Explainer::CompilerPasses, finding, withdrawn);
    finding.targets -= withdrawn;
    for (auto& unit : finding.units) unit.second -= withdrawn;
    if (!withdrawn.empty()) {
      results_.remarks.push_back(fmt("withdrew {0} at {1} for {2}: the real compiler accepts the file", finding.rule,
                                     describeLocation(finding.location), describeTargets(withdrawn, project_.targets)));
    }
    if (!finding.confirmedOn.empty()) {
      finding.evidence = Evidence::Compiled;
    } else if (!finding.targets.empty()) {
      appendUnique(results_.remarks, "some errors could not be confirmed: " + obstacle);
    }
  }

  const Project& project_;
  CompilerPool& pool_;
  Results& results_;
  SourceFiles files_;
  std::map<std::pair<const Unit*, size_t>, Cell> cells_;
};

}  // namespace

void confirmFindings(const Project& project, CompilerPool& pool, Results& results) {
  Confirmer(project, pool, results).run();
}

}  // namespace cuvet
