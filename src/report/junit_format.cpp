#include <re2/re2.h>

#include "report/formats.h"
#include "support/files.h"

namespace cuvet {
namespace {

std::string xml(StringRef text) {
  std::string result;
  llvm::raw_string_ostream stream(result);
  llvm::printHTMLEscaped(printable(text), stream);
  // XML has no U+FFFE or U+FFFF, even escaped.
  static const RE2 kNonCharacter(R"([\x{FFFE}\x{FFFF}])");
  RE2::GlobalReplace(&result, kNonCharacter, "\uFFFD");
  return result;
}

/// What is to be said of one file on one target.
struct Case {
  std::vector<const Finding*> errors;
  std::vector<const Finding*> warnings;
  std::string unknown;
};

std::string listing(const std::vector<const Finding*>& findings) {
  std::string text;
  for (const Finding* finding : findings)
    text += xml(fmt("{0}: {1} [{2}]", describeLocation(finding->location), finding->message, finding->rule)) + "\n";
  return text;
}

void writeSuite(llvm::raw_ostream& out, const Results& results, size_t target) {
  std::map<StringRef, Case> cases;
  for (const std::string& file : results.files) cases[file];
  for (const Finding& finding : results.findings) {
    const auto add = [&](StringRef file) {
      if (finding.severity == Severity::Error) {
        cases[file].errors.push_back(&finding);
      } else {
        cases[file].warnings.push_back(&finding);
      }
    };
    if (finding.units.empty() && finding.targets.contains(target)) add(finding.location.file);
    for (const auto& [file, targets] : finding.units) {
      if (targets.contains(target)) add(file);
    }
  }
  for (const Unanalyzed& entry : results.unanalyzed) {
    if (entry.targets.contains(target)) cases[entry.file].unknown = entry.reason;
  }
  const std::string name = xml(results.targets[target].name);
  out << fmt(R"(  <testsuite name="{0}" tests="{1}" failures="{2}" errors="0" skipped="{3}">)", name, cases.size(),
             llvm::count_if(cases, [](const auto& one) { return !one.second.errors.empty(); }),
             llvm::count_if(cases,
                            [](const auto& one) { return one.second.errors.empty() && !one.second.unknown.empty(); }))
      << "\n";
  for (const auto& [file, one] : cases) {
    out << fmt(R"(    <testcase classname="{0}" name="{1}">)", name, xml(displayPath(file)));
    if (!one.errors.empty()) {
      out << fmt(R"(<failure type="{0}" message="{1}">{2}</failure>)", one.errors.front()->rule,
                 xml(one.errors.front()->message), listing(one.errors));
    } else if (!one.unknown.empty()) {
      out << fmt(R"(<skipped message="{0}"/>)", xml(one.unknown));
    }
    if (!one.warnings.empty()) out << "<system-out>" << listing(one.warnings) << "</system-out>";
    out << "</testcase>\n";
  }
  out << "  </testsuite>\n";
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles&) {
  out << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n" << R"(<testsuites name="cuvet">)" << "\n";
  for (size_t target = 0; target < results.targets.size(); ++target) writeSuite(out, results, target);
  out << "</testsuites>\n";
}

const Format kFormat("junit", write);

}  // namespace
}  // namespace cuvet
