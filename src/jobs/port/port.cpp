#include "jobs/port/port.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "facts/family.h"
#include "facts/targets.h"
#include "jobs/port/cmake_scripts.h"
#include "jobs/port/output_folder.h"
#include "jobs/port/portable_forms.h"
#include "jobs/port/translation.h"
#include "support/files.h"
#include "toolchains/discover.h"

namespace cuvet {
namespace {

/// The machine's own ROCm, or else the newest whose headers cuvet can fetch.
Version defaultRelease() {
  std::set<Version> installed;
  for (const Toolchain& rocm : discoverToolchains(ToolchainKind::Hip, {})) {
    if (!rocm.managed && rocm.version >= hipFacts().releases().front()) installed.insert(rocm.version);
  }
  return installed.empty() ? hipFacts().releases().back() : *installed.rbegin();
}

Expected<Target> hipTarget(const Strings& patterns) {
  const std::vector<Version>& known = hipFacts().releases();
  auto targets = expandTargets(patterns.empty() ? Strings{"hip@" + defaultRelease().str()} : patterns);
  if (!targets) return targets.takeError();
  if (targets->size() != 1 || targets->front().compiler != Compiler::Hip)
    return failure("port takes one HIP target, such as hip@{0}+gfx@90a", known.back().str());
  if (targets->front().version < known.front())
    return failure("the oldest HIP whose names cuvet knows is {0}", known.front().str());
  return targets->front();
}

/// With links resolved, even if the last parts are yet to be made.
std::string resolvedFolder(const std::string& path) {
  if (llvm::sys::fs::exists(path)) return realPath(path);
  return joinPath(resolvedFolder(parentPath(path)), llvm::sys::path::filename(path));
}

bool isFragment(const PortFile* file) { return !languageOf(file->path) && !isHeaderFile(file->path); }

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
    // A fragment's readers come after it, since they include what it needs.
    std::vector<const PortFile*> files(llvm::make_pointer_range(sources_.files).begin(),
                                       llvm::make_pointer_range(sources_.files).end());
    std::ranges::stable_partition(files, isFragment);
    for (const PortFile* file : files) {
      if (Error error = translate(*file, context)) return error;
    }
    llvm::sort(results_.files);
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
    for (const auto step :
         {translateIncludes, translateConditions, translateAssembly, translateWarpCode, translateCalls,
          translateVariables, translatePastedNames, translateNames, translateOperators, translateOverloads})
      step(translation);
    for (const auto& [fragment, header] : fragmentsNeeds_) {
      if (file.reads(*fragment)) appendUnique(translation.support, header);
    }
    for (const std::string& header : translation.support) {
      appendUnique(support_, header);
      if (isFragment(&file)) fragmentsNeeds_.emplace_back(&file, header);
    }
    std::string bytes = translation.finish();
    results_.files.push_back(file.path);
    llvm::append_range(results_.findings, translation.findings);
    llvm::append_range(results_.unanalyzed, translation.unmadeEdits);
    porting_.translated += translation.translated;
    names_.merge(translation.names);
    headers_.merge(translation.headers);

    if (translation.usesLanes) warpCode_.push_back(file.path);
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
    return output_.put(kCompatHeaderName, compatibilityHeader(names_, headers_, support_, target_),
                       isCompatibilityHeader);
  }

  Error putRest() {
    const auto used = llvm::make_second_range(headers_);
    const std::set<std::string> hipHeaders(used.begin(), used.end());
    const CmakeTranslation cmake = translateCmake(sources_, hipHeaders, target_);
    llvm::append_range(results_.findings, cmake.findings);
    llvm::append_range(results_.unanalyzed, cmake.unreadable);
    if (cmake.needsModule) support_.emplace_back(kCmakeModule);
    bool hasScript = false;
    for (const auto& [path, name] : sources_.others) {
      if (name == OutputFolder::kRecordName) continue;
      hasScript |= name == "CMakeLists.txt";
      auto bytes = cmake.scripts.contains(name) ? cmake.scripts.at(name) : readBytes(path);
      if (!bytes) return bytes.takeError();
      if (Error error = output_.put(name, std::move(*bytes))) return error;
    }
    if (Error error = putSupport()) return error;
    const Strings advice = adviseOnBuildScripts(sources_);
    llvm::append_range(results_.remarks, advice);
    if (cmake.needsModule) porting_.notShown.emplace_back("that the translated CMake scripts configure");
    if (!advice.empty() || (hasScript && !cmake.needsModule))
      porting_.notShown.emplace_back("that the build scripts work; they were copied");
    return hasScript ? Error::success() : output_.put("CMakeLists.txt", hipBuildScript(sources_, hipHeaders, target_));
  }

  Error putSupport() {
    for (const std::string& file : support_) {
      const std::string name = supportPathFrom("", file);
      const bool isTaken = llvm::any_of(sources_.files, [&](const PortFile& own) { return own.name == name; }) ||
                           llvm::is_contained(llvm::make_second_range(sources_.others), name);
      if (isTaken) return failure("the input has a {0}, which port needs to write; was it ported already?", name);
      if (Error error = output_.put(name, supportText(file))) return error;
    }
    return Error::success();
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
  Strings support_;
  std::vector<std::pair<const PortFile*, std::string>> fragmentsNeeds_;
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
  sources.hip = target->version;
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
