#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <llvm/Support/JSON.h>

#include "model/results.h"
#include "project/project.h"
#include "support/workers.h"

namespace cuvet {

enum class ExitStatus : uint8_t { Clean = 0, Found = 1, BadInput = 2, Incomplete = 3 };

ExitStatus exitStatusFor(const Results& results);

/// Runs a subcommand. `flags` is what followed `--`.
using Action = std::function<Expected<ExitStatus>(const Strings& flags)>;

/// Each subcommand's file holds one of these, which registers it.
struct Subcommand {
  /// Its place in `--help`.
  int order;
  const char* name;
  const char* summary;
  const char* example;
  /// Declares the options, and returns what to run once they are parsed.
  Action (*define)(CLI::App& app);

  Subcommand(int order, const char* name, const char* summary, const char* example, Action (*define)(CLI::App&));
  static std::vector<const Subcommand*>& all();
};

/// Runs `run` with the flags put in `selection`, which is a part of `options`.
template <class Options, class Run>
Action runWithFlags(const std::shared_ptr<Options>& options, Selection& selection, Run run) {
  return [options, &selection, run](const Strings& flags) {
    selection.flags = flags;
    return run(*options);
  };
}

void addFormatOption(CLI::App& app, std::string& format, const Strings& choices = {"text", "json"});

void addTargetOption(CLI::App& app, Strings& targets);
/// PATH..., -p and --target.
void addSelectionOptions(CLI::App& app, Selection& selection);
/// -j, --timeout and --no-cache.
void addWorkOptions(CLI::App& app, WorkerLimits& limits, bool& useCache);

/// Prints `object` with the schema number that the contract puts at the top of every document.
void printJson(llvm::json::Object object);

}  // namespace cuvet
