#include "check/fixing.h"

#include "support/files.h"

namespace cuvet {
namespace {

/// Fixes that overlap wait for the next round, and one fix can uncover another fault.
constexpr int kRoundLimit = 8;

using Originals = std::map<std::string, std::string>;

Error restore(const Originals& contents, Project& project) {
  project.files = {};
  for (const auto& [path, bytes] : contents) {
    if (Error error = writeAtomically(path, bytes)) return error;
  }
  return Error::success();
}

std::vector<CellRequest> cellsReading(const Originals& edited, Project& project, CompilerPool& pool) {
  std::vector<CellRequest> requests = pool.allCells();
  std::map<const Unit*, bool> reads;
  llvm::erase_if(requests, [&](const CellRequest& request) {
    const auto [entry, isNew] = reads.try_emplace(request.unit);
    if (const auto traced = isNew ? llvm::expectedToOptional(traceUnit(project, *request.unit, {})) : std::nullopt) {
      entry->second = llvm::any_of((*traced)->trace->projectFiles(),
                                   [&](const FileTrace& file) { return edited.contains(file.source->path); });
    }
    return !entry->second;
  });
  return requests;
}

/// What the edits broke, if anything. The edited files are in place afterwards only if they broke nothing.
Expected<std::string> undoIfHarmful(const Originals& originals, Project& project, CompilerPool& pool) {
  const std::vector<CellRequest> requests = cellsReading(originals, project, pool);
  std::vector<CellRequest> failing;
  std::vector<Cell> failures;
  for (std::vector<Cell> cells = pool.compile(requests); auto [request, cell] : llvm::zip(requests, cells)) {
    if (cell.result != Cell::Result::Fail) continue;
    failing.push_back(request);
    failures.push_back(std::move(cell));
  }
  if (failing.empty()) return "";
  Originals edited;
  for (const std::string& path : llvm::make_first_range(originals)) {
    if (Error error = readBytes(path).moveInto(edited[path])) return error;
  }
  if (Error error = restore(originals, project)) return error;
  for (const std::vector<Cell> cells = pool.compile(failing); auto [before, after] : llvm::zip(cells, failures)) {
    if (before.result == Cell::Result::Pass)
      return fmt("{0} on {1}: {2}", after.file, after.target, after.causes.front().message);
  }
  if (Error error = restore(edited, project)) return error;
  return "";
}

}  // namespace

Expected<size_t> proposeFixes(Transaction& transaction, const Results& results, bool unsafe) {
  std::vector<Change> changes;
  for (const Finding& finding : results.findings) {
    if (finding.fix && (finding.fix->isSafe() || unsafe)) changes.push_back(finding.fix->edits);
  }
  auto outcomes = transaction.propose(changes, [](Attempt&) { return std::vector<Objection>(); });
  if (!outcomes) return outcomes.takeError();
  return llvm::count_if(*outcomes, [](const Outcome& outcome) { return outcome.kind == Outcome::Kind::Kept; });
}

Expected<Results> fixProject(Project& project, Results results, const RunOptions& options, bool unsafe,
                             CompilerPool* pool) {
  Originals originals;
  size_t fixed = 0;
  for (int round = 0; round < kRoundLimit; ++round) {
    Transaction transaction(project.files, project.boundary);
    auto count = proposeFixes(transaction, results, unsafe);
    if (!count) return count.takeError();
    if (*count == 0) break;
    for (const std::string& path : transaction.editedFiles()) {
      auto bytes = readBytes(path);
      if (!bytes) return bytes.takeError();
      originals.try_emplace(path, *bytes);
    }
    if (Error error = transaction.commit()) return error;
    fixed += *count;
    project.files = {};
    if (Error error = checkProject(project, options).moveInto(results)) return error;
  }
  auto harm = pool != nullptr && fixed > 0 ? undoIfHarmful(originals, project, *pool) : std::string();
  if (!harm) return harm.takeError();
  if (harm->empty()) {
    results.remarks.push_back(fmt("fixed {0} in {1}", plural(fixed, "finding"), plural(originals.size(), "file")));
    return results;
  }
  if (Error error = checkProject(project, options).moveInto(results)) return error;
  results.remarks.push_back("the fixes were rolled back, because they broke " + *harm);
  return results;
}

}  // namespace cuvet
