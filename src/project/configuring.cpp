#include <re2/re2.h>

#include "build/link_reader.h"
#include "facts/knowledge.h"
#include "facts/limits.h"
#include "facts/refusals.h"
#include "facts/targets.h"
#include "logs/causes.h"
#include "project/scripted_build.h"
#include "support/process.h"
#include "support/progress.h"
#include "toolchains/packages.h"
#include "toolchains/toolset.h"

namespace cuvet {
namespace {

constexpr unsigned kConfigureSeconds = 1800;

/// The CUDA releases that the scripts name, any of which they may test for.
std::set<Version> releasesNamedIn(const std::string& folder, const Settings& settings) {
  static const RE2 kNumber(R"((?:^|[^\w.])(1\d\.\d)\b)", RE2::Latin1);
  std::set<Version> releases;
  for (const std::string& path : listProjectFiles(folder, settings)) {
    if (!isBuildFile(path)) continue;
    const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
    re2::StringPiece rest(text);
    for (std::string number; RE2::FindAndConsume(&rest, kNumber, &number);)
      releases.insert(Version::parse(number).value_or(Version()));
  }
  return releases;
}

/// Releases that no test in the scripts can tell apart, each with its targets.
using Group = std::map<Version, TargetSet>;

std::vector<Group> groupsOf(ArrayRef<Target> targets, const std::set<Version>& named) {
  std::map<std::tuple<int, ptrdiff_t, bool, bool>, Group> groups;
  for (const auto [index, target] : llvm::enumerate(targets)) {
    if (!target.cuda) continue;
    const Version release = *target.cuda;
    const ptrdiff_t olderNamed = std::distance(named.begin(), named.lower_bound(release));
    const bool hasNvtx2 = !refusalOfLibrary("nvToolsExt", release);
    groups[{release.major, olderNamed, named.contains(release), hasNvtx2}][release].insert(index);
  }
  std::vector<Group> list;
  llvm::append_range(list, llvm::make_second_range(groups));
  return list;
}

TargetSet targetsOf(const Group& group) {
  TargetSet targets;
  for (const TargetSet& some : llvm::make_second_range(group)) targets |= some;
  return targets;
}

class Configurer {
 public:
  Configurer(const std::string& folder, const Selection& selection, Project& project)
      : folder_(folder),
        selection_(selection),
        project_(project),
        usesCmake_(isFile(folder + "/CMakeLists.txt")),
        toolsets_(project.settings.toolchains, selection.offline),
        installed_(project.settings.toolchains, /*offline=*/true) {}

  Expected<ScriptedBuild> run() {
    project_.script = folder_ + (usesCmake_ ? "/CMakeLists.txt" : "/meson.build");
    if (!isFile(project_.script))
      return failure("--configure needs a CMakeLists.txt or meson.build in {0}", displayPath(folder_));
    if (!findProgram(tool())) return failure("--configure needs {0}, which is not on PATH", tool());
    auto scratch = TemporaryFolder::create();
    if (!scratch) return scratch.takeError();
    project_.scratch = std::make_shared<TemporaryFolder>(std::move(*scratch));
    if (Error error = writeLibraryStubs()) return error;
    build_.unconfigured = TargetSet::below(project_.targets.size());
    for (const Group& group : groupsOf(project_.targets, releasesNamedIn(folder_, project_.settings))) {
      if (Error error = configureGroup(group))
        project_.unreadable.push_back({project_.script, toString(std::move(error)), targetsOf(group)});
    }
    for (const Failure& stop : failures_) report(stop);
    for (const Failure& lack : withoutCompiler_) borrowFor(lack);
    if (configured_.empty()) return std::move(build_);
    build_.folders = {folder_};
    project_.assumptions.push_back(
        fmt("{0} configured the project on Linux for CUDA {1}; other targets take the flags of the nearest", tool(),
            llvm::join(llvm::map_range(configured_, std::mem_fn(&Version::str)), ", ")));
    return std::move(build_);
  }

 private:
  struct Failure {
    Group group;
    Version release;
    std::string log;
  };

  const char* tool() const { return usesCmake_ ? "cmake" : "meson"; }
  std::string stubFolder() const { return *project_.scratch / "stubs"; }

  /// cuvet installs the toolkit's libraries without their code. To a linker, an empty file is an empty script.
  Error writeLibraryStubs() const {
    for (const std::string& name : toolkitLibraryNames()) {
      for (const std::string& file : {fmt("lib{0}.so", name), fmt("lib{0}_static.a", name)}) {
        if (Error error = writeAtomically(joinPath(stubFolder(), file), "")) return error;
      }
    }
    return Error::success();
  }

  /// With the host compiler that a target names, if one does.
  Target targetFor(Version release, const TargetSet& targets) const {
    for (const size_t index : targets) {
      const Target& target = project_.targets[index];
      if (target.isNvcc() && !target.windows && !target.aarch64) return target;
    }
    return llvm::cantFail(expandTargets({fmt("nvcc@{0}+gcc", release.str())})).front();
  }

  /// One that is here if there is any, and otherwise the newest that can be installed.
  Expected<Toolset> toolsetFor(const Group& group) {
    std::string problem;
    for (Toolsets* source : {&installed_, &toolsets_}) {
      for (const auto& [release, targets] : llvm::reverse(group)) {
        auto toolset = source->find(targetFor(release, targets), {});
        if (toolset) return toolset;
        problem = toString(toolset.takeError());
      }
    }
    return failure("{0}", problem);
  }

  Strings cmakeCommand(const Toolset& toolset, const std::string& output) const {
    const std::string root = parentPath(parentPath(toolset.compiler));
    Strings words = {"cmake",
                     "-S",
                     folder_,
                     "-B",
                     output,
                     "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                     "-DCMAKE_CXX_COMPILER=" + toolset.hostCompiler,
                     "-DCMAKE_CUDA_COMPILER=" + toolset.compiler,
                     "-DCMAKE_CUDA_HOST_COMPILER=" + toolset.hostCompiler,
                     "-DCUDAToolkit_ROOT=" + root,
                     "-DCMAKE_LIBRARY_PATH=" + stubFolder()};
    // These are FindCUDA's.
    llvm::append_values(words, "-DCUDA_TOOLKIT_ROOT_DIR=" + root, "-DCUDA_NVCC_EXECUTABLE=" + toolset.compiler,
                        "-DCUDA_HOST_COMPILER=" + toolset.hostCompiler);
    if (findProgram("ninja")) words.emplace_back("-GNinja");
    return words;
  }

  Strings mesonCommand(const Toolset& toolset, const std::string& output) const {
    return {"env",
            "CUDACXX=" + toolset.compiler,
            "CXX=" + toolset.hostCompiler,
            "NVCC_CCBIN=" + toolset.hostCompiler,
            "CUDA_PATH=" + parentPath(parentPath(toolset.compiler)),
            "LIBRARY_PATH=" + stubFolder(),
            "meson",
            "setup",
            "--wrap-mode=nodownload",
            output,
            folder_};
  }

  Error configureGroup(const Group& group) {
    auto toolset = toolsetFor(group);
    if (!toolset) {
      withoutCompiler_.push_back({group, group.begin()->first, toString(toolset.takeError())});
      return Error::success();
    }
    const Version release = toolset->toolkit.version;
    const std::string output = *project_.scratch / ("cuda-" + release.str());
    notify(fmt("configuring for CUDA {0}", release.str()));
    Strings words = usesCmake_ ? cmakeCommand(*toolset, output) : mesonCommand(*toolset, output);
    llvm::append_range(words, selection_.configureArguments);
    auto result = runProcess(words, kConfigureSeconds);
    if (!result) return result.takeError();
    if (!result->succeeded()) {
      const bool isCompilersFault =
          containsAny(result->output, {"compiler identification source file", "is not able to compile"}) &&
          !StringRef(result->output).contains("nvcc fatal");
      if (isCompilersFault) {
        withoutCompiler_.push_back({group, release, complaintIn(result->output)});
      } else {
        failures_.push_back({group, release, result->output});
      }
      return Error::success();
    }
    auto database = readDatabase(output, project_.settings.root);
    if (!database) return database.takeError();
    const TargetSet targets = targetsOf(group);
    for (const Unanalyzed& entry : database->unreadable)
      project_.unreadable.push_back({entry.file, entry.reason, targets});
    if (Error error = readBinaries(*database, project_.settings.root).moveInto(project_.binaries)) return error;
    llvm::erase_if(database->commands, [&](const CompileCommand& one) {
      return isWithin(one.file, output) && one.language != Language::Cuda;
    });
    build_.configurations.push_back({targets, std::move(database->commands)});
    build_.unconfigured -= targets;
    configured_.push_back(release);
    return Error::success();
  }

  /// What the tool says is wrong, on one line.
  static std::string complaintIn(StringRef log) {
    std::string text =
        firstMatch(log, R"((nvcc fatal.*))")
            .value_or(
                firstMatch(log, R"((?:CMake Error.*\n|ERROR: )((?:.+\n?){1,3}))").value_or(log.take_back(200).str()));
    RE2::GlobalReplace(&text, R"(\s+)", " ");
    return StringRef(text).trim().str();
  }

  Location placeIn(StringRef log) const {
    static const RE2 kPlace(
        R"((?m)(?:^CMake Error at |^  |^)([^\s:/][^:\n]*(?:CMakeLists\.txt|\.cmake|\.build)|CMakeLists\.txt|meson\.build):(\d+))",
        RE2::Latin1);
    re2::StringPiece rest(log.data(), log.size());
    std::string file;
    for (unsigned line = 0; RE2::FindAndConsume(&rest, kPlace, &file, &line);) {
      const std::string path = joinPath(folder_, file);
      if (isWithin(path, folder_) && isFile(path)) return {path, line, 1};
    }
    return {project_.script, 1, 1};
  }

  /// Releases with no nvcc that works here take the commands of the nearest, as they would from a build given with -p.
  void borrowFor(const Failure& lack) {
    const TargetSet targets = targetsOf(lack.group);
    if (configured_.empty()) {
      project_.unreadable.push_back({project_.script, fmt("it could not be configured: {0}", lack.log), targets});
      return;
    }
    const auto newer =
        std::find_if(configured_.begin(), configured_.end() - 1, [&](Version one) { return one > lack.release; });
    build_.configurations[newer - configured_.begin()].targets |= targets;
    build_.unconfigured -= targets;
  }

  /// It is the toolkit's doing if another configures, or if the log says so. Otherwise this machine may lack something.
  void report(const Failure& stop) {
    const std::vector<Cause> causes = causesInOutput(stop.log, targetFor(stop.release, {}));
    const auto known = llvm::find_if(causes, [](const Cause& cause) {
      return StringRef(cause.rule).starts_with("unsupported-") || cause.rule == "nvtx-library-removed";
    });
    TargetSet open = targetsOf(stop.group);
    if (known != causes.end() || !configured_.empty()) {
      const KnowledgeEntry& entry =
          llvm::cantFail(knowledgeNamed(known != causes.end() ? known->rule : "build-script-stops"));
      TargetSet failing;
      for (const size_t index : stop.group.at(stop.release)) {
        if (project_.targets[index].isNvcc() && !project_.targets[index].windows) failing.insert(index);
      }
      open -= failing;
      if (!failing.empty())
        project_.scriptFailures.push_back({.rule = entry.name,
                                           .evidence = Evidence::Compiled,
                                           .location = placeIn(stop.log),
                                           .message = fmt("{0} stops: {1}", tool(), complaintIn(stop.log)),
                                           .help = known != causes.end() ? known->help : entry.help,
                                           .targets = failing});
    }
    if (open.empty()) return;
    project_.unreadable.push_back(
        {project_.script, fmt("{0} stops with CUDA {1}: {2}", tool(), stop.release.str(), complaintIn(stop.log)),
         open});
  }

  const std::string& folder_;
  const Selection& selection_;
  Project& project_;
  bool usesCmake_;
  Toolsets toolsets_;
  Toolsets installed_;
  ScriptedBuild build_;
  std::vector<Version> configured_;
  std::vector<Failure> failures_;
  std::vector<Failure> withoutCompiler_;
};

}  // namespace

Expected<ScriptedBuild> configure(const std::string& folder, const Selection& selection, Project& project) {
  return Configurer(folder, selection, project).run();
}

}  // namespace cuvet
