#include "cli/subcommand.h"
#include "report/api_report.h"

namespace cuvet {
namespace {

struct Options {
  std::string name;
  std::string format;
  std::string library;
  Strings headers;
  RunOptions run;
};

template <class Entry>
void print(const Entry& entry, const Options& options) {
  if (options.format == "json") {
    printJson(toJsonDocument(entry));
  } else {
    writeApiEntry(llvm::outs(), entry);
  }
}

Expected<ExitStatus> run(const Options& options) {
  const ApiEntry entry = lookUpApi(options.name);
  const std::string library =
      options.library.empty() && entry.releases.empty() ? libraryOfName(options.name) : options.library;
  if (library.empty()) {
    print(entry, options);
    return entry.releases.empty() ? ExitStatus::Found : ExitStatus::Clean;
  }
  auto settings = findSettings(".");
  auto found =
      settings ? lookUpInLibrary(options.name, library, options.headers, *settings, options.run) : settings.takeError();
  if (!found) return found.takeError();
  print(*found, options);
  if (!found->unread.empty()) return ExitStatus::Incomplete;
  return found->having.empty() ? ExitStatus::Found : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("NAME", options->name, "A function, type, member, macro or header")->required();
  app.add_option("--library", options->library, "Look in this library's versions, as in torch or cudnn@8.9..9.1");
  app.add_option("--header", options->headers, "A header of the library to look in; may be repeated")
      ->allow_extra_args(false);
  app.add_flag("--offline", options->run.offline, "Use only the headers that are on this machine");
  addFormatOption(app, options->format);
  addWorkOptions(app, options->run.limits, options->run.useCache);
  return [options](const Strings&) { return run(*options); };
}

const Subcommand kApi(80, "api", "Show which releases and GPUs have a name", "cuvet api cub::Sum", define);

}  // namespace
}  // namespace cuvet
