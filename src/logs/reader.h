#pragma once

#include <map>
#include <optional>

#include "logs/diagnostic.h"
#include "logs/outcome.h"
#include "support/encoding.h"

namespace cuvet {

/// A line that may tell of a failure, with the lines that continue it.
struct Excerpt {
  size_t logLine = 0;
  /// On one line, with every kind of quotation mark made `"`.
  std::string text;
  /// Where the line is an error in a form that the parser knows.
  std::optional<LogDiagnostic> error;
  /// The source that was being compiled, if the log names it.
  std::string source;
};

/// What matters of a log, in bounded memory however long it is.
struct Log {
  std::vector<Excerpt> excerpts;
  /// Commands, versions and paths, the latest before the first error last.
  std::string surroundings;
  /// The first line that says that the job failed, unless a later one says that it passed.
  std::optional<FailureSign> sign;
  size_t signLine = 0;
  /// Whether it is so short that it may have been cut from a failure without the lines that say so.
  bool isFragment = false;
};

/// Takes a log in pieces of any size, as UTF-8 or as UTF-16 with a mark, and strips what build tools add to its lines.
class LogReader {
 public:
  LogReader();
  LogReader(const LogReader&) = delete;

  /// False once enough errors have been seen that the rest need not be read.
  bool feed(StringRef bytes);
  Expected<Log> finish();

 private:
  void feedText(StringRef text);
  void takeLine(StringRef raw);
  void noteOutcome(StringRef line);
  /// A job that fails stops, so a weak sign is void once the job has gone on.
  void forgetPassingTrouble();

  Log log_;
  DiagnosticParser parser_;
  ToolRuns runs_;
  Encoding encoding_;
  std::string undecoded_;
  std::string line_;
  std::string lastCommand_;
  /// The latest line that names a source as being compiled.
  std::string compiling_;
  size_t number_ = 0;
  size_t errors_ = 0;
  size_t passedAt_ = 0;
  size_t lastSignAt_ = 0;
  unsigned linesToFollow_ = 0;
  bool started_ = false;
  bool isBinary_ = false;
};

/// `-` is standard input.
Expected<Log> readLog(const std::string& path);

}  // namespace cuvet
