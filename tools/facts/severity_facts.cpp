#include "severity_facts.h"

#include "facts/limits.h"
#include "severity_probes.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/install.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 600;

using Batch = std::vector<const SeverityProbe*>;

/// One way to compile a file of probes.
struct Trial {
  Strings command;
  int standard = 0;
  bool inDeviceCode = false;
};

Expected<ProcessResult> compile(const Trial& trial, const Batch& batch) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  std::string text;
  for (const SeverityProbe* probe : batch) text += probe->code(trial.inDeviceCode);
  if (Error error = writeAtomically(*scratch / "probes", text)) return error;
  Strings command = trial.command;
  llvm::append_values(command, *scratch / "probes", "-o", *scratch / "out");
  return runProcess(command, kCompileSeconds);
}

Batch blamedIn(StringRef output, const Batch& batch) {
  std::set<size_t> lines;
  for (const StringRef line : splitOn(output, '\n')) {
    if (const auto number = firstMatch(line, R"(^probe-(\d+)(?:\(\d+\)|[:\d]+): (?:fatal |catastrophic )?error)"))
      lines.insert(std::stoul(*number));
  }
  Batch blamed = batch;
  llvm::erase_if(blamed, [&](const SeverityProbe* probe) { return !lines.contains(probe->line); });
  return blamed;
}

/// Drops the probes that the compiler blames until the rest compile, and returns those dropped.
Expected<Batch> refusedAmong(const Trial& trial, const Batch& batch) {
  if (batch.empty()) return batch;
  auto result = compile(trial, batch);
  if (!result) return result.takeError();
  if (result->succeeded()) return Batch();
  if (batch.size() == 1) return batch;
  Batch refused = blamedIn(result->output, batch);
  Batch rest = batch;
  llvm::erase_if(rest, [&](const SeverityProbe* probe) { return llvm::is_contained(refused, probe); });
  const auto middle = rest.begin() + (refused.empty() ? std::ssize(rest) / 2 : 0);
  for (const Batch& part : {Batch(rest.begin(), middle), Batch(middle, rest.end())}) {
    auto more = refusedAmong(trial, part);
    if (!more) return more;
    llvm::append_range(refused, *more);
  }
  return refused;
}

/// A program has one `main`, so such probes are compiled alone.
Expected<Batch> refusedBy(const Trial& trial, const Batch& probes) {
  auto empty = compile(trial, {});
  if (!empty) return empty.takeError();
  if (!empty->succeeded()) return failure("{0} fails on an empty file: {1}", shellQuoted(trial.command), empty->output);
  std::vector<Batch> batches(1);
  for (const SeverityProbe* probe : probes) {
    if (StringRef(probe->sample).contains("main(")) {
      batches.push_back({probe});
    } else {
      batches.front().push_back(probe);
    }
  }
  Batch refused;
  for (const Batch& batch : batches) {
    auto more = refusedAmong(trial, batch);
    if (!more) return more;
    llvm::append_range(refused, *more);
  }
  return refused;
}

/// A probe counts as refused in a context only if both of these trials refuse it.
using TrialPair = std::pair<Trial, Trial>;

std::vector<TrialPair> hostTrials(const Toolchain& compiler) {
  std::vector<TrialPair> pairs;
  const auto add = [&](const char* language, const std::string& option, int standard) {
    Trial trial{{compiler.compiler, "-c", "-x", language, option}, standard};
    if (compiler.kind == ToolchainKind::Clang) trial.command.emplace_back("-ferror-limit=0");
    pairs.emplace_back(trial, trial);
  };
  add("c", "-std=gnu17", 0);
  for (const int standard : kProbedStandards) add("c++", fmt("-std=gnu++{0}", standard), standard);
  return pairs;
}

/// nvcc runs on GCC 11, which every release with facts supports, and on the newest GCC that it supports.
Expected<std::vector<TrialPair>> nvccTrials(const Toolchain& toolkit) {
  const ReleaseLimits& limits = limitsOf(toolkit.version.release());
  if (toolkit.compiler.empty() || !limits.gcc.last) return failure("{0} has no nvcc with facts", toolkit.name());
  auto oldest = installToolchain({ToolchainKind::Gcc, {11, 0, 0, 1}});
  if (!oldest) return oldest.takeError();
  auto newest = installToolchain({ToolchainKind::Gcc, *limits.gcc.last});
  if (!newest) return newest.takeError();
  std::vector<TrialPair> pairs;
  for (const int standard : kProbedStandards) {
    if (!llvm::is_contained(limits.standards, standard)) continue;
    for (const bool inDeviceCode : {false, true}) {
      const auto trialOn = [&](const Toolchain& host) {
        return Trial{{toolkit.compiler, inDeviceCode ? "-ptx" : "-c", "-x", "cu", "-arch=sm_80", "-ccbin",
                      host.compiler, fmt("-std=c++{0}", standard)},
                     standard,
                     inDeviceCode};
      };
      pairs.emplace_back(trialOn(*oldest), trialOn(*newest));
    }
  }
  return pairs;
}

Error addContext(const TrialPair& trials, ArrayRef<SeverityProbe> probes, Tables& tables) {
  Batch all;
  for (const SeverityProbe& probe : probes) {
    if (probe.isC == (trials.first.standard == 0)) all.push_back(&probe);
  }
  auto suspects = refusedBy(trials.first, all);
  if (!suspects) return suspects.takeError();
  // A syntax error can spill into the next probe, which in reverse order is another.
  std::ranges::sort(*suspects, std::greater(), &SeverityProbe::line);
  auto refused = refusedBy(trials.second, *suspects);
  if (!refused) return refused.takeError();
  std::map<const ClangWarning*, bool> isAlwaysRefused;
  for (const SeverityProbe* probe : all)
    isAlwaysRefused.try_emplace(probe->warning, true).first->second &= llvm::is_contained(*refused, probe);
  const std::string context = contextName(trials.first.standard, trials.first.inDeviceCode);
  tables["probed"].insert("context\t" + context);
  for (const auto& [warning, isRefused] : isAlwaysRefused) {
    if (isRefused != warning->isErrorByDefault)
      tables[isRefused ? "refused" : "tolerated"].insert(fmt("{0}\t{1}", warning->name, context));
  }
  return Error::success();
}

}  // namespace

Expected<Tables> readSeverities(const Toolchain& compiler, const std::string& probesPath) {
  auto probes = readSeverityProbes(probesPath);
  if (!probes) return probes.takeError();
  auto trials = compiler.kind == ToolchainKind::Cuda ? nvccTrials(compiler) : hostTrials(compiler);
  if (!trials) return trials.takeError();
  Tables tables = {{"refused", {}}, {"tolerated", {}}};
  for (const TrialPair& pair : *trials) {
    if (Error error = addContext(pair, *probes, tables)) return error;
  }
  return tables;
}

}  // namespace cuvet
