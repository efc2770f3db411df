#include "jobs/reduce/reduction.h"

#include <poll.h>

#include <chrono>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Threading.h>

#include "jobs/reduce/criterion.h"
#include "jobs/reduce/flattening.h"
#include "jobs/reduce/slicing.h"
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
  Reducer(Project& project, const ReduceRequest& request)
      : project_(project), request_(request), deadline_(Clock::now() + std::chrono::seconds(request.seconds)) {}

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
    auto objection = criterion_.objectionTo(text_);
    if (!objection) return objection.takeError();
    if (!objection->empty())
      return failure("with the project's headers inlined the file cannot be reduced, since {0}", *objection);
    if (Error error = save()) return error;
    const InterruptScope interrupts;
    if (Error error = slice(interrupts)) return error;
    if (Error error = dropNeedlessFlags(interrupts)) return error;
    if (Error error = shrink(*scratch, interrupts)) return error;
    if (Clock::now() >= deadline_) notify("stopped at the time limit");
    if (Error error = dropNeedlessFlags(interrupts)) return error;
    if (interrupts.received()) {
      notify(fmt("the best so far is in {0}", displayPath(request_.output)));
      // The process ends with that scope.
      removeFolder(scratch->path());
    } else if (Error error = save()) {
      return error;
    }
    return linesSaved_;
  }

 private:
  /// Nothing can be written after Ctrl-C, so each gain is saved as it comes.
  Error save() {
    const std::string code = mayMoveLines_ ? laidOut(text_) : text_;
    if (const size_t lines = linesOf(code); lines != std::exchange(linesSaved_, lines)) notify(plural(lines, "line"));
    return writeAtomically(request_.output, preface() + code);
  }

  bool mustStop(const InterruptScope& interrupts) const { return interrupts.received() || Clock::now() >= deadline_; }

  const Unit& unitOn(size_t target) const {
    return *llvm::find_if(project_.units, [&](const Unit& unit) { return unit.targets.contains(target); });
  }

  Strings onReducedFile(Strings command, size_t target) const {
    const CompileCommand& original = unitOn(target).command;
    for (const std::string& path : {original.file, original.namedPath()})
      std::ranges::replace(command, path, criterion_.file);
    return command;
  }

  Expected<Cell> compileOn(size_t target, Depth depth) const {
    CompileOptions options = request_.compile;
    options.depth = depth;
    auto pool = CompilerPool::create(project_, options);
    if (!pool) return pool.takeError();
    Cell cell = (*pool)->compile({{&unitOn(target), target}}).front();
    if (cell.result != Cell::Result::Unavailable) return cell;
    return failure("{0} cannot be compiled on {1}: {2}", cell.file, cell.target, cell.reason);
  }

  Error findCriterion() {
    auto bad = compileOn(request_.bad, Depth::Syntax);
    if (bad && bad->result == Cell::Result::Pass) bad = compileOn(request_.bad, Depth::Full);
    if (!bad) return bad.takeError();
    if (bad->result == Cell::Result::Pass)
      return failure("{0} builds on {1}, so there is nothing to reduce", bad->file, bad->target);
    criterion_.file = "reduced" + llvm::sys::path::extension(bad->file).str();
    criterion_.failing = onReducedFile(bad->command, request_.bad);
    criterion_.message = bad->causes.front().message;
    if (!request_.good) return flattenSource();
    // The front end alone would accept any nonsense in a template that nothing instantiates.
    auto good = compileOn(*request_.good, Depth::Full);
    if (!good) return good.takeError();
    if (good->result == Cell::Result::Fail)
      return failure("{0} fails on {1} too: {2}", good->file, good->target, good->causes.front().message);
    criterion_.passing = onReducedFile(good->command, *request_.good);
    return flattenSource();
  }

  Error flattenSource() {
    auto system = systemIncludeFolders();
    if (!system) return system.takeError();
    const MachineHeaders machine{{}, *system};
    auto traced = traceUnit(project_, unitOn(request_.bad), machine);
    if (!traced) return traced.takeError();
    text_ = flatten(*(*traced)->trace);
    for (const Inclusion& inclusion : (*traced)->trace->inclusions) {
      if (inclusion.directive != nullptr || inclusion.found.kind != FoundHeader::Kind::Project) continue;
      const Strings flag = {"-include", inclusion.written.name};
      for (Strings* command : {&criterion_.failing, &criterion_.passing}) {
        const auto found = std::ranges::search(*command, flag);
        command->erase(found.begin(), found.end());
      }
    }
    return Error::success();
  }

  /// Removes as many of the spans as can go: all at once, or else by halves, the later half first.
  Error removeSpans(const std::vector<Span>& spans, const InterruptScope& interrupts) {
    const std::string whole = text_;
    std::vector<Span> removed;
    for (std::vector<ArrayRef<Span>> pending = {spans}; !pending.empty() && !mustStop(interrupts);) {
      const ArrayRef<Span> part = pending.back();
      pending.pop_back();
      if (part.empty()) continue;
      std::vector<Span> tried = removed;
      llvm::append_range(tried, part);
      std::string candidate = without(whole, tried);
      auto holds = criterion_.holdsFor(candidate);
      if (!holds || interrupts.received()) return holds.takeError();
      if (*holds) {
        removed = std::move(tried);
        text_ = std::move(candidate);
        if (Error error = save()) return error;
      } else if (part.size() > 1) {
        llvm::append_values(pending, part.take_front(part.size() / 2), part.drop_front(part.size() / 2));
      }
    }
    return Error::success();
  }

  Error slice(const InterruptScope& interrupts) {
    // If the error's words name a line, it would take a compile for each comment to learn that.
    const std::string bare = without(text_, commentSpans(text_));
    auto holds = criterion_.holdsFor(bare);
    if (!holds || !*holds) return holds.takeError();
    text_ = bare;
    mayMoveLines_ = true;
    bool isBold = false;
    for (size_t before = SIZE_MAX; text_.size() < before - (before / 10) && !mustStop(interrupts);) {
      before = text_.size();
      auto lines = criterion_.linesAtFault(text_);
      if (!lines) return lines.takeError();
      if (Error error = removeSpans(unreferencedSpans(text_, *lines, std::exchange(isBold, true)), interrupts))
        return error;
      if (Error error = removeSpans(includeSpans(text_), interrupts)) return error;
    }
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
    if (mustStop(interrupts)) return Error::success();
    auto worker = startCvise(scratch);
    if (!worker) return worker.takeError();
    bool hasEnded = false;
    while (!hasEnded && !mustStop(interrupts)) {
      pollfd pipe{(*worker)->pipe(), POLLIN, 0};
      hasEnded = poll(&pipe, 1, 2000) > 0 && (*worker)->drain();
      const std::string before = text_;
      if (Error error = readBytes(criterion_.best).moveInto(text_)) return error;
      if (text_ == before || interrupts.received()) continue;
      if (Error error = save()) return error;
    }
    if (auto output = hasEnded ? (*worker)->finish() : std::string(); !output)
      notify(fmt("C-Vise stopped early: {0}", toString(output.takeError())));
    return Error::success();
  }

  Error dropNeedlessFlags(const InterruptScope& interrupts) {
    Strings words = criterion_.failing;
    llvm::append_range(words, criterion_.passing);
    for (const std::string& word : std::set(words.begin(), words.end())) {
      // Other flags choose the compiler, the stage or the architecture, or take the next word with them.
      const bool isOptional =
          startsWithAny(word, {"-D", "-U", "-I", "-O", "-W", "-X", "-f", "-std=", "--expt", "--extended"}) &&
          word.size() > 2;
      if (!isOptional || interrupts.received()) continue;
      Criterion fewer = criterion_;
      llvm::erase(fewer.failing, word);
      llvm::erase(fewer.passing, word);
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
      text += fmt("// Passes on {0}:\n//   $ {1}\n", project_.targets[*request_.good].name, shown(criterion_.passing));
    return text + "\n";
  }

  Project& project_;
  const ReduceRequest& request_;
  Clock::time_point deadline_;
  Criterion criterion_;
  std::string text_;
  size_t linesSaved_ = 0;
  bool mayMoveLines_ = false;
};

}  // namespace

Expected<size_t> reduce(Project& project, const ReduceRequest& request) {
  if (!findProgram("cvise")) return failure("reduce needs C-Vise; on Debian or Ubuntu, run `apt install cvise`");
  if (project.units.empty()) return failure("{0}", project.unreadable.front().reason);
  return Reducer(project, request).run();
}

}  // namespace cuvet
