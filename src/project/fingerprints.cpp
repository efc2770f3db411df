#include "project/fingerprints.h"

#include "support/files.h"

namespace cuvet {

std::string projectPath(const Results& results, StringRef file) {
  return file != results.root && isWithin(file, results.root) ? file.drop_front(results.root.size()).ltrim('/').str()
                                                              : displayPath(file);
}

Strings fingerprintsOf(const Results& results, SourceFiles& files, std::optional<Severity> severity) {
  Strings fingerprints;
  llvm::StringMap<unsigned> seen;
  for (const Finding& finding : results.findings) {
    const Location& place = finding.location;
    // A fault in the flags stands once for the project, at whichever file comes first.
    std::string key = place.line == 0 ? finding.message : projectPath(results, place.file) + "\n" + files.lineAt(place);
    llvm::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
    key = fmt("{0}\n{1}\n{2}", finding.rule, spelling(severity.value_or(finding.severity)), key);
    fingerprints.push_back(digest(fmt("{0}\n{1}", key, seen[key]++)));
  }
  return fingerprints;
}

Strings fingerprintsOfUnanalyzed(const Results& results, SourceFiles& files) {
  Strings fingerprints;
  llvm::StringMap<unsigned> seen;
  for (const Unanalyzed& entry : results.unanalyzed) {
    const std::string file = entry.file == results.root ? "." : projectPath(results, entry.file);
    std::string key = fmt("{0}\n{1}", file, entry.what());
    if (entry.place.line != 0)
      key += fmt("\n{0}\n{1}", projectPath(results, entry.place.file), files.lineAt(entry.place));
    llvm::erase_if(key, [](char c) { return c == ' ' || c == '\t'; });
    fingerprints.push_back(digest(fmt("{0}\n{1}", key, seen[key]++)));
  }
  return fingerprints;
}

}  // namespace cuvet
