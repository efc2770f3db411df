#include "jobs/check/windows_policy.h"

#include "facts/knowledge.h"
#include "support/files.h"

namespace cuvet {

bool WindowsPolicy::isInGeneratedHeader(const Finding& finding, const CompileCommand& command) {
  // Only headers take up what the configuration found. A generated source is the same on Windows.
  const auto isGeneratedHeader = [&](const Location& place) {
    return place.file != command.file && buildFolders_.contains(parentPath(place.file));
  };
  return findKnowledge(finding.rule)->family == "msvc" && !command.writtenOnWindows &&
         llvm::any_of(finding.places(), isGeneratedHeader);
}

void WindowsPolicy::allowForStandIn(Finding& finding, Ledger& ledger) {
  if (finding.header.empty()) return;
  if (!projectFiles_) projectFiles_.emplace(listProjectFiles(project_.settings.root, project_.settings));
  const std::vector<size_t> namesakes = projectFiles_->endingIn(finding.header);
  if (namesakes.empty()) return;
  const std::string& standIn = (*projectFiles_)[namesakes.front()];
  ledger.setAside(Explainer::StandInHeader, finding, finding.targets);
  finding.severity = Severity::Warning;
  // One flag mends every such include, so they are reported once.
  finding.flag = FlagFault::missing({"-I" + includeFolderFor(finding.header, standIn).value_or("")});
  finding.help =
      fmt("if that build finds {0}, give its -I among those targets' flags in cuvet.toml", displayPath(standIn));
}

}  // namespace cuvet
