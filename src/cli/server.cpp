#include "jobs/server/server.h"

#include "cli/subcommand.h"
#include "facts/knowledge.h"
#include "jobs/check/one_file.h"
#include "report/api_report.h"

namespace cuvet {
namespace {

std::string describeName(StringRef name) {
  if (name.empty() || !cudaFacts().declares(name)) return "";
  std::string text;
  llvm::raw_string_ostream out(text);
  writeApiEntry(out, lookUpApi(name));
  return text;
}

Action define(CLI::App& app) {
  app.add_flag("--stdio")->description("Changes nothing; some clients always pass it");
  return [](const Strings&) -> Expected<ExitStatus> {
    // Read here, they are there for every worker.
    knowledgeEntries();
    cudaFacts();
    libstdcxxFacts();
    return serve(llvm::outs(), {checkOneFile, proveOneFix, describeName}) ? ExitStatus::Clean : ExitStatus::Found;
  };
}

const Subcommand kServer(75, "server", "Show findings in an editor, by the Language Server Protocol", "cuvet server",
                         define);

}  // namespace
}  // namespace cuvet
