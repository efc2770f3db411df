#include "compile/compiler_pool.h"

#include <llvm/Support/FileSystem.h>
#include <re2/re2.h>

#include "parse/dialect.h"
#include "project/libraries.h"
#include "source/language.h"
#include "support/distrust.h"
#include "support/files.h"
#include "support/process.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr size_t kLogLimit = size_t{64} << 10;
constexpr size_t kCauseLimit = 100;
constexpr const char* kDependencyFile = "cuvet-out.d";

/// Compilers' answers do not depend on cuvet's own version, so they outlive an upgrade.
constexpr const char* kCacheVersion = "compile-1";

/// A failure that says nothing about the code.
std::optional<std::string> accidentIn(const ProcessResult& result) {
  if (const auto message =
          firstMatch(result.output,
                     "(No space left on device|Disk quota exceeded|[Cc]annot allocate memory|virtual memory exhausted|"
                     "File size limit exceeded|Killed signal|signal (?:9|15)\\b|(?m:Killed$)|(?m:Terminated$)|error "
                     "while writing)")) {
    return Cell::kStopped.str() + *message;
  }
  if (result.status == 128 + 9 || (result.status < 0 && !StringRef(result.output).contains("Segmentation")))
    return Cell::kStopped.str() + "killed";
  return std::nullopt;
}

/// Compilers have many ways to fail for want of room, and some name no cause.
Error checkRoomIn(const TemporaryFolder& scratch) {
  constexpr size_t kRoom = size_t{64} << 10;
  std::error_code code;
  llvm::raw_fd_ostream probe(scratch / "room", code);
  if (!code) {
    probe << std::string(kRoom, ' ');
    probe.close();
    code = probe.error();
    probe.clear_error();
  }
  if (!code) return Error::success();
  return failure("{0}the temporary folder {1} cannot be written: {2}", Cell::kStopped, parentPath(scratch.path()),
                 code.message());
}

/// nvcc hands its arguments to a shell: paths and macros within double quotes, and its tools' flags as they are.
std::optional<std::string> shellCodeIn(const std::vector<Strings>& commands) {
  static const RE2 kCode(R"re(`|\$\(|\n|^-(Xcompiler|-[\w-]+)=.*([;&|<>$"']|\\[^,])|^[^-].*"|^-I.*"|\\.*[;&|])re",
                         RE2::Latin1);
  for (const Strings& command : commands) {
    const auto word = llvm::find_if(command, [](const std::string& one) { return RE2::PartialMatch(one, kCode); });
    if (word != command.end()) return *word;
  }
  return std::nullopt;
}

void addDependencies(std::set<std::string>& inputs) {
  static const RE2 kPath(R"(((?:\\ |\\#|[^\s\\])+))", RE2::Latin1);
  const std::string rule = llvm::expectedToOptional(readBytes(kDependencyFile)).value_or("");
  re2::StringPiece rest(rule);
  for (std::string path; RE2::FindAndConsume(&rest, kPath, &path);) {
    llvm::erase(path, '\\');
    if (path.starts_with("/") && isFile(path) && json::isUTF8(path)) inputs.insert(path);
  }
}

/// Warnings can be long, so the part that is kept starts near the first error.
std::string keptPartOf(StringRef output) {
  const size_t start =
      output.size() > kLogLimit ? output.rfind('\n', std::max<size_t>(output.find("error"), 4096) - 4096) + 1 : 0;
  return llvm::toHex(output.substr(start, kLogLimit));
}

Expected<std::string> runForWindows(const Strings& command, const Target& target, const Toolset& toolset,
                                    const WineSession& wine) {
  const Strings flags(llvm::find(command, "--") + 1, command.end());
  auto run = runWindowsNvcc(flags, target, toolset, wine);
  if (!run) return run.takeError();
  std::erase_if(run->inputs, [](StringRef path) { return !json::isUTF8(path); });
  json::Object outcome{{"failed", nullptr}, {"inputs", json::Array(run->inputs)}};
  if (const auto stage = run->failedStage) {
    if (const auto accident = accidentIn({1, run->log})) return failure("{0}", *accident);
    outcome["failed"] = 0;
    outcome["stage"] = static_cast<int>(*stage);
    outcome["log"] = keptPartOf(run->log);
  }
  return fmt("{0}", json::Value(std::move(outcome)));
}

Expected<std::string> runCommands(std::vector<Strings> commands, bool preprocessesWithGcc) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  if (const auto code = llvm::sys::fs::set_current_path(scratch->path())) return llvm::errorCodeToError(code);
  setenv("LC_ALL", "C", 1);
  // The commands have these flags already.
  unsetenv("NVCC_PREPEND_FLAGS");
  unsetenv("NVCC_APPEND_FLAGS");
  // nvcc answers -MD with one more run of the preprocessor. GCC can instead add to the list in the runs that it makes
  // anyway.
  if (preprocessesWithGcc) {
    setenv("SUNPRO_DEPENDENCIES", (*scratch / kDependencyFile).c_str(), 1);
  } else {
    for (Strings& command : commands) llvm::append_values(command, "-MD", "-MF", kDependencyFile);
  }

  std::set<std::string> inputs;
  json::Object outcome{{"failed", nullptr}};
  for (const auto [index, command] : llvm::enumerate(commands)) {
    auto result = runProcess(command, 0);
    if (!result) return result.takeError();
    addDependencies(inputs);
    if (result->succeeded()) continue;
    if (Error error = checkRoomIn(*scratch)) return error;
    if (const auto accident = accidentIn(*result)) return failure("{0}", *accident);
    outcome = json::Object{{"failed", index}, {"log", keptPartOf(result->output)}};
    break;
  }
  outcome["inputs"] = json::Array(inputs);
  return fmt("{0}", json::Value(std::move(outcome)));
}

std::vector<Cell::Cause> causesIn(StringRef log, const Strings& projectFiles) {
  const auto isOwn = [&](const LogPlace& place) { return llvm::is_contained(projectFiles, realPath(place.file)); };
  const auto displayed = [](const LogPlace& place) {
    return LogPlace{place.file.starts_with("/") ? displayPath(realPath(place.file)) : place.file, place.line};
  };
  std::vector<Cell::Cause> causes;
  for (const LogDiagnostic& error : errorsIn(log)) {
    if (causes.size() == kCauseLimit || (!causes.empty() && error.isEcho())) continue;
    const auto frame = llvm::find_if(error.frames, isOwn);
    const LogPlace origin = isOwn(error.place) ? error.place : (frame == error.frames.end() ? LogPlace() : *frame);
    appendUnique(causes, Cell::Cause{error.message, displayed(error.place), displayed(origin)});
  }
  if (causes.empty())
    causes.push_back({log.trim().empty() ? "the compiler failed without a message" : log.trim().take_back(300).str()});
  return causes;
}

}  // namespace

Expected<std::unique_ptr<CompilerPool>> CompilerPool::create(Project& project, const CompileOptions& options) {
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  return std::make_unique<CompilerPool>(project, options, *system);
}

CompilerPool::CompilerPool(Project& project, const CompileOptions& options, Strings systemFolders)
    : project_(project),
      options_(options),
      machine_{{}, std::move(systemFolders)},
      toolsets_(project.settings.toolchains, options.offline),
      cache_(options.useCache, kCacheVersion) {}

std::vector<CellRequest> CompilerPool::allCells() {
  std::vector<CellRequest> requests;
  for (const Unit& unit : project_.units) {
    if (!unit.named && unit.command.language != Language::Cuda && unit.command.libraries.empty()) {
      auto traced = llvm::expectedToOptional(traceUnit(project_, unit, machine_));
      if (traced && !concernsGpu(*(*traced)->trace)) continue;
      if (traced) traces_[&unit] = std::move(*traced);
    }
    for (const size_t target : unit.targets) requests.push_back({&unit, target});
  }
  llvm::stable_sort(requests, [](const CellRequest& a, const CellRequest& b) {
    return std::tie(a.target, a.unit->command.file) < std::tie(b.target, b.unit->command.file);
  });
  return requests;
}

Expected<std::unique_ptr<TracedUnit>> CompilerPool::takeTraceOf(const Unit& unit) {
  if (auto kept = traces_.extract(&unit)) return std::move(kept.mapped());
  return traceUnit(project_, unit, machine_);
}

std::vector<CompilerPool::Plan> CompilerPool::plan(ArrayRef<CellRequest> requests) {
  std::vector<Plan> plans(requests.size());
  llvm::MapVector<const Unit*, std::vector<size_t>> byUnit;
  for (const auto [index, request] : llvm::enumerate(requests)) byUnit[request.unit].push_back(index);
  BuildFolders buildFolders(project_.settings.root);
  fetchLibraries(llvm::to_vector(byUnit.keys()), options_.offline);
  for (const auto& [unit, indices] : byUnit) {
    auto traced = takeTraceOf(*unit);
    const std::string problem = traced ? "" : toString(traced.takeError());
    for (const size_t index : indices) {
      const Target& target = project_.targets[requests[index].target];
      Plan& plan = plans[index];
      plan.cell = {.target = target.name, .file = displayPath(unit->command.file), .reason = problem};
      if (!problem.empty()) continue;
      const Trace& trace = *(*traced)->trace;
      auto toolset = toolsets_.find(target, outsideHeaders(trace));
      if (!toolset) {
        plan.cell.reason = toString(toolset.takeError());
        continue;
      }
      if (usesLibcxx(unit->command, target) && !toolsets_.hasLibcxx(*toolset)) {
        plan.cell.reason = fmt("the command asks for libc++, which {0} does not find", toolset->hostCompiler);
        continue;
      }
      // nvcc hands its file names to a shell, within double quotes.
      const bool runsShell = target.isNvcc() && !target.windows;
      if (runsShell && unit->command.namedPath().find_first_of("\"`$\\") != std::string::npos) {
        plan.cell.reason = "nvcc cannot take a path with a quotation mark, backquote, dollar sign or backslash in it";
        continue;
      }
      plan.target = &target;
      plan.toolset = *toolset;
      if (target.windows) plan.portableCode = portableCodeOf(trace, buildFolders);
      plan.preprocessesWithGcc = target.isNvcc() && target.host == Host::Gcc;
      plan.commands = realCommands(trace, (*traced)->search, target, *toolset, options_.depth);
      if (target.isMsvc() && !trace.passes.command().writtenOnWindows &&
          trace.passes.command().origin != CompileCommand::Origin::Given)
        llvm::append_range(plan.commands.front(), msvcFlagsOfScripts());
      if (const auto code = runsShell && distrustsAnything() ? shellCodeIn(plan.commands) : std::nullopt) {
        plan.cell.reason = fmt("nvcc would hand {0} to a shell, which could run any program", *code);
        plan.commands.clear();
        continue;
      }
      // The trace notices what the compiler's own list cannot: a header that was missing, or now comes first.
      plan.key = toolset->identity + llvm::join(toolset->toolkit.libraries, " ");
      for (const Strings& command : plan.commands) plan.key += "\n" + shellQuoted(command);
      for (const SourceFile* file : llvm::make_first_range(trace.files))
        plan.key += fmt("\n{0} {1}", file->path, file->contentDigest);
      plan.key = digest(plan.key);
      for (const FileTrace& file : trace.projectFiles()) plan.projectFiles.push_back(file.source->path);
    }
  }
  return plans;
}

const Strings& CompilerPool::msvcFlagsOfScripts() {
  if (msvcFlags_) return *msvcFlags_;
  msvcFlags_.emplace();
  for (const std::string& path : listProjectFiles(project_.settings.root, project_.settings)) {
    if (!isBuildFile(path)) continue;
    const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
    for (const StringRef flag : {"Zc:__cplusplus", "Zc:preprocessor"}) {
      if (StringRef(text).contains_insensitive(flag)) appendUnique(*msvcFlags_, fmt("-Xcompiler=/{0}", flag));
    }
  }
  return *msvcFlags_;
}

void CompilerPool::prepare(ArrayRef<CellRequest> requests) { plan(requests); }

const std::string& CompilerPool::digestOf(StringRef path) {
  const auto [entry, isNew] = digests_.try_emplace(path);
  if (isNew) entry->second = fileDigest(path).substr(0, 16);
  return entry->second;
}

bool CompilerPool::isStillValid(const json::Object& inputs) {
  return llvm::all_of(inputs, [&](const auto& input) { return input.second.getAsString() == digestOf(input.first); });
}

void CompilerPool::record(Plan& plan, const json::Object& outcome, bool cached) {
  const auto failed = outcome.getInteger("failed");
  Cell& cell = plan.cell;
  cell.result = failed ? Cell::Result::Fail : Cell::Result::Pass;
  cell.cached = cached;
  cell.command = failed ? plan.commands[*failed] : plan.commands.back();

  cell.log = llvm::fromHex(outcome.getString("log").value_or(""));
  if (failed) cell.causes = causesIn(cell.log, plan.projectFiles);
  if (!plan.target->windows) return;
  cell.standIns = windowsStandIns();
  if (const auto stage = outcome.getInteger("stage"))
    discountStandIns(cell, static_cast<WindowsRun::Stage>(*stage), plan.toolset, plan.portableCode);
}

void CompilerPool::startWineFor(std::vector<Plan*>& pending) {
  const auto needsWine = [](const Plan* plan) { return plan->target->windows; };
  if (wine_ || llvm::none_of(pending, needsWine)) return;
  if (Error error = WineSession::start().moveInto(wine_)) {
    const std::string reason = toString(std::move(error));
    for (Plan* plan : llvm::make_filter_range(pending, needsWine)) plan->cell.reason = reason;
    llvm::erase_if(pending, needsWine);
  }
}

std::vector<Cell> CompilerPool::compile(ArrayRef<CellRequest> requests, const std::string& objects) {
  digests_.clear();
  std::vector<Plan> plans = plan(requests);
  std::vector<Plan*> pending;
  for (auto [index, plan] : llvm::enumerate(plans)) {
    if (!objects.empty() && !plan.commands.empty())
      std::ranges::replace(plan.commands.back(), std::string("cuvet-out.o"), fmt("{0}/{1}.o", objects, index));
    const auto entry = plan.commands.empty() || !objects.empty() ? std::nullopt : cache_.get(plan.key);
    if (entry && isStillValid(*entry->getAsObject()->getObject("inputs"))) {
      record(plan, *entry->getAsObject(), /*cached=*/true);
    } else if (!plan.commands.empty()) {
      pending.push_back(&plan);
    }
  }
  startWineFor(pending);
  Progress progress("compiling", pending.size());
  runWorkers(
      pending.size(), options_.limits,
      [&](size_t index) {
        const Plan& plan = *pending[index];
        if (plan.target->windows) return runForWindows(plan.commands.front(), *plan.target, plan.toolset, *wine_);
        return runCommands(plan.commands, plan.preprocessesWithGcc);
      },
      [&](size_t index, Expected<std::string> output) {
        Plan& plan = *pending[index];
        progress.advance(plan.cell.file);
        auto value = output ? json::parse(*output) : output.takeError();
        if (!value) {
          plan.cell.reason = toString(value.takeError());
          return;
        }
        json::Object& outcome = *value->getAsObject();
        record(plan, outcome, /*cached=*/false);
        json::Object inputs;
        for (const json::Value& path : *outcome.getArray("inputs"))
          inputs[path.getAsString()->str()] = digestOf(*path.getAsString());
        outcome["inputs"] = std::move(inputs);
        // A file that was edited while it compiled must not be remembered under its old contents.
        const auto isUnchanged = [&](const std::string& path) {
          return llvm::expectedToOptional(readText(path)) == llvm::cantFail(project_.files.get(path)).text;
        };
        if (llvm::all_of(plan.projectFiles, isUnchanged)) cache_.put(plan.key, *value);
      });
  if (!pending.empty()) cache_.prune();
  std::vector<Cell> cells;
  for (Plan& plan : plans) cells.push_back(std::move(plan.cell));
  return cells;
}

}  // namespace cuvet
