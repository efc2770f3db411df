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
struct Engine::UnitWork {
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
  Workload workload = open(project, results, purpose);
  std::set<std::string> headers;
  for (const UnitWork& work : workload)
    headers.insert(work.subject->toolkitHeaders.begin(), work.subject->toolkitHeaders.end());
  if (environments_.fetchLibrariesFor(headers)) {
    first_ = &llvm::cantFail(environments_.get(firstKey_));
    return analyse(project, units, purpose, preview);
  }
  if (Error error = runFirstJobs(project, workload, purpose)) return error;
  if (!options_.quick) {
    if (preview && environments_.mustDownload(keysDueIn(workload))) preview(firstResultsOf(workload));
    if (Error error = runCohorts(project, workload, purpose)) return error;
    for (UnitWork& work : workload) {
      if (work.isLive() && ErrorJudge(work.first, work.further).targetsDisagree()) work.due = std::move(work.left);
    }
    if (Error error = runCohorts(project, workload, purpose)) return error;
    if (Error error = runWitnesses(project, workload, purpose)) return error;
  }
  for (UnitWork& work : workload) close(work);
  return results;
}

std::set<EnvironmentKey> Engine::keysDueIn(const Workload& workload) {
  std::set<EnvironmentKey> keys;
  for (const UnitWork& work : workload) {
    for (const Cohort& cohort : work.due) keys.insert(cohort.key);
  }
  return keys;
}

std::vector<UnitResult> Engine::firstResultsOf(const Workload& workload) {
  std::vector<UnitResult> results;
  for (const UnitWork& work : workload) {
    if (!work.isLive()) continue;
    results.push_back(work.result);
    results.back().analysis.findings = work.first.analysis.findings;
  }
  return results;
}

Engine::Workload Engine::open(Project& project, llvm::MutableArrayRef<UnitResult> results, Purpose purpose) const {
  Workload workload;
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
    UnitWork& work = workload.emplace_back(result, subjectOf(unit, project.targets, **traced, *first_));
    work.first = firstJob(*work.subject, *first_, options_);
    result.files = work.subject->files;
  }
  return workload;
}

Error Engine::runFirstJobs(Project& project, Workload& workload, Purpose purpose) {
  std::vector<Job*> jobs;
  std::vector<Job> sharers;
  for (UnitWork& work : workload) {
    if (work.result.skipped) {
      sharers.push_back(work.first);
    } else {
      jobs.push_back(&work.first);
    }
  }
  if (Error error = scheduler_.run(project.files, jobs, purpose, "checking", sharers)) return error;
  for (UnitWork& work : workload) {
    if (!work.isLive()) continue;
    work.left = cohortsOf(*work.subject);
    work.due = takeNeededCohorts(work.left, work.first);
  }
  return Error::success();
}

Error Engine::runCohorts(Project& project, Workload& workload, Purpose purpose) {
  environments_.fetch(keysDueIn(workload));
  std::vector<Job*> jobs;
  for (UnitWork& work : workload) {
    auto planned = jobsFor(*work.subject, std::exchange(work.due, {}), environments_, &work.first);
    if (!planned) return planned.takeError();
    llvm::append_range(work.further, *planned);
    for (Job& job : llvm::MutableArrayRef(work.further).take_back(planned->size())) jobs.push_back(&job);
  }
  return scheduler_.run(project.files, jobs, purpose, "checking in each environment");
}

Error Engine::runWitnesses(Project& project, Workload& workload, Purpose purpose) {
  std::vector<Job*> jobs;
  for (UnitWork& work : workload) {
    if (!work.isLive() || !ErrorJudge(work.first, work.further).lacksWitness()) continue;
    work.witnessUnit = {work.subject->unit.command};
    std::set<EnvironmentKey> keys;
    for (const auto [index, witness] : llvm::enumerate(witnesses_)) {
      const EnvironmentKey key = environmentKeyOf(witness);
      const auto isThere = [&](const Job& job) {
        return EnvironmentKey{job.environment->release, job.environment->standardLibrary} == key;
      };
      if (llvm::any_of(work.further, isThere)) continue;
      work.witnessUnit.targets.insert(index);
      keys.insert(key);
    }
    if (keys.empty()) continue;
    environments_.fetch(keys);
    auto traced = traceUnit(project.files, work.witnessUnit, witnesses_, first_->headers);
    if (!traced) {
      // Code for releases that the user did not ask about need not be sound.
      llvm::consumeError(traced.takeError());
      continue;
    }
    work.witnessSubject = subjectOf(work.witnessUnit, witnesses_, **traced, *first_);
    const Subject& subject = *work.witnessSubject;
    if (Error error = jobsFor(subject, cohortsOf(subject), environments_, nullptr).moveInto(work.witnessJobs))
      return error;
    llvm::append_range(jobs, llvm::make_pointer_range(work.witnessJobs));
  }
  return scheduler_.run(project.files, jobs, purpose, "comparing with other releases");
}

void Engine::close(UnitWork& work) const {
  UnitResult& result = work.result;
  if (result.skipped) return;
  ErrorJudge judge(work.first, work.further);
  for (const size_t index : work.witnessUnit.targets) {
    std::vector<const Job*> jobs;
    for (const Job& job : work.witnessJobs) {
      if (job.targets().contains(index) && job.environment->release == witnesses_[index].cuda) jobs.push_back(&job);
    }
    judge.addWitness(witnesses_[index].name, jobs);
  }
  result.analysis = std::move(judge).finish();
  result.hasFailed = work.first.hasFailed;
  result.environments = {first_};
  for (const Job& job : work.further) appendUnique(result.environments, job.environment);
  if (!options_.quick && !result.hasFailed && !work.subject->lacksToolkitHeader)
    result.judgedByHeaders = targetsJudgedByHeaders(*work.subject, work.first.analysis.kinship, result.environments);
  for (const Job& job : work.witnessJobs) appendUnique(result.environments, job.environment);
}

}  // namespace cuvet
