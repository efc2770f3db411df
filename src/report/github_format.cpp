#include "report/formats.h"
#include "report/repository.h"

namespace cuvet {
namespace {

std::string escaped(StringRef text, StringRef special) {
  return percentEncoded(text, [&](char c) { return special.contains(c); });
}

void annotate(llvm::raw_ostream& out, const Repository& repository, StringRef level, const Location& place,
              StringRef title, const Strings& lines) {
  const auto property = [](StringRef text) { return escaped(printable(text), "%:,"); };
  out << fmt("::{0} file={1},", level, property(repository.pathOf(place.file)));
  if (place.line != 0) out << fmt("line={0},col={1},", place.line, place.column);
  out << fmt("title={0}::{1}\n", property(title), escaped(llvm::join(llvm::map_range(lines, printable), "\n"), "%\n"));
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles&) {
  const Repository repository(results.root);
  for (const Finding& finding : results.findings) {
    annotate(out, repository, finding.severity == Severity::Note ? "notice" : spelling(finding.severity),
             finding.location, "cuvet " + finding.rule, {messageWithTargets(finding, results), finding.help});
  }
  for (const Unanalyzed& entry : results.unanalyzed)
    annotate(out, repository, "warning", {entry.file}, "cuvet could not analyse this", {entry.reason});
}

const Format kFormat("github", write);

}  // namespace
}  // namespace cuvet
