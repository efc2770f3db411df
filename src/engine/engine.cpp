#include "engine/engine.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "engine/planner.h"
#include "engine/windows_jobs.h"
#include "engine/witnesses.h"
#include "project/libraries.h"

namespace cuvet {
namespace {

/// About a minute of parses.
constexpr size_t kManyCohorts = 64;

/// The shared headers of one torch take hundreds of megabytes, so the cache must be trimmed on the way.
std::vector<std::vector<Job*>> inBatchesOfVersions(ArrayRef<Job*> jobs) {
  constexpr size_t kVersionsAtOnce = 4;
  std::map<std::vector<LibraryPart>, size_t> positions;
  std::vector<std::vector<Job*>> batches;
  for (Job* job : jobs) {
    const size_t position =
        positions.try_emplace(partsOf(job->subject->unit.command.libraries), positions.size()).first->second;
    batches.resize(std::max(batches.size(), (position / kVersionsAtOnce) + 1));
    batches[position / kVersionsAtOnce].push_back(job);
  }
  return batches;
}

/// The units that have their source's newest libraries, and the others.
std::pair<std::vector<UnitResult*>, std::vector<UnitResult*>> splitByNewestLibraries(std::vector<UnitResult>& results) {
  llvm::StringMap<std::vector<LibraryPart>> newestByFile;
  for (const UnitResult& result : results) {
    std::vector<LibraryPart>& parts = newestByFile[result.unit->command.file];
    parts = std::max(parts, partsOf(result.unit->command.libraries));
  }
  std::vector<UnitResult*> newest;
  std::vector<UnitResult*> older;
  for (UnitResult& result : results) {
    const CompileCommand& command = result.unit->command;
    (partsOf(command.libraries) == newestByFile[command.file] ? newest : older).push_back(&result);
  }
  return {newest, older};
}

/// Most sources take one parse for the host and one for the device.
Error runInHalves(Scheduler& scheduler, SourceFiles& files, ArrayRef<Job*> jobs) {
  std::deque<Job> halves;
  std::vector<Job*> all = jobs;
  for (Job* job : jobs) {
    job->assignment.shares = 2;
    all.push_back(&halves.emplace_back(*job));
    halves.back().assignment.share = 1;
  }
  if (Error error = scheduler.run(files, all, Purpose::Check, "checking")) return error;
  for (const auto [job, half] : llvm::zip(jobs, halves)) {
    llvm::append_range(job->analysis.findings, half.analysis.findings);
    llvm::append_range(job->analysis.unanalyzed, half.analysis.unanalyzed);
    llvm::append_range(job->analysis.errors, half.analysis.errors);
    job->hasFailed |= half.hasFailed;
  }
  return Error::success();
}

std::optional<Explainer> reasonToSkip(const Unit& unit, const Trace& trace, const RunOptions& options) {
  if (!unit.named && !concernsGpu(trace)) return Explainer::NoGpuCode;
  const auto isChanged = [&](const SourceFile* file) { return options.changedFiles->contains(file->path); };
  if (options.changedFiles && llvm::none_of(llvm::make_first_range(trace.files), isChanged))
    return Explainer::Unchanged;
  return std::nullopt;
}

}  // namespace

/// A target that the user did not ask for, with its parses of one source.
struct Engine::Witness {
  std::vector<Target> targets;
  Unit unit;
  std::unique_ptr<Subject> subject;
  std::vector<Job> jobs;
};

/// All the work on one unit.
struct Engine::UnitWork {
  UnitResult& result;
  std::unique_ptr<Subject> subject;
  Job first;
  /// The cohorts to parse next, and those that have not been.
  std::vector<Cohort> due;
  std::vector<Cohort> left;
  std::vector<Job> further;
  std::vector<Job> onWindows;
  std::deque<Witness> witnesses;
  /// The work on the same source with other versions of its libraries.
  std::vector<const UnitWork*> siblings;

  bool isLive() const { return !result.skipped && !first.hasFailed; }

  /// Whether a parse like that of this witness has been planned, for the unit or for a sibling.
  bool hasParsed(const Target& witness) const {
    const auto isThere = [&](const Job& job) {
      return EnvironmentKey{job.environment->release, job.environment->standardLibrary} == environmentKeyOf(witness);
    };
    if (witness.libraries == partsOf(subject->unit.command.libraries)) return llvm::any_of(further, isThere);
    return llvm::any_of(siblings, [&](const UnitWork* sibling) {
      return partsOf(sibling->subject->unit.command.libraries) == witness.libraries;
    });
  }
};

Engine::Engine(const Project& project, const RunOptions& options)
    : options_(options),
      firstKey_(firstEnvironmentKey(project.targets)),
      environments_(project.settings, options.offline),
      scheduler_(options) {}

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
  Workload workload;
  // Each version of a library is read anew, so the newest goes first, and what it shows is told at once.
  const auto [newest, older] = splitByNewestLibraries(results);
  bool isCold = false;
  for (const std::vector<UnitResult*>* group : {&newest, &older}) {
    const size_t from = workload.size();
    if (Error error = openUnits(project, *group, purpose, workload)) return error;
    if (fetchToolkitLibraries(workload)) return analyse(project, units, purpose, preview);
    auto hasParsed = runFirstJobs(project, workload, from, purpose);
    if (!hasParsed) return hasParsed.takeError();
    isCold |= *hasParsed;
    if (preview && *hasParsed && group == &newest && !older.empty()) preview(firstResultsOf(workload));
  }
  joinSiblings(workload);
  if (!options_.quick) {
    size_t cohortsDue = 0;
    for (const UnitWork& work : workload) cohortsDue += work.due.size();
    const bool takesLong =
        (isCold && older.empty() && cohortsDue >= kManyCohorts) || environments_.mustDownload(keysDueIn(workload));
    if (preview && takesLong) preview(firstResultsOf(workload));
    if (Error error = runCohorts(project, workload, purpose)) return error;
    for (UnitWork& work : workload) {
      if (work.isLive() && ErrorJudge(work.first, work.further, work.onWindows).targetsDisagree())
        work.due = std::move(work.left);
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
    if (work.isLive()) keys.merge(windowsKeysFor(work.first));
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

Expected<const Environment&> Engine::firstEnvironmentOf(const Unit& unit, ArrayRef<Target> targets) {
  if (unit.command.libraries.empty()) return *first_;
  std::vector<Target> own;
  for (const size_t index : unit.targets) own.push_back(targets[index]);
  const EnvironmentKey key = firstEnvironmentKey(own);
  environments_.fetch({key});
  return environments_.get(key);
}

Error Engine::openUnit(Project& project, UnitResult& result, Purpose purpose, Workload& workload) {
  const Unit& unit = *result.unit;
  auto environment = firstEnvironmentOf(unit, project.targets);
  if (!environment) return environment.takeError();
  auto traced = traceUnit(project, unit, environment->headers);
  if (!traced) {
    result.analysis.unanalyzed.push_back({unit.command.file, toString(traced.takeError()), unit.targets});
    result.hasFailed = true;
    return Error::success();
  }
  if (purpose == Purpose::Check) result.skipped = reasonToSkip(unit, *(*traced)->trace, options_);
  if (result.skipped == Explainer::NoGpuCode) return Error::success();
  UnitWork& work = workload.emplace_back(result, subjectOf(unit, project.targets, **traced, *environment));
  work.first = firstJob(*work.subject, *environment, options_);
  result.files = work.subject->files;
  return Error::success();
}

void Engine::joinSiblings(Workload& workload) {
  llvm::StringMap<std::vector<UnitWork*>> byFile;
  for (UnitWork& work : workload) {
    const CompileCommand& command = work.result.unit->command;
    for (UnitWork* other : byFile[command.file]) {
      if (other->result.unit->command.libraries == command.libraries) continue;
      other->siblings.push_back(&work);
      work.siblings.push_back(other);
    }
    byFile[command.file].push_back(&work);
  }
}

Error Engine::openUnits(Project& project, ArrayRef<UnitResult*> results, Purpose purpose, Workload& workload) {
  const auto units = llvm::map_to_vector(results, [](const UnitResult* result) { return result->unit; });
  fetchLibraries(units, options_.offline);
  return forEachByLibraries(units, project.files,
                            [&](size_t index) { return openUnit(project, *results[index], purpose, workload); });
}

bool Engine::fetchToolkitLibraries(const Workload& workload) {
  std::set<std::string> headers;
  for (const UnitWork& work : workload)
    headers.insert(work.subject->toolkitHeaders.begin(), work.subject->toolkitHeaders.end());
  if (!environments_.fetchLibrariesFor(headers)) return false;
  first_ = &llvm::cantFail(environments_.get(firstKey_));
  return true;
}

Expected<bool> Engine::runFirstJobs(Project& project, Workload& workload, size_t from, Purpose purpose) {
  std::vector<Job*> jobs;
  std::vector<Job> sharers;
  for (UnitWork& work : llvm::drop_begin(workload, from)) {
    if (work.result.skipped) {
      sharers.push_back(work.first);
    } else {
      jobs.push_back(&work.first);
    }
  }
  const bool mustParse = scheduler_.mustParse(jobs, purpose);
  for (const std::vector<Job*>& batch : inBatchesOfVersions(jobs)) {
    if (Error error = runBatch(project, batch, purpose, sharers)) return error;
  }
  for (UnitWork& work : llvm::drop_begin(workload, from)) {
    if (!work.isLive()) continue;
    work.left = cohortsOf(*work.subject);
    work.due = takeNeededCohorts(work.left, work.first);
  }
  return mustParse;
}

Error Engine::runBatch(Project& project, ArrayRef<Job*> jobs, Purpose purpose, ArrayRef<Job> sharers) {
  if (options_.isHurried) return runInHalves(scheduler_, project.files, jobs);
  // Read here, a library's headers are there for every worker.
  std::map<std::vector<LibraryPart>, const Unit*> read;
  for (Job* job : jobs) {
    const Unit& unit = job->subject->unit;
    const std::vector<LibraryPart> parts = partsOf(unit.command.libraries);
    if (parts.empty() || read.contains(parts) || !scheduler_.mustParse(job, purpose)) continue;
    read[parts] = &unit;
    llvm::consumeError(traceUnit(project, unit, job->environment->headers).takeError());
  }
  Error error = scheduler_.run(project.files, jobs, purpose, "checking", sharers);
  for (const Unit* unit : llvm::make_second_range(read)) forgetLibrariesOf(*unit, project.files);
  return error;
}

Error Engine::runCohorts(Project& project, Workload& workload, Purpose purpose) {
  environments_.fetch(keysDueIn(workload));
  std::vector<Job*> jobs;
  for (UnitWork& work : workload) {
    auto planned = jobsFor(*work.subject, std::exchange(work.due, {}), environments_, &work.first);
    if (!planned) return planned.takeError();
    llvm::append_range(work.further, *planned);
    for (Job& job : llvm::MutableArrayRef(work.further).take_back(planned->size())) jobs.push_back(&job);
    if (!work.isLive() || !work.onWindows.empty()) continue;
    work.onWindows = windowsJobsFor(work.first, environments_);
    llvm::append_range(jobs, llvm::make_pointer_range(work.onWindows));
  }
  return scheduler_.run(project.files, jobs, purpose, "checking in each environment");
}

ErrorJudge Engine::judgeOf(const UnitWork& work) {
  ErrorJudge judge(work.first, work.further, work.onWindows);
  for (const UnitWork* sibling : work.siblings) {
    if (!sibling->isLive()) continue;
    std::vector<const Job*> jobs = {&sibling->first};
    llvm::append_range(jobs, llvm::make_pointer_range(sibling->further));
    judge.addWitness(sibling->subject->targets[sibling->subject->unit.targets.first()].name, jobs);
  }
  for (const Witness& witness : work.witnesses) {
    const Target& target = witness.targets.front();
    std::vector<const Job*> jobs;
    for (const Job& job : witness.jobs) {
      if (job.environment->release == target.cuda) jobs.push_back(&job);
    }
    judge.addWitness(target.name, jobs);
  }
  return judge;
}

Error Engine::addWitness(Project& project, UnitWork& work, Target target) {
  const EnvironmentKey key = environmentKeyOf(target);
  Witness& witness =
      work.witnesses.emplace_back(std::vector{std::move(target)}, Unit{work.subject->unit.command, TargetSet::of(0)});
  for (auto [library, part] : llvm::zip(witness.unit.command.libraries, witness.targets.front().libraries))
    library = supply(part, project.settings.libraries);
  fetchLibraries({&witness.unit}, options_.offline);
  environments_.fetch({key});
  const Environment& environment = *work.first.environment;
  auto traced = traceUnit(project.files, witness.unit, witness.targets, environment.headers);
  // Code for targets that the user did not ask about need not be sound.
  if (llvm::errorToBool(traced.takeError())) return Error::success();
  witness.subject = subjectOf(witness.unit, witness.targets, **traced, environment);
  if (witness.unit.command.libraries == work.subject->unit.command.libraries)
    return jobsFor(*witness.subject, cohortsOf(*witness.subject), environments_, nullptr).moveInto(witness.jobs);
  auto own = environments_.get(key);
  if (own) witness.jobs = {firstJob(*witness.subject, *own, options_)};
  return own.takeError();
}

Error Engine::runWitnesses(Project& project, Workload& workload, Purpose purpose) {
  std::vector<Job*> jobs;
  for (UnitWork& work : workload) {
    const Unit& unit = work.subject->unit;
    if (!work.isLive() || unit.command.isNative()) continue;
    std::set<OpenError::Party> parties = judgeOf(work).partiesWithoutWitness();
    std::vector<Target> targets;
    if (parties.erase(OpenError::Party::Part) > 0) targets = witnessesOfLibraries(unit, project);
    if (!parties.empty()) llvm::append_range(targets, witnessesOfToolkit(unit));
    for (const Target& target : targets) {
      if (work.hasParsed(target)) continue;
      if (Error error = addWitness(project, work, target)) return error;
      llvm::append_range(jobs, llvm::make_pointer_range(work.witnesses.back().jobs));
    }
  }
  return scheduler_.run(project.files, jobs, purpose, "comparing with other releases");
}

void Engine::close(UnitWork& work) const {
  UnitResult& result = work.result;
  if (result.skipped) return;
  result.analysis = judgeOf(work).finish();
  result.hasFailed = work.first.hasFailed;
  result.environments = {work.first.environment};
  for (const Job& job : work.further) appendUnique(result.environments, job.environment);
  if (!options_.quick && !result.hasFailed && !work.subject->lacksToolkitHeader)
    result.judgedByHeaders = targetsJudgedByHeaders(*work.subject, work.first.analysis.kinship, result.environments);
  for (const Job& job : work.onWindows) appendUnique(result.environments, job.environment);
  for (const Witness& witness : work.witnesses) {
    for (const Job& job : witness.jobs) appendUnique(result.environments, job.environment);
  }
}

}  // namespace cuvet
