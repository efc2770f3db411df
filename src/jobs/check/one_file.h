#pragma once

#include "model/file_report.h"
#include "source/source_file.h"

namespace cuvet {

/// Checks a source, or a header through a source that includes it. `files` may have text that is not on disk, and gets
/// what was read.
Expected<FileReport> checkOneFile(const std::string& path, SourceFiles& files, bool quick);

/// The edits of that finding's fix, once they have passed the proofs of `check --fix`.
Expected<std::vector<Edit>> proveOneFix(const std::string& path, SourceFiles& files, const Finding& wanted);

}  // namespace cuvet
