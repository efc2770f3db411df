#include "jobs/port/port.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "facts/family.h"
#include "facts/targets.h"
#include "jobs/port/output_folder.h"
#include "jobs/port/translation.h"
#include "support/files.h"

namespace cuvet {
namespace {

Expected<Target> hipTarget(const Strings& patterns) {
  const Version known = hipFacts().releases().back();
  auto targets = expandTargets(patterns.empty() ? Strings{"hip@" + known.str()} : patterns);
  if (!targets) return targets.takeError();
  if (targets->size() != 1 || targets->front().compiler != Compiler::Hip)
    return failure("port takes one HIP target, such as hip@{0}+gfx@90a", known.str());
  if (targets->front().version < known) return failure("the oldest HIP whose names cuvet knows is {0}", known.str());
  return targets->front();
}

/// With links resolved, even if the last parts are yet to be made.
std::string resolvedFolder(const std::string& path) {
  if (llvm::sys::fs::exists(path)) return realPath(path);
  return joinPath(resolvedFolder(parentPath(path)), llvm::sys::path::filename(path));
}

class Porter {
 public:
  Porter(const PortRequest& request, const std::string& folder, Porting& porting)
      : request_(request),
        porting_(porting),
        results_(porting.results),
        sources_(*porting.sources),
        target_(porting.results.targets.front()),
        output_(folder, request.force) {}

  Error run() {
    if (!request_.compatHeader) {
      if (Error error = output_.openRecord()) return error;
    }
    PortContext context(sources_, target_, request_.compatHeader);
    for (const PortFile& file : sources_.files) {
      if (Error error = translate(file, context)) return error;
    }
    if (Error error = request_.compatHeader ? putHeader() : putRest()) return error;
    auto written = output_.write();
    if (!written) return written.takeError();
    porting_.written = *written;
    llvm::append_range(porting_.headers, llvm::make_first_range(headers_));
    llvm::append_range(results_.unanalyzed, output_.refused());
    mergeFindings(results_.findings);
    noteWhatWasNotShown();
    return Error::success();
  }

 private:
  Error translate(const PortFile& file, PortContext& context) {
    Translation translation(file, context);
    for (const auto step : {translateIncludes, translateConditions, translateWarpCode, translateCalls,
                            translateVariables, translatePastedNames, translateNames, translateOperators})
      step(translation);
    std::string bytes = translation.finish();
    results_.files.push_back(file.path);
    llvm::append_range(results_.findings, translation.findings);
    llvm::append_range(results_.unanalyzed, translation.unmadeEdits);
    porting_.translated += translation.translated;
    names_.merge(translation.names);
    headers_.merge(translation.headers);
    usesLanes_ |= translation.usesLanes;
    if (translation.usesLanes || translation.readsWarpSize) warpCode_.push_back(file.path);
    if (translation.readsCapability) readingCapability_.push_back(file.path);
    if (translation.hasMarkedRegion) marked_.push_back(file.path);
    if (translation.hasConditionalEdit) porting_.conditionallyEdited.push_back(file.path);
    if (file.encoding.isUtf16()) wide_.push_back(file.path);
    if (request_.compatHeader) return Error::success();
    return output_.put(file.name, std::move(bytes));
  }

  Error putHeader() {
    porting_.translated = names_.size();
    results_.remarks.push_back(
        fmt("include {0} first in each source, in place of the toolkit's headers; the sources were not changed",
            kCompatHeaderName));
    porting_.notShown.push_back(fmt("that each source includes {0} first", kCompatHeaderName));
    return output_.put(kCompatHeaderName, compatibilityHeader(names_, headers_, usesLanes_, target_),
                       isCompatibilityHeader);
  }

  Error putRest() {
    bool hasScript = false;
    for (const auto& [path, name] : sources_.others) {
      if (name == OutputFolder::kRecordName) continue;
      hasScript |= name == "CMakeLists.txt";
      auto bytes = readBytes(path);
      if (!bytes) return bytes.takeError();
      if (Error error = output_.put(name, std::move(*bytes))) return error;
    }
    const Strings advice = adviseOnBuildScripts(sources_);
    llvm::append_range(results_.remarks, advice);
    if (hasScript || !advice.empty()) porting_.notShown.emplace_back("that the build scripts work; they were copied");
    if (hasScript) return Error::success();
    const auto used = llvm::make_second_range(headers_);
    return output_.put("CMakeLists.txt", hipBuildScript(sources_, {used.begin(), used.end()}, target_));
  }

  void doubt(const Strings& files, const char* pattern) {
    if (!files.empty()) porting_.notShown.push_back(fmt(pattern, describeFiles(files)));
  }

  void noteWhatWasNotShown() {
    if (target_.version > hipFacts().releases().back())
      results_.remarks.push_back(fmt("the names are those of HIP {0}; {1} may have more",
                                     hipFacts().releases().back().str(), target_.version.str()));
    doubt(warpCode_, "that the warp-level code in {0} gives the same results on AMD's wavefronts");
    doubt(readingCapability_, "that what {0} makes of the compute capability holds for AMD's numbers");
    doubt(marked_, "that the code marked `port-off` in {0} suits AMD");
    doubt(wide_, "that {0} can be compiled: it is still UTF-16, which Clang does not read");
    doubt(output_.edited(), "that your edits to {0}, which were kept, are right");
    Strings foreign = sources_.withinOutput;
    std::erase_if(foreign, [&](const std::string& path) { return output_.isRecorded(path); });
    doubt(foreign, "that {0} needs no translating; sources in the output folder are not read");
  }

  const PortRequest& request_;
  Porting& porting_;
  Results& results_;
  const PortSources& sources_;
  const Target& target_;
  OutputFolder output_;
  std::map<std::string, std::string> names_;
  std::map<std::string, std::string> headers_;
  bool usesLanes_ = false;
  Strings warpCode_;
  Strings readingCapability_;
  Strings marked_;
  Strings wide_;
};

}  // namespace

std::string describeFiles(const Strings& paths) {
  const std::string first = displayPath(paths.front());
  return paths.size() == 1 ? first : fmt("{0} and {1}", first, plural(paths.size() - 1, "other file"));
}

Expected<Porting> portToHip(const PortRequest& request) {
  auto target = hipTarget(request.selection.targets);
  if (!target) return target.takeError();
  const std::string folder = resolvedFolder(absolutePath(request.output));
  if (isFile(folder)) return failure("{0} is a file; -o takes a folder", displayPath(folder));
  Porting porting{{.targets = {*target}}};
  PortSources& sources = *porting.sources;
  const std::string excluded = request.compatHeader ? joinPath(folder, kCompatHeaderName) : folder;
  if (Error error = gatherSources(request.selection, excluded, sources)) return error;
  if (sources.root == folder && !request.compatHeader)
    return failure("{0} holds the input; port never writes over it", displayPath(folder));
  settleDoubtfulNames(request.selection, sources);
  porting.results.unanalyzed = sources.unreadable;
  porting.results.root = sources.root;
  if (Error error = Porter(request, folder, porting).run()) return error;
  return porting;
}

}  // namespace cuvet
