#include "report/matrix_report.h"

#include <llvm/ADT/MapVector.h>

#include "facts/target_names.h"
#include "facts/targets.h"
#include "report/table.h"

namespace cuvet {
namespace {

using Result = Cell::Result;
constexpr size_t kListLimit = 5;
constexpr size_t kErrorLimit = 50;

struct Hits {
  const Cell* first = nullptr;
  const Cell::Cause* cause = nullptr;
  Strings targets;
  Strings files;
};

std::string describe(const Strings& names, const Strings& allNames) {
  const auto targets = llvm::expectedToOptional(expandTargets(allNames));
  if (!targets || targets->size() != allNames.size()) return llvm::join(names, ", ");
  TargetSet set;
  for (const std::string& name : names) set.insert(llvm::find(allNames, name) - allNames.begin());
  return llvm::join(llvm::make_first_range(targetRuns(set, *targets, [](size_t, size_t) { return true; })), ", ");
}

void writeErrors(llvm::raw_ostream& out, const MatrixResults& results, const Strings& targets) {
  llvm::MapVector<std::string, Hits, std::map<std::string, unsigned>> errors;
  for (const Cell& cell : results.cells) {
    for (const Cell::Cause& cause : cell.causes) {
      // A toolkit's header has another path and line in each release.
      const LogPlace& own = cause.origin;
      Hits& hits = errors[fmt("{0}:{1}:{2}", cause.place == own ? own.file : "", cause.place == own ? own.line : 0,
                              cause.message)];
      if (hits.first == nullptr) {
        hits.first = &cell;
        hits.cause = &cause;
      }
      appendUnique(hits.targets, cell.target);
      appendUnique(hits.files, cell.file);
    }
  }
  for (const auto& [key, hits] : errors.getArrayRef().take_front(kErrorLimit)) {
    const Cell::Cause& cause = *hits.cause;
    out << styled("error", Style::Red) << ": " << styled(printable(cause.message), Style::Bold) << "\n";
    if (!cause.place.file.empty())
      out << printable(fmt("  at:        {0}:{1}", cause.place.file, cause.place.line)) << "\n";
    if (!cause.origin.file.empty() && cause.origin != cause.place)
      out << printable(fmt("  from:      {0}:{1}", cause.origin.file, cause.origin.line)) << "\n";
    Strings files = ArrayRef(hits.files).take_front(kListLimit);
    if (hits.files.size() > kListLimit) files.push_back(fmt("{0} more", hits.files.size() - kListLimit));
    out << "  targets:   " << printable(describe(hits.targets, targets))
        << "\n  files:     " << printable(joinProse(files))
        << "\n  reproduce: " << printable(shellQuoted(hits.first->command)) << "\n\n";
  }
  if (errors.size() > kErrorLimit)
    out << fmt("and {0} more; --format json lists them all\n\n", errors.size() - kErrorLimit);
}

}  // namespace

void writeMatrixText(llvm::raw_ostream& out, const MatrixResults& results) {
  Strings targets;
  for (const Cell& cell : results.cells) appendUnique(targets, cell.target);
  writeErrors(out, results, targets);
  std::vector<Strings> rows = {{"Target", "Result", "Pass", "Fail", "Unavailable"}};
  llvm::MapVector<StringRef, Strings> reasons;
  for (const std::string& target : targets) {
    std::array<size_t, 3> counts{};
    for (const Cell& cell : results.cells) {
      if (cell.target != target) continue;
      ++counts[static_cast<size_t>(cell.result)];
      if (cell.result == Result::Unavailable) appendUnique(reasons[cell.reason], target);
    }
    const auto [passed, failed, unavailable] = counts;
    std::string verdict = unavailable > 0 || !results.missingShards.empty()
                              ? styled(passed > 0 ? "incomplete" : "unavailable", Style::Yellow)
                              : styled("pass", Style::Green);
    if (failed > 0) verdict = styled("fail", Style::Red);
    rows.push_back(
        {printable(target), verdict, std::to_string(passed), std::to_string(failed), std::to_string(unavailable)});
  }
  writeTable(out, rows);
  for (const auto& [reason, names] : reasons)
    out << "\n"
        << styled("unavailable", Style::Yellow) << " " << printable(describe(names, targets) + ": " + reason.str());
  Strings standIns;
  for (const Cell& cell : results.cells)
    llvm::for_each(cell.standIns, [&](const std::string& one) { appendUnique(standIns, one); });
  if (!standIns.empty())
    out << "\n" << styled("stood in", Style::Yellow) << " " << printable(llvm::join(standIns, "; "));
  if (!results.missingShards.empty())
    out << "\n"
        << styled("missing", Style::Yellow) << " the results of shard " << printable(joinProse(results.missingShards));
  out << fmt("\n{0}: {1} passed, {2} failed, {3} unavailable; {4} from the cache.\n",
             plural(results.cells.size(), "cell"), results.count(Result::Pass), results.count(Result::Fail),
             results.count(Result::Unavailable),
             llvm::count_if(results.cells, [](const Cell& cell) { return cell.cached; }));
}

}  // namespace cuvet
