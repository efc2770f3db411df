#include "check/scheduler.h"

#include "facts/knowledge.h"
#include "frontend/preamble.h"
#include "guards/classes.h"
#include "guards/predefined.h"
#include "project/traced_unit.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/heap.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

std::string describeCommand(const CompileCommand& command) {
  std::string text =
      fmt("{0} {1} {2} {3} {4} {5} {6}", command.file, static_cast<int>(command.origin), command.usesNvcc,
          command.writtenOnWindows, static_cast<int>(command.language), command.standard, command.archKeyword);
  for (const auto& define : command.defines)
    text += fmt("\n{0} {1} {2}", define.value.has_value(), define.name, define.value.value_or(""));
  for (const auto& option : command.options) text += fmt("\n--{0}={1}", option.name, option.value);
  for (const auto* archs : {&command.virtualArchs, &command.realArchs})
    text += "\n" + llvm::join(llvm::map_range(*archs, std::mem_fn(&Arch::str)), " ");
  for (const Strings* list : {&command.includeFolders, &command.systemFolders, &command.forcedIncludes,
                              &command.hostFlags, &command.unknownFlags}) {
    text += "\n" + shellQuoted(*list);
  }
  return text;
}

std::optional<Analysis> analysisFrom(const json::Value& value) {
  Analysis analysis;
  json::Path::Root root;
  return fromJSON(value, analysis, root) ? std::optional(std::move(analysis)) : std::nullopt;
}

class Scheduler {
 public:
  Scheduler(Project& project, const Toolchain& toolkit, MachineHeaders machine, const RunOptions& options)
      : project_(project),
        toolkit_(toolkit),
        machine_(std::move(machine)),
        options_(options),
        cache_(options.useCache) {
    for (const Strings* folders : {&machine_.toolkitFolders, &machine_.systemFolders}) {
      for (const std::string& folder : *folders) machineKey_ += fmt("{0} {1}\n", folder, fileStamp(folder));
    }
  }

  Expected<std::vector<UnitResult>> run(ArrayRef<const Unit*> units) {
    for (const Unit* unit : units) plan(*unit);
    if (jobs_.empty()) return std::move(results_);
    auto scratch = TemporaryFolder::create();
    if (!scratch) return scratch.takeError();
    buildPreambles(*scratch);
    // The largest files go first, so that no core is left alone with one at the end.
    llvm::stable_sort(jobs_, [](const Job& a, const Job& b) { return a.weight > b.weight; });
    // Read here, it is there for every worker.
    knowledgeEntries();
    Progress progress("checking", jobs_.size());
    runWorkers(
        jobs_.size(), options_.limits, [&](size_t index) { return work(jobs_[index]); },
        [&](size_t index, Expected<std::string> output) {
          finish(jobs_[index], std::move(output));
          progress.advance(displayPath(results_[jobs_[index].result].unit->command.file));
        });
    cache_.prune();
    return std::move(results_);
  }

 private:
  struct Group {
    Preamble preamble;
    size_t parses = 0;
    std::string path;
  };
  struct Job {
    size_t result = 0;
    std::string key;
    const Group* group = nullptr;
    size_t weight = 0;
  };

  Dialect dialectOf(const TracedUnit& traced) const {
    return dialectFor(traced.passes.command(), traced.search, toolkit_);
  }

  std::string resultKey(const Unit& unit, const Trace& trace) const {
    // Reasons name files as seen from the working folder.
    std::string key = machineKey_ + absolutePath(".") + "\n" + describeCommand(unit.command);
    for (const size_t index : unit.targets) key += fmt("\n{0} {1}", index, project_.targets[index].name);
    for (const SourceFile* file : llvm::make_first_range(trace.files))
      key += fmt("\n{0} {1}", file->path, file->contentDigest);
    return digest(key);
  }

  void plan(const Unit& unit) {
    auto traced = traceUnit(project_, unit, machine_);
    if (!traced) {
      results_.push_back({&unit, {{}, {{unit.command.file, toString(traced.takeError()), unit.targets}}}});
      return;
    }
    const Trace& trace = *(*traced)->trace;
    UnitResult result{&unit};
    for (const FileTrace& file : trace.projectFiles()) result.files.push_back(file.source);
    if (!unit.named && !concernsGpu(trace)) return;
    // Files whose results are cached still count towards the preamble, so that it is the same one next time.
    Group* group = nullptr;
    if (const auto preamble = preambleFor(trace, dialectOf(**traced))) {
      group = &groups_.try_emplace(sharingKey(*preamble), Group{*preamble}).first->second;
      group->preamble.headers.insert(preamble->headers.begin(), preamble->headers.end());
    }
    const auto& changed = options_.changedFiles;
    if (changed && llvm::none_of(llvm::make_first_range(trace.files),
                                 [&](const SourceFile* file) { return changed->contains(file->path); }))
      return;
    Job job{results_.size(), resultKey(unit, trace), group};
    const auto cached = cache_.get(job.key);
    if (auto analysis = cached ? analysisFrom(*cached) : std::nullopt) {
      result.analysis = std::move(*analysis);
    } else {
      for (const SourceFile* file : result.files) job.weight += file->text.size();
      if (group != nullptr) group->parses += PassClasses(trace).cover({}).size();
      jobs_.push_back(std::move(job));
    }
    results_.push_back(std::move(result));
  }

  void buildPreambles(const TemporaryFolder& scratch) {
    std::vector<std::tuple<Group*, std::string, std::string>> missing;
    for (auto& [sharing, group] : groups_) {
      if (group.parses == 0 || environment("CUVET_NO_PREAMBLE")) continue;
      const std::string key = machineKey_ + sharing + llvm::join(group.preamble.headers, "\n");
      const std::string path = cache_.enabled() ? cache_.pathFor("preamble " + key) : scratch / digest(key);
      const auto checksum = cache_.get(key);
      if (checksum && *checksum == fileDigest(path)) {
        group.path = path;
      } else if (group.parses > 2) {
        // Building one costs about as much as two parses.
        missing.emplace_back(&group, key, path);
      }
    }
    Progress progress("reading the toolkit's headers", missing.size());
    runWorkers(
        missing.size(), options_.limits,
        [&](size_t index) -> Expected<std::string> {
          const auto& [group, key, path] = missing[index];
          preferHugePages();
          if (Error error = buildPreamble(group->preamble, path)) return error;
          return fileDigest(path);
        },
        [&](size_t index, Expected<std::string> checksum) {
          const auto& [group, key, path] = missing[index];
          progress.advance("");
          if (!checksum)
            return notify("continuing without shared headers, which is slower: " + toString(checksum.takeError()));
          group->path = path;
          cache_.put(key, *checksum);
        });
  }

  Expected<std::string> work(const Job& job) {
    preferHugePages();
    auto traced = traceUnit(project_, *results_[job.result].unit, machine_);
    if (!traced) return traced.takeError();
    const bool shares = job.group != nullptr && isFile(job.group->path);
    auto analysis = analyse(*(*traced)->trace, dialectOf(**traced), shares ? job.group->path : "");
    if (!analysis) return analysis.takeError();
    return fmt("{0}", toJSON(*analysis));
  }

  void finish(const Job& job, Expected<std::string> output) {
    UnitResult& result = results_[job.result];
    auto value = output ? json::parse(*output) : output.takeError();
    if (!value) {
      result.analysis.unanalyzed.push_back(
          {result.unit->command.file, toString(value.takeError()), result.unit->targets});
      return;
    }
    result.analysis = analysisFrom(*value).value_or(Analysis());
    cache_.put(job.key, *value);
  }

  Project& project_;
  const Toolchain& toolkit_;
  MachineHeaders machine_;
  const RunOptions& options_;
  Cache cache_;
  std::string machineKey_;
  std::vector<UnitResult> results_;
  std::vector<Job> jobs_;
  std::map<std::string, Group> groups_;
};

}  // namespace

Expected<std::vector<UnitResult>> analyseUnits(Project& project, ArrayRef<const Unit*> units, const Toolchain& toolkit,
                                               const RunOptions& options) {
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  return Scheduler(project, toolkit, {toolkit.includeFolders, *system}, options).run(units);
}

}  // namespace cuvet
