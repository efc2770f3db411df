#include "jobs/reduce/criterion.h"

#include <fstream>

#include "logs/diagnostic.h"
#include "source/tokens.h"
#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 900;

Expected<ProcessResult> compile(const Strings& command, StringRef file, StringRef text) {
  auto folder = TemporaryFolder::create();
  if (!folder) return folder.takeError();
  // An atomic write would end the process after Ctrl-C, and leave the folders behind.
  if (!(std::ofstream(*folder / file) << text.str() << std::flush)) return failure("cannot write {0}", *folder / file);
  Strings whole = {"env", "-C", folder->path(), "-u", "NVCC_PREPEND_FLAGS", "-u", "NVCC_APPEND_FLAGS", "LC_ALL=C"};
  llvm::append_range(whole, command);
  return runProcess(whole, kCompileSeconds);
}

/// All of the output, if no error in it has a known form.
std::string firstErrorIn(const std::string& output) {
  const std::vector<LogDiagnostic> errors = errorsIn(output);
  return errors.empty() ? output : errors.front().message;
}

}  // namespace

Expected<std::string> Criterion::objectionTo(StringRef text) const {
  auto bad = compile(failing, file, text);
  if (!bad) return bad.takeError();
  if (bad->succeeded()) return "it builds";
  const std::string first = firstErrorIn(bad->output);
  if (first != message && (!errorsIn(bad->output).empty() || !StringRef(bad->output).contains(message)))
    return "its first error is: " + first;
  if (passing.empty()) return "";
  auto good = compile(passing, file, text);
  if (!good) return good.takeError();
  return good->succeeded() ? "" : "it fails on the good target: " + firstErrorIn(good->output);
}

Expected<bool> Criterion::holdsFor(StringRef text) const {
  auto objection = objectionTo(text);
  if (!objection) return objection.takeError();
  return objection->empty();
}

Expected<std::set<unsigned>> Criterion::linesAtFault(StringRef text) const {
  auto bad = compile(failing, file, text);
  if (!bad) return bad.takeError();
  std::set<unsigned> lines;
  const std::vector<LogDiagnostic> errors = errorsIn(bad->output);
  if (errors.empty()) return lines;
  std::vector<LogPlace> places = errors.front().frames;
  places.push_back(errors.front().place);
  for (const LogPlace& place : places) {
    if (StringRef(place.file).ends_with(file)) lines.insert(place.line);
  }
  return lines;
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
  // Bytes would count the line breaks and indents that C-Vise adds and removes on its way.
  const auto sizeOf = [](const std::string& code) {
    return std::pair(lex(code, /*withComments=*/true).size(), code.size());
  };
  if (sizeOf(*text) < sizeOf(*best)) {
    if (Error error = writeAtomically(criterion.best, *text)) return error;
  }
  return true;
}

}  // namespace cuvet
