#include "cli/subcommand.h"

#include "support/json.h"

namespace cuvet {

Subcommand::Subcommand(int order, const char* name, const char* summary, const char* example,
                       Action (*define)(CLI::App&))
    : order(order), name(name), summary(summary), example(example), define(define) {
  all().push_back(this);
}

std::vector<const Subcommand*>& Subcommand::all() {
  static std::vector<const Subcommand*> subcommands;
  return subcommands;
}

ExitStatus exitStatusFor(const Results& results) {
  if (results.count(Severity::Error) > 0) return ExitStatus::Found;
  return results.unanalyzed.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

void addFormatOption(CLI::App& app, std::string& format, const Strings& choices) {
  format = choices.front();
  app.add_option("--format", format, "How to print the result")->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void addTargetOption(CLI::App& app, Strings& targets) {
  app.add_option("-t,--target", targets, "A toolchain such as nvcc@12.4+gcc@12 or nvcc@12.0..+msvc; may be repeated")
      ->allow_extra_args(false);
}

void addSelectionOptions(CLI::App& app, Selection& selection) {
  app.add_option("PATH", selection.paths, "Files or folders (default: the current folder)");
  app.add_option("-p,--build", selection.build, "A build folder, compile_commands.json or verbose build log");
  CLI::Option* configure =
      app.add_flag("--configure", selection.configures,
                   "Run the project's CMake or Meson in a scratch folder, for each toolkit that matters");
  app.add_option("--configure-arg", selection.configureArguments,
                 "An argument for that, as in --configure-arg=-DUSE_CUDA=ON")
      ->allow_extra_args(false)
      ->needs(configure);
  addTargetOption(app, selection.targets);
}

void addWorkOptions(CLI::App& app, WorkerLimits& limits, bool& useCache) {
  app.add_option("-j,--jobs", limits.jobs, "Files to work on at once (default: one for each core)")
      ->check(CLI::Range(0U, 4096U));
  app.add_option("--timeout", limits.seconds, "Seconds that one file may take")
      ->check(CLI::Range(1U, 86400U))
      ->capture_default_str();
  app.add_flag_callback("--no-cache", [&useCache] { useCache = false; }, "Neither read nor write cached results");
}

void printJson(llvm::json::Object object) { writeJsonDocument(llvm::outs(), std::move(object)); }

}  // namespace cuvet
