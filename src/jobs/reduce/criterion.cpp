#include "jobs/reduce/criterion.h"

#include "logs/diagnostic.h"
#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 900;

Expected<ProcessResult> runIn(const TemporaryFolder& folder, const Strings& command) {
  Strings whole = {"env", "-C", folder.path(), "-u", "NVCC_PREPEND_FLAGS", "-u", "NVCC_APPEND_FLAGS", "LC_ALL=C"};
  llvm::append_range(whole, command);
  return runProcess(whole, kCompileSeconds);
}

}  // namespace

Expected<bool> Criterion::holdsFor(StringRef text) const {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  if (Error error = writeAtomically(*scratch / file, text)) return error;
  const auto showsError = [&](const ProcessResult& result) {
    const std::vector<LogDiagnostic> errors = errorsIn(result.output);
    return !result.succeeded() &&
           (errors.empty() ? StringRef(result.output).contains(message) : errors.front().message == message);
  };
  auto failed = runIn(*scratch, failing);
  if (!failed) return failed.takeError();
  if (!showsError(*failed)) return false;
  for (const Strings& command : passing) {
    auto result = runIn(*scratch, command);
    if (!result) return result.takeError();
    if (!result->succeeded()) return false;
  }
  return true;
}

llvm::json::Value toJSON(const Criterion& criterion) {
  return llvm::json::Object{{"file", criterion.file},
                            {"failing", criterion.failing},
                            {"message", criterion.message},
                            {"passing", criterion.passing},
                            {"best", criterion.best}};
}

Expected<bool> tryCandidate(const std::string& path) {
  auto saved = readJson(path);
  if (!saved) return saved.takeError();
  Criterion criterion;
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper(*saved, root);
  if (!mapper || !mapper.map("file", criterion.file) || !mapper.map("failing", criterion.failing) ||
      !mapper.map("message", criterion.message) || !mapper.map("passing", criterion.passing) ||
      !mapper.map("best", criterion.best))
    return root.getError();
  auto text = readBytes(criterion.file);
  auto holds = text ? criterion.holdsFor(*text) : text.takeError();
  if (!holds || !*holds) return holds;
  auto best = readBytes(criterion.best);
  if (!best) return best.takeError();
  if (text->size() < best->size()) {
    if (Error error = writeAtomically(criterion.best, *text)) return error;
  }
  return true;
}

}  // namespace cuvet
