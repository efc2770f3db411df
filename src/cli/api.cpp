#include "cli/subcommand.h"
#include "facts/api_lookup.h"
#include "facts/limits.h"
#include "report/table.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

json::Array releasesOf(ReleaseSet set) {
  return json::Array(llvm::map_range(cudaFacts().versionsOf(set), std::mem_fn(&Version::str)));
}

json::Value orNull(const std::string& text) { return text.empty() ? json::Value(nullptr) : json::Value(text); }

void printAsJson(const ApiEntry& entry) {
  json::Array forms;
  for (const ApiEntry::Form& form : entry.forms) {
    forms.push_back(json::Object{
        {"declaration", form.declaration}, {"properties", form.properties}, {"releases", releasesOf(form.releases)}});
  }
  printJson(json::Object{{"name", entry.name},
                         {"found", !entry.releases.empty()},
                         {"releases", releasesOf(entry.releases)},
                         {"header", orNull(entry.header)},
                         {"replacement", orNull(entry.replacement)},
                         {"forms", std::move(forms)},
                         {"suggestions", entry.suggestions}});
}

void printAsText(const ApiEntry& entry) {
  llvm::raw_ostream& out = llvm::outs();
  if (entry.releases.empty()) {
    out << fmt("No CUDA release from {0} to {1} has `{2}`.\n", cudaFacts().releases().front().str(),
               cudaFacts().releases().back().str(), printable(entry.name));
  } else {
    out << styled(entry.name, Style::Bold) << "\n  in:       CUDA " << describeReleases(entry.releases) << "\n";
    if (const ReleaseSet others = cudaFacts().all() - entry.releases; !others.empty())
      out << "  not in:   CUDA " << describeReleases(others) << "\n";
  }
  if (!entry.header.empty()) out << "  header:   <" << entry.header << ">\n";
  if (!entry.replacement.empty()) out << "  instead:  " << entry.replacement << "\n";
  if (!entry.suggestions.empty()) out << "Did you mean " << joinProse(entry.suggestions, "or") << "?\n";
  std::vector<Strings> rows = {{"Releases", "Declared as", ""}};
  for (const ApiEntry::Form& form : entry.forms)
    rows.push_back({describeReleases(form.releases), form.declaration, llvm::join(form.properties, ", ")});
  if (!entry.forms.empty()) writeTable(out << "\n", rows, 2);
}

Action define(CLI::App& app) {
  auto options = std::make_shared<std::pair<std::string, std::string>>();
  app.add_option("NAME", options->first, "A function, type, member, macro or header")->required();
  addFormatOption(app, options->second);
  return [options](const Strings&) -> Expected<ExitStatus> {
    const ApiEntry entry = lookUpApi(options->first);
    (options->second == "json" ? printAsJson : printAsText)(entry);
    return !entry.releases.empty() ? ExitStatus::Clean : ExitStatus::Found;
  };
}

const Subcommand kApi(80, "api", "Show which CUDA releases and GPUs have a name", "cuvet api cub::Sum", define);

}  // namespace
}  // namespace cuvet
