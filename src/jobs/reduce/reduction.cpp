#include "jobs/reduce/reduction.h"

#include <poll.h>

#include <chrono>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include "jobs/reduce/criterion.h"
#include "jobs/reduce/flattening.h"
#include "parse/dialect.h"
#include "project/traced_unit.h"
#include "support/interrupts.h"
#include "support/process.h"
#include "support/progress.h"
#include "support/worker.h"
#include "toolchains/wine.h"

namespace cuvet {
namespace {

using Clock = std::chrono::steady_clock;

size_t linesOf(StringRef text) { return text.count('\n'); }

class Reducer {
 public:
  Reducer(Project& project, const ReduceRequest& request) : project_(project), request_(request) {}

  Expected<size_t> run() {
    auto scratch = TemporaryFolder::create();
    if (!scratch) return scratch.takeError();
    if (Error error = findCriterion()) return error;
    criterion_.best = *scratch / "best";
    // Without a session that outlasts them, each test would start and stop Wine.
    std::unique_ptr<WineSession> wine;
    if (llvm::any_of(project_.targets, [](const Target& target) { return target.windows; })) {
      if (Error error = WineSession::start().moveInto(wine)) return error;
    }
    auto holds = criterion_.holdsFor(text_);
    if (!holds) return holds.takeError();
    if (!*holds) return failure("with the project's headers inlined, the file no longer fails and passes as it did");
    if (Error error = save()) return error;
    const InterruptScope interrupts;
    if (Error error = shrink(*scratch, interrupts)) return error;
    if (Error error = dropNeedlessFlags(interrupts)) return error;
    if (interrupts.received()) {
      notify(fmt("the best so far is in {0}", displayPath(request_.output)));
      // The process ends with that scope.
      removeFolder(scratch->path());
    } else if (Error error = save()) {
      return error;
    }
    return linesOf(text_);
  }

 private:
  /// Nothing can be written after Ctrl-C, so each gain is saved as it comes.
  Error save() const { return writeAtomically(request_.output, preface() + text_); }

  const Unit& unitOn(size_t target) const {
    return *llvm::find_if(project_.units, [&](const Unit& unit) { return unit.targets.contains(target); });
  }

  Strings onReducedFile(Strings command, size_t target) const {
    const CompileCommand& original = unitOn(target).command;
    for (const std::string& path : {original.file, original.namedPath()})
      std::ranges::replace(command, path, criterion_.file);
    return command;
  }

  /// At the cheapest depth at which the file fails.
  Error findCriterion() {
    std::vector<CellRequest> requests = {{&unitOn(request_.bad), request_.bad}};
    if (request_.good) requests.push_back({&unitOn(*request_.good), *request_.good});
    std::vector<Cell> cells;
    for (const Depth depth : {Depth::Syntax, Depth::Full}) {
      CompileOptions options = request_.compile;
      options.depth = depth;
      auto pool = CompilerPool::create(project_, options);
      if (!pool) return pool.takeError();
      cells = (*pool)->compile(requests);
      if (cells.front().result != Cell::Result::Pass) break;
    }
    for (const Cell& cell : cells) {
      if (cell.result == Cell::Result::Unavailable)
        return failure("{0} cannot be compiled on {1}: {2}", cell.file, cell.target, cell.reason);
    }
    const Cell& bad = cells.front();
    if (bad.result == Cell::Result::Pass)
      return failure("{0} builds on {1}, so there is nothing to reduce", bad.file, bad.target);
    if (request_.good && cells.back().result == Cell::Result::Fail)
      return failure("{0} fails on {1} too: {2}", bad.file, cells.back().target, cells.back().causes.front().message);
    criterion_.file = "reduced" + llvm::sys::path::extension(bad.file).str();
    criterion_.failing = onReducedFile(bad.command, request_.bad);
    criterion_.message = bad.causes.front().message;
    if (request_.good) criterion_.passing = {onReducedFile(cells.back().command, *request_.good)};
    return flattenSource();
  }

  Error flattenSource() {
    auto system = systemIncludeFolders();
    if (!system) return system.takeError();
    const MachineHeaders machine{{}, *system};
    auto traced = traceUnit(project_, unitOn(request_.bad), machine);
    if (!traced) return traced.takeError();
    text_ = flatten(*(*traced)->trace);
    return Error::success();
  }

  Expected<std::unique_ptr<Worker>> startCvise(const TemporaryFolder& scratch) const {
    const std::string saved = scratch / "criterion.json";
    const std::string test = scratch / "test.sh";
    const std::map<std::string, std::string> contents = {
        {saved, fmt("{0}", toJSON(criterion_))},
        {criterion_.best, text_},
        {scratch / criterion_.file, text_},
        {test, fmt("#!/bin/sh\nexec {0}\n", shellQuoted({executablePath(), "reduce", kTryOption, saved}))}};
    for (const auto& [path, bytes] : contents) {
      if (Error error = writeAtomically(path, bytes)) return error;
    }
    if (const auto code = llvm::sys::fs::setPermissions(test, llvm::sys::fs::owner_all))
      return llvm::errorCodeToError(code);
    const unsigned jobs = llvm::hardware_concurrency(request_.compile.limits.jobs).compute_thread_count();
    return Worker::start([&] {
      return outputOf({"env", "-C", scratch.path(), "cvise", "--tidy", "--shaddap", "--skip-key-off",
                       "--skip-interestingness-test-check", "--n", std::to_string(jobs), test, criterion_.file},
                      0);
    });
  }

  Error shrink(const TemporaryFolder& scratch, const InterruptScope& interrupts) {
    auto worker = startCvise(scratch);
    if (!worker) return worker.takeError();
    const Clock::time_point deadline = Clock::now() + std::chrono::seconds(request_.seconds);
    size_t shown = 0;
    bool hasEnded = false;
    while (!hasEnded && !interrupts.received() && Clock::now() < deadline) {
      if (const size_t lines = linesOf(text_); lines != std::exchange(shown, lines)) notify(plural(lines, "line"));
      pollfd pipe{(*worker)->pipe(), POLLIN, 0};
      hasEnded = poll(&pipe, 1, 2000) > 0 && (*worker)->drain();
      const size_t sizeBefore = text_.size();
      if (Error error = readBytes(criterion_.best).moveInto(text_)) return error;
      if (text_.size() == sizeBefore || interrupts.received()) continue;
      if (Error error = save()) return error;
    }
    if (!hasEnded && !interrupts.received()) notify("stopped at the time limit");
    if (auto output = hasEnded ? (*worker)->finish() : std::string(); !output)
      notify(fmt("C-Vise stopped early: {0}", toString(output.takeError())));
    return Error::success();
  }

  Error dropNeedlessFlags(const InterruptScope& interrupts) {
    Strings words = criterion_.failing;
    for (const Strings& command : criterion_.passing) llvm::append_range(words, command);
    for (const std::string& word : std::set(words.begin(), words.end())) {
      // Other flags choose the compiler, the stage or the architecture, or take the next word with them.
      const bool isOptional =
          startsWithAny(word, {"-D", "-U", "-I", "-O", "-W", "-X", "-f", "-std=", "--expt", "--extended"}) &&
          word.size() > 2;
      if (!isOptional || interrupts.received()) continue;
      Criterion fewer = criterion_;
      llvm::erase(fewer.failing, word);
      for (Strings& command : fewer.passing) llvm::erase(command, word);
      auto holds = fewer.holdsFor(text_);
      if (!holds) return holds.takeError();
      if (*holds) criterion_ = std::move(fewer);
    }
    return Error::success();
  }

  std::string preface() const {
    const auto shown = [&](Strings command) {
      // Where this machine keeps its compilers is nothing to a reader.
      for (std::string& word : command) {
        if (word.starts_with('/') && isFile(word)) word = llvm::sys::path::filename(word).str();
      }
      std::ranges::replace(command, criterion_.file, llvm::sys::path::filename(request_.output).str());
      return printable(shellQuoted(command));
    };
    const Target& bad = project_.targets[request_.bad];
    std::string text = fmt("// Fails on {0}{1}:\n//   $ {2}\n//   error: {3}.\n", bad.name,
                           bad.windows ? " (Windows front end; cl.exe was not run)" : "", shown(criterion_.failing),
                           printable(criterion_.message));
    if (request_.good)
      text += fmt("// Passes on {0}:\n//   $ {1}\n", project_.targets[*request_.good].name,
                  shown(criterion_.passing.front()));
    return text + "\n";
  }

  Project& project_;
  const ReduceRequest& request_;
  Criterion criterion_;
  std::string text_;
};

}  // namespace

Expected<size_t> reduce(Project& project, const ReduceRequest& request) {
  if (!findProgram("cvise")) return failure("reduce needs C-Vise; on Debian or Ubuntu, run `apt install cvise`");
  if (project.units.empty()) return failure("{0}", project.unreadable.front().reason);
  return Reducer(project, request).run();
}

}  // namespace cuvet
