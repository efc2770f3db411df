#include "port/port.h"

#include "facts/family.h"
#include "facts/targets.h"
#include "port/translation.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// Writes the output, and remembers what it wrote so that it can tell its own files from those that a person edited.
class OutputFolder {
 public:
  OutputFolder(std::string path, bool force, Porting& porting)
      : path_(std::move(path)), force_(force), porting_(porting) {
    const auto saved = llvm::expectedToOptional(readJson(joinPath(path_, kRecordName)));
    if (saved && saved->getAsObject() != nullptr) digests_ = *saved->getAsObject();
  }

  Error put(const std::string& name, StringRef bytes) {
    const std::string path = joinPath(path_, name);
    const std::string present = isFile(path) ? fileDigest(path) : "";
    const std::string key = llvm::json::fixUTF8(name);
    const bool isEdited = !present.empty() && digests_.getString(key) != present && present != digest(bytes);
    if (isEdited && !force_) {
      // It is out of date only if the source has changed too.
      if (digests_.getString(key) != digest(bytes))
        porting_.results.unanalyzed.push_back(
            {path, "cuvet did not write it as it is now, so it was not replaced; --force replaces it",
             TargetSet::of(0)});
      return Error::success();
    }
    digests_[key] = digest(bytes);
    if (present == digest(bytes)) return Error::success();
    ++porting_.written;
    return writeAtomically(path, bytes);
  }

  Error close() {
    const std::string path = joinPath(path_, kRecordName);
    const std::string record = fmt("{0:2}\n", llvm::json::Value(std::move(digests_)));
    return fileDigest(path) == digest(record) ? Error::success() : writeAtomically(path, record);
  }

 private:
  static constexpr const char* kRecordName = ".cuvet-port.json";

  std::string path_;
  bool force_;
  Porting& porting_;
  llvm::json::Object digests_;
};

Expected<Target> hipTarget(const Strings& patterns) {
  const Version known = hipFacts().releases().back();
  auto targets = expandTargets(patterns.empty() ? Strings{"hip@" + known.str()} : patterns);
  if (!targets) return targets.takeError();
  if (targets->size() != 1 || targets->front().compiler != Compiler::Hip)
    return failure("port takes one HIP target, such as hip@{0}+gfx@90a", known.str());
  if (targets->front().version < known) return failure("the oldest HIP whose names cuvet knows is {0}", known.str());
  return targets->front();
}

Error copyRest(const PortSources& sources, OutputFolder& output) {
  for (const auto& [path, name] : sources.others) {
    auto bytes = readBytes(path);
    if (Error error = bytes ? output.put(name, *bytes) : bytes.takeError()) return error;
  }
  return Error::success();
}

}  // namespace

Expected<Porting> portToHip(const PortRequest& request) {
  auto target = hipTarget(request.selection.targets);
  if (!target) return target.takeError();
  const std::string folder = realPath(absolutePath(request.output));
  if (isFile(folder)) return failure("{0} is a file; -o takes a folder", displayPath(folder));
  auto sources = gatherSources(request.selection, request.compatHeader ? joinPath(folder, kCompatHeaderName) : folder);
  if (!sources) return sources.takeError();
  if (sources->root == folder && !request.compatHeader)
    return failure("{0} holds the input; port never writes over it", displayPath(folder));
  settleDoubtfulNames(request.selection, *sources);

  Porting porting{{.targets = {*target}}, sources->root};
  porting.results.unanalyzed = sources->unreadable;
  Results& results = porting.results;
  results.root = sources->root;
  OutputFolder output(folder, request.force || request.compatHeader, porting);
  std::map<std::string, std::string> names;
  std::map<std::string, std::string> headers;
  bool usesLanes = false;
  for (const PortFile& file : sources->files) {
    Translation translation(file, *sources, *target);
    for (const auto step : {translateDirectives, translateWarpCode, translateCalls, translateVariables, translateNames,
                            translateOperators})
      step(translation);
    if (Error error = request.compatHeader ? Error::success() : output.put(file.name, translation.finish()))
      return error;
    results.files.push_back(file.path);
    llvm::append_range(results.findings, translation.findings);
    porting.translated += translation.translated;
    usesLanes |= translation.usesLanes;
    names.merge(translation.names);
    headers.merge(translation.headers);
  }
  mergeFindings(results.findings);
  llvm::append_range(porting.headers, llvm::make_first_range(headers));
  if (target->version > hipFacts().releases().back())
    results.remarks.push_back(fmt("the names are those of HIP {0}; {1} may have more",
                                  hipFacts().releases().back().str(), target->version.str()));

  if (request.compatHeader) {
    porting.translated = names.size();
    results.remarks.push_back(
        fmt("include {0} first in each source, in place of the toolkit's headers; the sources were not changed",
            kCompatHeaderName));
    if (Error error = output.put(kCompatHeaderName, compatibilityHeader(names, headers, usesLanes, *target)))
      return error;
    return porting;
  }
  if (Error error = copyRest(*sources, output)) return error;
  llvm::append_range(results.remarks, adviseOnBuildScripts(*sources));
  const bool hasScript =
      llvm::any_of(sources->others, [](const auto& other) { return other.second == "CMakeLists.txt"; });
  const auto used = llvm::make_second_range(headers);
  if (Error error = hasScript
                        ? Error::success()
                        : output.put("CMakeLists.txt", hipBuildScript(*sources, {used.begin(), used.end()}, *target)))
    return error;
  if (Error error = output.close()) return error;
  return porting;
}

}  // namespace cuvet
