#include "prune/prune.h"

#include "cli/subcommand.h"
#include "report/formats.h"
#include "report/json.h"
#include "report/table.h"
#include "support/files.h"
#include "support/progress.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using prune::PruneNote;
using prune::Pruning;

struct Options {
  prune::PruneRequest request;
  std::string format;
  bool fix = false;
  bool diff = false;
};

json::Array notesToJson(const std::vector<PruneNote>& notes) {
  return json::Array(llvm::map_range(notes, [](const PruneNote& note) -> json::Value {
    return json::Object{{"file", jsonText(displayPath(note.location.file))},
                        {"line", note.location.line},
                        {"kind", note.kind},
                        {"message", jsonText(note.message)}};
  }));
}

void printAsJson(const Pruning& pruning, bool fixed) {
  json::Array offers;
  for (const auto& [name, replacement] : pruning.offers)
    offers.push_back(json::Object{{"macro", jsonText(name)}, {"replacement", jsonText(replacement)}});
  json::Array skipped;
  for (const auto& [file, reason] :
       llvm::concat<const std::pair<std::string, std::string>>(pruning.skipped, pruning.refusals))
    skipped.push_back(json::Object{{"file", jsonText(displayPath(file))}, {"reason", jsonText(reason)}});
  printJson(json::Object{{"changes", notesToJson(pruning.changes)},
                         {"kept", notesToJson(pruning.kept)},
                         {"offers", std::move(offers)},
                         {"unanalyzed", std::move(skipped)},
                         {"fixed", fixed},
                         {"remarks", json::Array(llvm::map_range(pruning.remarks, jsonText))}});
}

void printAsText(llvm::raw_ostream& out, const Pruning& pruning, const Options& options, bool fixed) {
  const char* howToMake = pruning.assumedTarget.empty() ? "; --fix makes them" : "; --fix with a --target makes them";
  std::set<StringRef> files;
  for (const PruneNote& note : pruning.changes) {
    files.insert(note.location.file);
    if (!options.diff)
      out << fmt("{0}: {1}: {2}\n", describeLocation(note.location), styled(note.kind, Style::Green),
                 printable(note.message));
  }
  for (const PruneNote& note : pruning.kept)
    out << fmt("{0}: {1}: {2}\n", describeLocation(note.location), styled("kept " + note.kind, Style::Yellow),
               printable(note.message));
  for (const auto& [file, reason] : pruning.skipped)
    out << fmt("{0}: {1}: {2}\n", printable(displayPath(file)), styled("left alone", Style::Yellow), printable(reason));
  for (const auto& [file, reason] : pruning.refusals) out << printable(reason) << "\n";
  if (pruning.changes.empty()) {
    out << fmt("Nothing to remove in {0}.\n", plural(pruning.fileCount, "file"));
  } else {
    out << fmt("{0} in {1} of {2}{3}.\n", plural(pruning.changes.size(), "change"), files.size(),
               plural(pruning.fileCount, "file"), fixed ? " made" : howToMake);
  }
  Strings next = {"cuvet", "prune", "--fix"};
  for (const auto& [name, replacement] : pruning.offers)
    llvm::append_values(next, "--retire", fmt("{0}={1}", name, replacement));
  if (!pruning.offers.empty())
    out << "That leaves macros with one trivial definition. To inline and delete them, then run:\n  "
        << printable(shellQuoted(next)) << "\n";
  for (const std::string& remark : pruning.remarks) out << "note: " << printable(remark) << "\n";
}

Expected<ExitStatus> run(const Options& options) {
  auto pruning = prune::planPruning(options.request);
  if (!pruning) return pruning.takeError();
  if (!pruning->refusals.empty() && pruning->changes.empty())
    return failure("{0}", llvm::join(llvm::make_second_range(pruning->refusals), "; "));
  // What goes cannot be had back, so nothing goes on a guess of which releases are dropped.
  const bool lacksFloor = options.fix && !pruning->assumedTarget.empty();
  if (lacksFloor) {
    pruning->remarks.push_back(
        fmt("nothing was written, because no target was named; give the oldest release that you support, as in "
            "`--target {0}`, or set `targets` in cuvet.toml",
            pruning->assumedTarget));
  } else if (!pruning->assumedTarget.empty()) {
    pruning->remarks.push_back(fmt("no target was named, so {0} was assumed", pruning->assumedTarget));
  }
  auto patch = options.diff ? pruning->transaction.patch(pruning->remarks) : std::string();
  if (!patch) return patch.takeError();
  const bool fixes = options.fix && !lacksFloor;
  if (fixes) {
    if (Error error = pruning->transaction.commit()) return error;
  }
  if (options.format == "json") {
    printAsJson(*pruning, fixes);
  } else {
    llvm::outs() << *patch;
    printAsText(options.diff ? llvm::errs() : llvm::outs(), *pruning, options, fixes);
  }
  if (!options.fix && !pruning->changes.empty()) return ExitStatus::Found;
  const bool isComplete = !lacksFloor && pruning->skipped.empty() && pruning->refusals.empty();
  return isComplete ? ExitStatus::Clean : ExitStatus::Incomplete;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("PATH", options->request.paths, "Files or folders (default: the current folder)");
  addTargetOption(app, options->request.targets);
  addFormatOption(app, options->format);
  CLI::Option* fix = app.add_flag("--fix", options->fix, "Make the changes");
  app.add_flag("--diff", options->diff, "Print the changes as a patch")->excludes(fix);
  app.add_option("--retire", options->request.retire,
                 "Delete the macro OLD and write NEW for its uses, as OLD=NEW; may be repeated")
      ->allow_extra_args(false);

  return [options](const Strings&) { return run(*options); };
}

const Subcommand kPrune(60, "prune", "Remove the workarounds for toolchains that you have dropped",
                        "cuvet prune src --target nvcc@12.0..+sm@70 --diff", define);

}  // namespace
}  // namespace cuvet
