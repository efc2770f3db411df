#pragma once

#include "model/results.h"
#include "source/source_file.h"

namespace cuvet {

/// For each finding, what identifies it across runs and machines: its rule, its file within the project, the text of
/// its line without spaces, and how many like it come before. Moving or re-indenting the line does not change it.
/// With `severity`, as if each had that one.
Strings fingerprintsOf(const Results& results, SourceFiles& files, std::optional<Severity> severity = std::nullopt);
/// The same for each open entry.
Strings fingerprintsOfUnanalyzed(const Results& results, SourceFiles& files);

/// From the project's root, where the file is within it.
std::string projectPath(const Results& results, StringRef file);

}  // namespace cuvet
