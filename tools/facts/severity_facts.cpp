#include "severity_facts.h"

#include "facts/limits.h"
#include "severity_probes.h"
#include "support/files.h"
#include "toolchains/install.h"
#include "toolchains/wine.h"

namespace cuvet {
namespace {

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

/// The cuvet that was built beside this program drives the front end.
std::vector<TrialPair> windowsTrials(const Toolchain& toolkit) {
  std::vector<TrialPair> pairs;
  for (const int standard : kProbedStandards) {
    for (const bool inDeviceCode : {false, true}) {
      const auto trialOn = [&](StringRef msvc) {
        return Trial{{parentPath(executablePath()) + "/cuvet", "windows-nvcc",
                      fmt("--target=nvcc@{0}+msvc@{1}", toolkit.version.str(), msvc), "--", "-x", "cu", "-arch=sm_80",
                      fmt("-std=c++{0}", standard)},
                     standard,
                     inDeviceCode};
      };
      pairs.emplace_back(trialOn("19.29"), trialOn("19.44"));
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
  std::ranges::sort(*suspects, std::greater(), &Probe::line);
  auto refused = refusedBy(trials.second, *suspects);
  if (!refused) return refused.takeError();
  std::map<const ClangWarning*, bool> isAlwaysRefused;
  for (const SeverityProbe& probe : probes) {
    if (llvm::is_contained(all, &probe))
      isAlwaysRefused.try_emplace(probe.warning, true).first->second &= llvm::is_contained(*refused, &probe);
  }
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
  // Otherwise each trial would start Wine anew.
  std::unique_ptr<WineSession> wine;
  if (compiler.kind == ToolchainKind::CudaForWindows) {
    if (Error error = WineSession::start().moveInto(wine)) return error;
    *trials = windowsTrials(compiler);
  }
  Tables tables = {{"refused", {}}, {"tolerated", {}}};
  for (const TrialPair& pair : *trials) {
    if (Error error = addContext(pair, *probes, tables)) return error;
  }
  return tables;
}

}  // namespace cuvet
