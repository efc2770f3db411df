#pragma once

#include "cli/subcommand.h"
#include "compile/compiler_pool.h"

namespace cuvet {

/// --offline and --depth.
inline void addCompileOptions(CLI::App& app, CompileOptions& options, Selection& selection) {
  app.add_flag_callback(
      "--offline", [&] { options.offline = selection.offline = true; }, "Use only the toolchains that are installed");
  app.add_option_function<std::string>(
         "--depth",
         [&options](const std::string& depth) { options.depth = depth == "syntax" ? Depth::Syntax : Depth::Full; },
         "How far to compile: everything (the default), or the front end alone")
      ->transform(CLI::IsMember({"full", "syntax"}, CLI::ignore_case));
}

}  // namespace cuvet
