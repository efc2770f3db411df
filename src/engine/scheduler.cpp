#include "engine/scheduler.h"

#include "facts/knowledge.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

Expected<Analysis> analysisFrom(const json::Value& value) {
  Analysis analysis;
  json::Path::Root root;
  if (!fromJSON(value, analysis, root))
    return failure("its worker's result is unreadable: {0}", toString(root.getError()));
  return analysis;
}

std::string describeSet(const PassSet& set) {
  return llvm::join(llvm::map_range(set, [](size_t pass) { return std::to_string(pass); }), ",");
}

std::string keyOf(const Job& job) {
  const Assignment& assignment = job.assignment;
  return digest(fmt("{0} {1} {2} {3} {4} {5} {6} {7}/{8}", job.subject->identity, job.environment->identity,
                    job.standard, job.arch.value_or(Arch()).str(), assignment.parsesEveryClass,
                    describeSet(assignment.members), describeSet(assignment.bystanders), assignment.share,
                    assignment.shares));
}

size_t parsesIn(const Job& job) { return job.assignment.members.empty() ? job.subject->classes.size() : 1; }

size_t weightOf(const Job& job) {
  size_t bytes = 0;
  for (const SourceFile* file : job.subject->files) bytes += file->text.size();
  return bytes * parsesIn(job);
}

}  // namespace

TargetSet Job::targets() const {
  if (assignment.members.empty()) return subject->unit.targets;
  return subject->passes.targetsOf(assignment.members | assignment.bystanders);
}

Error Scheduler::run(SourceFiles& files, ArrayRef<Job*> jobs, Purpose purpose, StringRef label, ArrayRef<Job> sharers) {
  for (const Job& sharer : sharers) share(sharer);
  std::vector<Task> tasks;
  for (Job* job : jobs) {
    Task task{job, keyOf(*job), share(*job)};
    if (auto analysis = recall(task.key, *job, purpose)) {
      job->analysis = std::move(*analysis);
      continue;
    }
    task.weight = weightOf(*job);
    if (task.sharing) preambles_.expectParses(*task.sharing, parsesIn(*job));
    tasks.push_back(std::move(task));
  }
  if (Error error = preambles_.prepare(options_.limits)) return error;
  if (tasks.empty()) return Error::success();
  // The largest files go first, so that no core is left alone with one at the end.
  llvm::stable_sort(tasks, [](const Task& a, const Task& b) { return a.weight > b.weight; });
  // Read here, it is there for every worker.
  knowledgeEntries();
  Progress progress(purpose == Purpose::Check ? label.str() : "proving the fixes", tasks.size());
  runWorkers(
      tasks.size(), options_.limits, [&](size_t index) { return work(files, tasks[index]); },
      [&](size_t index, Expected<std::string> output) {
        finish(tasks[index], std::move(output));
        progress.advance(displayPath(tasks[index].job->subject->unit.command.file));
      });
  cache_.prune();
  return Error::success();
}

bool Scheduler::mustParse(ArrayRef<Job*> jobs, Purpose purpose) const {
  return llvm::any_of(jobs, [&](const Job* job) { return !recall(keyOf(*job), *job, purpose); });
}

Dialect Scheduler::adapt(Dialect dialect, const Job& job) const {
  moveToEnvironment(dialect, *job.environment);
  dialect.standard = job.standard;
  dialect.arch = job.arch;
  dialect.readsLibraryBodies = !options_.quick || dialect.rocm;
  return dialect;
}

std::optional<std::string> Scheduler::share(const Job& job) {
  const std::optional<Preamble>& preamble = job.subject->preamble;
  if (!preamble) return std::nullopt;
  return preambles_.join({adapt(preamble->dialect, job), preamble->headers, preamble->inputs},
                         job.environment->identity);
}

std::optional<Analysis> Scheduler::recall(const std::string& key, const Job& job, Purpose purpose) const {
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  // The cache holds no details.
  if (purpose == Purpose::Proof && job.assignment.detail != Detail::None) return std::nullopt;
  const auto cached = cache_.get(key);
  return cached ? llvm::expectedToOptional(analysisFrom(*cached)) : std::nullopt;
}

Expected<std::string> Scheduler::work(SourceFiles& files, const Task& task) const {
  const Job& job = *task.job;
  auto traced = traceUnit(files, job.subject->unit, job.subject->targets, job.environment->headers);
  if (!traced) return traced.takeError();
  const BuiltPreamble* preamble = task.sharing ? preambles_.find(*task.sharing) : nullptr;
  auto analysis = analyse(*(*traced)->trace, adapt(job.subject->dialect, job), preamble, job.assignment);
  if (!analysis) return analysis.takeError();
  return fmt("{0}", toJSON(*analysis));
}

void Scheduler::finish(const Task& task, Expected<std::string> output) {
  Job& job = *task.job;
  auto value = output ? json::parse(*output) : output.takeError();
  auto analysis = value ? analysisFrom(*value) : value.takeError();
  if (!analysis) {
    job.analysis.unanalyzed.push_back({job.subject->unit.command.file, toString(analysis.takeError()), job.targets()});
    job.hasFailed = true;
    return;
  }
  if (options_.detail != Detail::None) remembered_[task.key] = *analysis;
  job.analysis = std::move(*analysis);
  value->getAsObject()->erase("laterErrors");
  value->getAsObject()->erase("meanings");
  cache_.put(task.key, *value);
}

}  // namespace cuvet
