#include "cli/subcommand.h"
#include "project/location.h"
#include "project/settings.h"
#include "report/toolchain_report.h"
#include "support/progress.h"
#include "toolchains/discover.h"
#include "toolchains/install.h"
#include "toolchains/packages.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

struct Options {
  Strings names;
  Strings libraries;
  std::string format;
};

Expected<std::vector<Toolchain>> list() {
  auto settings = findSettings(".");
  if (!settings) return settings.takeError();
  distrustProjects({});
  std::vector<Toolchain> toolchains;
  for (const auto kind : {ToolchainKind::Cuda, ToolchainKind::CudaForWindows, ToolchainKind::Gcc, ToolchainKind::Clang,
                          ToolchainKind::Hip, ToolchainKind::Dpcpp}) {
    Strings problems;
    llvm::append_range(toolchains, discoverToolchains(kind, settings->toolchains, &problems));
    for (const std::string& problem : problems) notify("not listed: " + problem);
  }
  return toolchains;
}

Expected<std::vector<Toolchain>> change(const Options& options, bool install) {
  std::vector<ToolchainRequest> requests;
  for (const std::string& name : options.names) {
    if (Error error = ToolchainRequest::parse(name).moveInto(requests.emplace_back())) return error;
  }
  std::vector<Toolchain> toolchains;
  for (const ToolchainRequest& request : requests) {
    if (install) {
      if (Error error = installToolchain(request, options.libraries).moveInto(toolchains.emplace_back())) return error;
      continue;
    }
    auto removed = removeToolchain(request);
    if (!removed) return removed.takeError();
    notify("removed " + request.name());
    llvm::append_range(toolchains, *removed);
  }
  return toolchains;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.require_subcommand(1);
  CLI::App* listing = app.add_subcommand("list", "Show the toolkits and compilers on this machine");
  CLI::App* install = app.add_subcommand("install", "Install releases without root");
  CLI::App* remove = app.add_subcommand("remove", "Remove releases that cuvet installed");
  for (CLI::App* parser : {listing, install, remove}) addFormatOption(*parser, options->format);
  for (CLI::App* parser : {install, remove}) {
    parser->add_option("NAME", options->names, "Such as cuda@12.4, cuda-windows@13.0, gcc@12 or clang@19")->required();
  }
  Strings libraries;
  for (const CudaLibrary& library : cudaLibraries()) libraries.emplace_back(library.name);
  install->add_option("--with", options->libraries, "Add these CUDA libraries' headers")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->transform(CLI::IsMember(libraries, CLI::ignore_case));
  return [=](const Strings&) -> Expected<ExitStatus> {
    auto toolchains = listing->parsed() ? list() : change(*options, install->parsed());
    if (!toolchains) return toolchains.takeError();
    if (options->format == "json") {
      printJson(toJsonDocument(*toolchains));
    } else if (!remove->parsed()) {
      writeToolchains(llvm::outs(), *toolchains);
    }
    return ExitStatus::Clean;
  };
}

const Subcommand kToolchain(90, "toolchain", "List, install or remove CUDA, GCC and Clang releases",
                            "cuvet toolchain install cuda@12.4 gcc@12 --with cublas", define);

}  // namespace
}  // namespace cuvet
