#include "check/scheduler.h"

#include "facts/knowledge.h"
#include "guards/classes.h"
#include "support/heap.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

std::string describeCommand(const CompileCommand& command) {
  std::string text =
      fmt("{0} {1} {2} {3} {4} {5} {6}", command.file, static_cast<int>(command.origin), command.usesNvcc,
          command.writtenOnWindows, static_cast<int>(command.language), command.standard, command.archKeyword);
  text += "\n" + command.link;
  for (const auto& define : command.defines)
    text += fmt("\n{0} {1} {2}", define.value.has_value(), define.name, define.value.value_or(""));
  for (const auto* options : {&command.options, &command.refusedOptions}) {
    for (const auto& option : *options) text += fmt("\n--{0}={1}", option.name, option.value);
  }
  if (command.shorthandArch) text += "\n-arch=" + command.shorthandArch->str();
  for (const auto* archs : {&command.virtualArchs, &command.realArchs})
    text += "\n" + llvm::join(llvm::map_range(*archs, std::mem_fn(&Arch::str)), " ");
  for (const Strings* list : {&command.includeFolders, &command.systemFolders, &command.forcedIncludes,
                              &command.hostFlags, &command.unknownFlags}) {
    text += "\n" + shellQuoted(*list);
  }
  return text;
}

std::string describeMachine(const MachineHeaders& machine) {
  std::string text;
  for (const Strings* folders : {&machine.toolkitFolders, &machine.systemFolders}) {
    for (const std::string& folder : *folders) text += fmt("{0} {1}\n", folder, fileStamp(folder));
  }
  return text;
}

/// The files of the project that the libraries' own #include lines find in place of the libraries' headers.
const Strings& shadowingHeadersIn(const std::string& folder) {
  static llvm::StringMap<Strings> byFolder;
  const auto [entry, isNew] = byFolder.try_emplace(folder);
  if (!isNew) return entry->second;
  const auto holdsHeaders = [&](StringRef inner) {
    const std::string prefix = inner.drop_front(folder.size()).ltrim('/').str() + "/";
    return !libstdcxxFacts().rowsStartingWith("headers", prefix).empty() ||
           !cudaFacts().rowsStartingWith("headers", prefix).empty();
  };
  for (const std::string& path : listFiles(folder, holdsHeaders)) {
    const StringRef name = StringRef(path).drop_front(folder.size()).ltrim('/');
    if (libstdcxxFacts().hasHeader(name) || cudaFacts().hasHeader(name)) entry->second.push_back(path);
  }
  return entry->second;
}

Strings shadowingHeaders(const HeaderSearch& search) {
  Strings paths;
  for (const std::string& folder : search.projectFolders) llvm::append_range(paths, shadowingHeadersIn(folder));
  return paths;
}

/// All that the files and their absence decide: their text, where each #include leads, and how conditions fall.
std::string describeInputs(const TracedUnit& traced) {
  const Trace& trace = *traced.trace;
  std::string text;
  for (const auto& [source, file] : trace.files) {
    text += fmt("\n{0} {1} {2} ", source->path, source->contentDigest, file.external);
    for (const Decision& decision : llvm::make_second_range(file.decisions))
      text += std::to_string(decision.whenTrue.size()) + " " + std::to_string(decision.undecided.size()) + ",";
  }
  for (const Inclusion& inclusion : trace.inclusions) text += "\n" + inclusion.found.path;
  for (const std::string& path : shadowingHeaders(traced.search)) text += fmt("\n{0} {1}", path, fileStamp(path));
  return text;
}

Expected<Analysis> analysisFrom(const json::Value& value) {
  Analysis analysis;
  json::Path::Root root;
  if (!fromJSON(value, analysis, root))
    return failure("its worker's result is unreadable: {0}", toString(root.getError()));
  return analysis;
}

void giveUp(UnitResult& result, Error cause) {
  result.analysis.unanalyzed.push_back({result.unit->command.file, toString(std::move(cause)), result.unit->targets});
  result.hasFailed = true;
}

}  // namespace

Scheduler::Scheduler(Toolchain toolkit, Strings systemFolders, const RunOptions& options)
    : toolkit_(std::move(toolkit)),
      machine_{toolkit_.includeFolders, std::move(systemFolders)},
      options_(options),
      cache_(options.useCache),
      machineKey_(describeMachine(machine_)),
      preambles_(cache_, machineKey_) {}

Expected<std::vector<UnitResult>> Scheduler::analyse(Project& project, ArrayRef<const Unit*> units, Purpose purpose) {
  std::vector<UnitResult> results(units.size());
  std::vector<Job> jobs;
  for (auto [unit, result] : llvm::zip(units, results)) {
    result.unit = unit;
    if (auto job = plan(project, result, purpose)) jobs.push_back(std::move(*job));
  }
  if (Error error = preambles_.prepare(options_.limits)) return error;
  if (jobs.empty()) return results;
  // The largest files go first, so that no core is left alone with one at the end.
  llvm::stable_sort(jobs, [](const Job& a, const Job& b) { return a.weight > b.weight; });
  // Read here, it is there for every worker.
  knowledgeEntries();
  Progress progress(purpose == Purpose::Check ? "checking" : "proving the fixes", jobs.size());
  runWorkers(
      jobs.size(), options_.limits, [&](size_t index) { return work(project, jobs[index]); },
      [&](size_t index, Expected<std::string> output) {
        finish(jobs[index], std::move(output));
        progress.advance(displayPath(jobs[index].result->unit->command.file));
      });
  cache_.prune();
  return results;
}

std::optional<Scheduler::Job> Scheduler::plan(Project& project, UnitResult& result, Purpose purpose) {
  const Unit& unit = *result.unit;
  auto traced = traceUnit(project, unit, machine_);
  if (!traced) {
    giveUp(result, traced.takeError());
    return std::nullopt;
  }
  const Trace& trace = *(*traced)->trace;
  for (const FileTrace& file : trace.projectFiles()) result.files.push_back(file.source);
  if (purpose == Purpose::Check && !unit.named && !concernsGpu(trace)) {
    result.skipped = Explainer::NoGpuCode;
    return std::nullopt;
  }

  // Files whose results are cached still count towards the preamble, so that it is the same one next time.
  Job job{&result};
  const auto preamble = preambleFor(trace, dialectFor(unit.command, (*traced)->search, toolkit_));
  if (preamble && shadowingHeaders((*traced)->search).empty()) job.sharing = preambles_.join(*preamble);
  const auto isChanged = [&](const SourceFile* file) { return options_.changedFiles->contains(file->path); };
  if (purpose == Purpose::Check && options_.changedFiles &&
      llvm::none_of(llvm::make_first_range(trace.files), isChanged)) {
    result.skipped = Explainer::Unchanged;
    return std::nullopt;
  }

  // Reasons name files as seen from the working folder.
  std::string key = machineKey_ + absolutePath(".") + "\n" + describeCommand(unit.command);
  for (const size_t index : unit.targets) key += fmt("\n{0} {1}", index, project.targets[index].name);
  job.key = digest(key + describeInputs(**traced));
  if (auto analysis = recall(job.key, purpose)) {
    result.analysis = std::move(*analysis);
    return std::nullopt;
  }
  for (const SourceFile* file : result.files) job.weight += file->text.size();
  if (job.sharing) preambles_.expectParses(*job.sharing, PassClasses(trace).cover({}).size());
  return job;
}

std::optional<Analysis> Scheduler::recall(const std::string& key, Purpose purpose) const {
  if (const auto known = remembered_.find(key); known != remembered_.end()) return known->second;
  // The cache holds no details.
  const auto cached = purpose == Purpose::Check ? cache_.get(key) : std::nullopt;
  return cached ? llvm::expectedToOptional(analysisFrom(*cached)) : std::nullopt;
}

Expected<std::string> Scheduler::work(Project& project, const Job& job) const {
  preferHugePages();
  const Unit& unit = *job.result->unit;
  auto traced = traceUnit(project, unit, machine_);
  if (!traced) return traced.takeError();
  auto analysis = cuvet::analyse(*(*traced)->trace, dialectFor(unit.command, (*traced)->search, toolkit_),
                                 job.sharing ? preambles_.find(*job.sharing) : nullptr, options_.detail);
  if (!analysis) return analysis.takeError();
  return fmt("{0}", toJSON(*analysis));
}

void Scheduler::finish(const Job& job, Expected<std::string> output) {
  auto value = output ? json::parse(*output) : output.takeError();
  auto analysis = value ? analysisFrom(*value) : value.takeError();
  if (!analysis) return giveUp(*job.result, analysis.takeError());
  if (options_.detail != Detail::None) remembered_[job.key] = *analysis;
  job.result->analysis = std::move(*analysis);
  value->getAsObject()->erase("laterErrors");
  value->getAsObject()->erase("meanings");
  cache_.put(job.key, *value);
}

}  // namespace cuvet
