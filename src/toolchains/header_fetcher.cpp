#include "toolchains/header_fetcher.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "support/progress.h"
#include "support/workers.h"

namespace cuvet {
namespace {

constexpr WorkerLimits kDownloadLimits{.jobs = 4, .seconds = 3600};

std::string nameOf(const HeaderSet* set) { return fmt("{0} {1}", set->name, set->version); }

}  // namespace

std::vector<const HeaderSet*> HeaderFetcher::missingAmong(ArrayRef<const HeaderSet*> sets) const {
  std::vector<const HeaderSet*> missing;
  llvm::copy_if(sets, std::back_inserter(missing),
                [&](const HeaderSet* set) { return !llvm::is_contained(lacking_, set) && !set->isFetched(); });
  return missing;
}

bool HeaderFetcher::fetch(ArrayRef<const HeaderSet*> sets) {
  const std::vector<const HeaderSet*> missing = missingAmong(sets);
  if (offline_ || missing.empty()) {
    llvm::append_range(lacking_, missing);
    return false;
  }
  notify(
      fmt("fetching the headers of {0}; this needs the network once", joinProse(llvm::map_to_vector(missing, nameOf))));
  Progress progress("fetching headers", missing.size());
  std::vector<std::string> failures(missing.size());
  runWorkers(
      missing.size(), kDownloadLimits,
      [&](size_t index) -> Expected<std::string> {
        if (Error error = fetchHeaderSet(*missing[index])) return error;
        return "fetched";
      },
      [&](size_t index, Expected<std::string> outcome) {
        progress.advance(nameOf(missing[index]));
        if (!outcome) failures[index] = toString(outcome.takeError());
      });
  for (const auto [set, reason] : llvm::zip(missing, failures)) {
    if (reason.empty()) continue;
    lacking_.push_back(set);
    if (firstFailure_.empty()) firstFailure_ = splitOn(reason, '\n').back().trim().str();
  }
  return llvm::any_of(failures, std::mem_fn(&std::string::empty));
}

std::string HeaderFetcher::shortfall() const {
  if (lacking_.empty()) return "";
  return fmt("the headers of {0} {1}", joinProse(llvm::map_to_vector(lacking_, nameOf)),
             offline_ ? "were not fetched, because of --offline" : fmt("could not be fetched ({0})", firstFailure_));
}

}  // namespace cuvet
