#pragma once

#include "model/file_report.h"
#include "source/source_file.h"

namespace cuvet {

/// What the server asks of other jobs. The first two run in a worker, so a crash costs one answer.
struct ServerJobs {
  std::function<Expected<FileReport>(const std::string& path, SourceFiles&, bool quick)> check;
  std::function<Expected<std::vector<Edit>>(const std::string& path, SourceFiles&, const Finding&)> proveFix;
  /// Empty for a name that the toolkit never had.
  std::function<std::string(StringRef name)> describeName;
};

/// Speaks the Language Server Protocol on standard input and `out`. False if the client left without `shutdown`.
bool serve(llvm::raw_ostream& out, const ServerJobs& jobs);

}  // namespace cuvet
