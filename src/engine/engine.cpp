#include "engine/engine.h"

#include "engine/error_judge.h"
#include "engine/planner.h"
#include "facts/targets.h"

namespace cuvet {
namespace {

std::vector<Target> witnessTargets() {
  const std::vector<Version>& releases = cudaFacts().releases();
  Strings names;
  for (const Version release : {kReferenceRelease, releases.front(), releases.back()})
    names.push_back(fmt("nvcc@{0}+gcc", release.str()));
  return llvm::cantFail(expandTargets(names));
}

std::optional<Explainer> reasonToSkip(const Unit& unit, const Trace& trace, const RunOptions& options) {
  if (!unit.named && !concernsGpu(trace)) return Explainer::NoGpuCode;
  const auto isChanged = [&](const SourceFile* file) { return options.changedFiles->contains(file->path); };
  if (options.changedFiles && llvm::none_of(llvm::make_first_range(trace.files), isChanged))
    return Explainer::Unchanged;
  return std::nullopt;
}

}  // namespace

/// All the work on one unit.
struct Engine::Inquiry {
  UnitResult& result;
  std::unique_ptr<Subject> subject;
  Job first;
  /// The cohorts to parse next, and those that have not been.
  std::vector<Cohort> due;
  std::vector<Cohort> left;
  std::vector<Job> further;
  Unit witnessUnit;
  std::unique_ptr<Subject> witnessSubject;
  std::vector<Job> witnessJobs;

  bool isLive() const { return !result.skipped && !first.hasFailed; }
};

Engine::Engine(const Project& project, const RunOptions& options)
    : options_(options),
      firstKey_(firstEnvironmentKey(project.targets)),
      environments_(project.settings, options.offline),
      scheduler_(options),
      witnesses_(witnessTargets()) {}

Expected<std::unique_ptr<Engine>> Engine::create(const Project& project, const RunOptions& options) {
  std::unique_ptr<Engine> engine(new Engine(project, options));
  engine->environments_.fetch({engine->firstKey_});
  auto first = engine->environments_.get(engine->firstKey_);
  if (!first) return first.takeError();
  engine->first_ = &*first;
  return engine;
}

Expected<std::vector<UnitResult>> Engine::analyse(Project& project, ArrayRef<const Unit*> units, Purpose purpose,
                                                  Preview preview) {
  std::vector<UnitResult> results;
  for (const Unit* unit : units) results.push_back({unit});
  Inquiries inquiries = open(project, results, purpose);
  std::set<std::string> headers;
  for (const Inquiry& inquiry : inquiries)
    headers.insert(inquiry.subject->toolkitHeaders.begin(), inquiry.subject->toolkitHeaders.end());
  if (environments_.fetchLibrariesFor(headers)) {
    first_ = &llvm::cantFail(environments_.get(firstKey_));
    return analyse(project, units, purpose, preview);
  }
  if (Error error = runFirstJobs(project, inquiries, purpose)) return error;
  if (!options_.quick) {
    if (preview && environments_.mustDownload(keysDueIn(inquiries))) preview(firstResultsOf(inquiries));
    if (Error error = runCohorts(project, inquiries, purpose)) return error;
    for (Inquiry& inquiry : inquiries) {
      if (inquiry.isLive() && ErrorJudge(inquiry.first, inquiry.further).targetsDisagree())
        inquiry.due = std::move(inquiry.left);
    }
    if (Error error = runCohorts(project, inquiries, purpose)) return error;
    if (Error error = runWitnesses(project, inquiries, purpose)) return error;
  }
  for (Inquiry& inquiry : inquiries) close(inquiry);
  return results;
}

std::set<EnvironmentKey> Engine::keysDueIn(const Inquiries& inquiries) {
  std::set<EnvironmentKey> keys;
  for (const Inquiry& inquiry : inquiries) {
    for (const Cohort& cohort : inquiry.due) keys.insert(cohort.key);
  }
  return keys;
}

std::vector<UnitResult> Engine::firstResultsOf(const Inquiries& inquiries) {
  std::vector<UnitResult> results;
  for (const Inquiry& inquiry : inquiries) {
    if (!inquiry.isLive()) continue;
    results.push_back(inquiry.result);
    results.back().analysis.findings = inquiry.first.analysis.findings;
  }
  return results;
}

Engine::Inquiries Engine::open(Project& project, llvm::MutableArrayRef<UnitResult> results, Purpose purpose) const {
  Inquiries inquiries;
  for (UnitResult& result : results) {
    const Unit& unit = *result.unit;
    auto traced = traceUnit(project, unit, first_->headers);
    if (!traced) {
      result.analysis.unanalyzed.push_back({unit.command.file, toString(traced.takeError()), unit.targets});
      result.hasFailed = true;
      continue;
    }
    if (purpose == Purpose::Check) result.skipped = reasonToSkip(unit, *(*traced)->trace, options_);
    if (result.skipped == Explainer::NoGpuCode) continue;
    Inquiry& inquiry = inquiries.emplace_back(result, subjectOf(unit, project.targets, **traced, *first_));
    inquiry.first = firstJob(*inquiry.subject, *first_, options_);
    result.files = inquiry.subject->files;
  }
  return inquiries;
}

Error Engine::runFirstJobs(Project& project, Inquiries& inquiries, Purpose purpose) {
  std::vector<Job*> jobs;
  std::vector<Job> sharers;
  for (Inquiry& inquiry : inquiries) {
    if (inquiry.result.skipped) {
      sharers.push_back(inquiry.first);
    } else {
      jobs.push_back(&inquiry.first);
    }
  }
  if (Error error = scheduler_.run(project.files, jobs, purpose, "checking", sharers)) return error;
  for (Inquiry& inquiry : inquiries) {
    if (!inquiry.isLive()) continue;
    inquiry.left = cohortsOf(*inquiry.subject);
    inquiry.due = takeNeededCohorts(inquiry.left, inquiry.first);
  }
  return Error::success();
}

Error Engine::runCohorts(Project& project, Inquiries& inquiries, Purpose purpose) {
  environments_.fetch(keysDueIn(inquiries));
  std::vector<Job*> jobs;
  for (Inquiry& inquiry : inquiries) {
    auto planned = jobsFor(*inquiry.subject, std::exchange(inquiry.due, {}), environments_, &inquiry.first);
    if (!planned) return planned.takeError();
    llvm::append_range(inquiry.further, *planned);
    for (Job& job : llvm::MutableArrayRef(inquiry.further).take_back(planned->size())) jobs.push_back(&job);
  }
  return scheduler_.run(project.files, jobs, purpose, "checking in each environment");
}

Error Engine::runWitnesses(Project& project, Inquiries& inquiries, Purpose purpose) {
  std::vector<Job*> jobs;
  for (Inquiry& inquiry : inquiries) {
    if (!inquiry.isLive() || !ErrorJudge(inquiry.first, inquiry.further).lacksWitness()) continue;
    inquiry.witnessUnit = {inquiry.subject->unit.command};
    std::set<EnvironmentKey> keys;
    for (const auto [index, witness] : llvm::enumerate(witnesses_)) {
      const EnvironmentKey key = environmentKeyOf(witness);
      const auto isThere = [&](const Job& job) {
        return EnvironmentKey{job.environment->release, job.environment->standardLibrary} == key;
      };
      if (llvm::any_of(inquiry.further, isThere)) continue;
      inquiry.witnessUnit.targets.insert(index);
      keys.insert(key);
    }
    if (keys.empty()) continue;
    environments_.fetch(keys);
    auto traced = traceUnit(project.files, inquiry.witnessUnit, witnesses_, first_->headers);
    if (!traced) {
      // Code for releases that the user did not ask about need not be sound.
      llvm::consumeError(traced.takeError());
      continue;
    }
    inquiry.witnessSubject = subjectOf(inquiry.witnessUnit, witnesses_, **traced, *first_);
    const Subject& subject = *inquiry.witnessSubject;
    if (Error error = jobsFor(subject, cohortsOf(subject), environments_, nullptr).moveInto(inquiry.witnessJobs))
      return error;
    llvm::append_range(jobs, llvm::make_pointer_range(inquiry.witnessJobs));
  }
  return scheduler_.run(project.files, jobs, purpose, "comparing with other releases");
}

void Engine::close(Inquiry& inquiry) const {
  UnitResult& result = inquiry.result;
  if (result.skipped) return;
  ErrorJudge judge(inquiry.first, inquiry.further);
  for (const size_t index : inquiry.witnessUnit.targets) {
    std::vector<const Job*> jobs;
    for (const Job& job : inquiry.witnessJobs) {
      if (job.targets().contains(index) && job.environment->release == witnesses_[index].cuda) jobs.push_back(&job);
    }
    judge.addWitness(witnesses_[index].name, jobs);
  }
  result.analysis = std::move(judge).finish();
  result.hasFailed = inquiry.first.hasFailed;
  result.environments = {first_};
  for (const Job& job : inquiry.further) appendUnique(result.environments, job.environment);
  if (!options_.quick && !result.hasFailed && !inquiry.subject->lacksToolkitHeader)
    result.judgedByHeaders =
        targetsJudgedByHeaders(*inquiry.subject, inquiry.first.analysis.kinship, result.environments);
  for (const Job& job : inquiry.witnessJobs) appendUnique(result.environments, job.environment);
}

}  // namespace cuvet
