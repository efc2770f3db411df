#pragma once

#include <map>

#include "model/results.h"
#include "source/source_file.h"

namespace cuvet {

/// A way to print results. Each format's file holds one of these, which registers it.
struct Format {
  using Writer = void (*)(llvm::raw_ostream& out, const Results& results, SourceFiles& files);

  Format(const char* name, Writer writer) { all()[name] = writer; }
  static std::map<std::string, Writer>& all() {
    static std::map<std::string, Writer> formats;
    return formats;
  }
  /// "text" first, as the default.
  static Strings names() {
    Strings list = {"text"};
    for (const auto& entry : all()) appendUnique(list, entry.first);
    return list;
  }
};

/// "`clockRate` was removed (CUDA 13.0+)".
std::string messageWithTargets(const Finding& finding, const Results& results);
/// The targets in runs of releases that have the same verdict and number of errors, each with its name.
std::vector<std::pair<std::string, TargetSet>> runsByVerdict(const Results& results);
/// The source line with a caret under the place, in the style of the text format. Empty if there is no such line.
std::string snippetFor(const Location& location, SourceFiles& files);

/// The findings and what was not analysed, as the text format prints them.
void writeFindingsAsText(llvm::raw_ostream& out, const Results& results, SourceFiles& files);
/// How many findings each rule has, most first, as a table or as JSON.
void writeStatistics(llvm::raw_ostream& out, const Results& results, bool asJson);
/// The JSON format's document.
llvm::json::Object resultsAsJson(const Results& results, SourceFiles& files);

}  // namespace cuvet
