#include "report/api_report.h"

#include "facts/hip.h"
#include "facts/libraries.h"
#include "facts/limits.h"
#include "facts/targets.h"
#include "report/table.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

json::Array releasesOf(ReleaseSet set) {
  return json::Array(llvm::map_range(cudaFacts().versionsOf(set), std::mem_fn(&Version::str)));
}

json::Value orNull(const std::string& text) { return text.empty() ? json::Value(nullptr) : json::Value(text); }

json::Value hipCounterpartOf(StringRef name) {
  const auto hip = hipNameFor(name);
  if (!hip) return nullptr;
  const std::vector<Version> releases = hipFacts().versionsOf(hipReleasesWithNameFor(name));
  return json::Object{{"name", *hip}, {"releases", json::Array(llvm::map_range(releases, std::mem_fn(&Version::str)))}};
}

}  // namespace

json::Object toJsonDocument(const ApiEntry& entry) {
  json::Array forms;
  for (const ApiEntry::Form& form : entry.forms) {
    forms.push_back(json::Object{
        {"declaration", form.declaration}, {"properties", form.properties}, {"releases", releasesOf(form.releases)}});
  }
  return json::Object{{"name", entry.name},
                      {"found", !entry.releases.empty()},
                      {"releases", releasesOf(entry.releases)},
                      {"header", orNull(entry.header)},
                      {"replacement", orNull(entry.replacement)},
                      {"hip", hipCounterpartOf(entry.name)},
                      {"forms", std::move(forms)},
                      {"suggestions", entry.suggestions}};
}

void writeApiEntry(llvm::raw_ostream& out, const ApiEntry& entry) {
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
  if (const auto hip = hipNameFor(entry.name))
    out << fmt("  on HIP:   {0}, in {1}\n", *hip, describeRocm(hipReleasesWithNameFor(entry.name)));
  if (!entry.suggestions.empty()) out << "Did you mean " << joinProse(entry.suggestions, "or") << "?\n";
  std::vector<Strings> rows = {{"Releases", "Declared as", ""}};
  for (const ApiEntry::Form& form : entry.forms)
    rows.push_back({describeReleases(form.releases), form.declaration, llvm::join(form.properties, ", ")});
  if (!entry.forms.empty()) writeTable(out << "\n", rows, 2);
}

llvm::json::Object toJsonDocument(const LibraryEntry& entry) {
  const auto list = [](const std::vector<Version>& versions) {
    return json::Array(llvm::map_range(versions, std::mem_fn(&Version::str)));
  };
  return json::Object{{"name", entry.name},
                      {"found", !entry.having.empty()},
                      {"library", entry.library},
                      {"releases", list(entry.having)},
                      {"lacking", list(entry.lacking)},
                      {"unread", list(entry.unread)},
                      {"headers", entry.headers}};
}

void writeApiEntry(llvm::raw_ostream& out, const LibraryEntry& entry) {
  out << styled(printable(entry.name), Style::Bold) << "\n";
  for (const auto& [label, versions] :
       {std::pair("in:", &entry.having), {"not in:", &entry.lacking}, {"not read:", &entry.unread}}) {
    if (!versions->empty())
      out << fmt(
          "  {0,-10}{1} {2}\n", label, entry.library,
          describeVersions(*versions, entry.library == "rocm" ? knownVersions("hip") : libraryVersions(entry.library)));
  }
  if (!entry.lacking.empty() && !entry.headers.empty())
    out << printable(fmt("It was sought in what {0} declare; --header names others.", joinProse(entry.headers)))
        << "\n";
}

}  // namespace cuvet
