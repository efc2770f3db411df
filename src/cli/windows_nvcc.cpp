#include "compile/windows_nvcc.h"

#include "cli/subcommand.h"
#include "facts/targets.h"

namespace cuvet {
namespace {

struct Options {
  std::string target;
  bool offline = false;
};

Expected<ExitStatus> run(const Options& options, const Strings& flags) {
  auto targets = expandTargets({options.target});
  if (!targets) return targets.takeError();
  if (targets->size() != 1 || !targets->front().isMsvc())
    return failure("--target must be one release with MSVC, such as nvcc@13.0+msvc@19.44");
  auto toolset = Toolsets({}, options.offline).find(targets->front(), {});
  if (!toolset) return toolset.takeError();
  auto wine = WineSession::start();
  if (!wine) return wine.takeError();
  auto result = runWindowsNvcc(flags, targets->front(), *toolset, **wine);
  if (!result) return result.takeError();
  llvm::outs() << result->log;
  return result->failedStage ? ExitStatus::Found : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("-t,--target", options->target, "Such as nvcc@13.0+msvc@19.44")->required();
  app.add_flag("--offline", options->offline, "Use only the toolchains that are installed");
  return [options](const Strings& flags) { return run(*options, flags); };
}

const Subcommand kWindowsNvcc(95, kWindowsNvccCommand,
                              "Print what nvcc's Windows front end says of one file, under Wine",
                              "cuvet windows-nvcc --target nvcc@13.0+msvc@19.44 -- -std=c++17 -arch=sm_80 kernel.cu",
                              define);

}  // namespace
}  // namespace cuvet
