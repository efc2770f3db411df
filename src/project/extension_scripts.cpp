#include "build/extension.h"
#include "facts/knowledge.h"
#include "facts/libraries.h"
#include "facts/limits.h"
#include "project/scripted_build.h"

namespace cuvet {
namespace {

std::string textAt(const std::string& path, SourceFiles& files) {
  auto file = files.get(path);
  return llvm::errorToBool(file.takeError()) ? "" : file->text;
}

bool mayBuildCuda(const std::string& path, SourceFiles& files) {
  const StringRef name = llvm::sys::path::filename(path);
  if (!isOneOf(name, {"setup.py", "pyproject.toml"}) || !isFile(path)) return false;
  const std::string text = textAt(path, files);
  return name == "setup.py" ? containsAny(text, {"cpp_extension", ".cu"}) : StringRef(text).contains("ext-modules");
}

SetupContext contextOf(const Target& target) {
  const Version cuda = target.cuda.value_or(cudaFacts().releases().back());
  const LibraryPart* torch = target.library("torch");
  return {cuda, torch != nullptr ? torch->version : libraryVersionFor("torch", cuda), target.windows};
}

bool hasCudaSource(const Extension& extension) {
  return llvm::any_of(extension.sources, [](StringRef source) { return languageOf(source) == Language::Cuda; });
}

class ScriptReader {
 public:
  ScriptReader(const std::string& path, Project& project, ScriptedBuild& build)
      : path_(path), project_(project), build_(build) {}

  Error read() {
    std::map<SetupContext, TargetSet> byContext;
    for (const auto [index, target] : llvm::enumerate(project_.targets)) byContext[contextOf(target)].insert(index);
    // If it stops on these too, the cause is likelier to be something that was not modelled.
    for (const Version cuda : {cudaFacts().releases().front(), Version{12, 6}, cudaFacts().releases().back()})
      byContext.try_emplace({cuda, libraryVersionFor("torch", cuda)});
    auto outcomes = outcomesIn(llvm::to_vector(llvm::make_first_range(byContext)));
    if (!outcomes) return outcomes.takeError();
    if (llvm::none_of(*outcomes, [](const SetupOutcome& one) { return llvm::any_of(one.extensions, hasCudaSource); })) {
      const uint64_t line = outcomes->front().stopLine;
      return line == 0 ? failure("it shows no CUDA source with default options")
                       : failure("it stops at line {0}", line);
    }
    std::vector<std::pair<SetupOutcome, TargetSet>> distinct;
    for (const auto [outcome, targets] : llvm::zip(*outcomes, llvm::make_second_range(byContext))) {
      if (targets.empty()) continue;
      const auto same = llvm::find_if(distinct, [&](const auto& known) { return known.first == outcome; });
      (same == distinct.end() ? distinct.emplace_back(outcome, TargetSet()) : *same).second |= targets;
    }
    for (const auto& [outcome, targets] : distinct) add(outcome, targets);
    build_.folders.push_back(parentPath(path_));
    return Error::success();
  }

 private:
  Expected<std::vector<SetupOutcome>> outcomesIn(ArrayRef<SetupContext> contexts) const {
    const std::string text = textAt(path_, project_.files);
    if (path_.ends_with(".py")) return interpretSetupScript(path_, text, project_.settings.root, contexts);
    auto extensions = extensionsInPyproject(text);
    if (!extensions) return extensions.takeError();
    return std::vector(contexts.size(), SetupOutcome{*extensions});
  }

  void add(const SetupOutcome& outcome, const TargetSet& targets) {
    if (outcome.stopLine != 0) return reportStop(outcome, targets);
    ScriptedBuild::Configuration& configuration = build_.configurations.emplace_back(targets);
    for (const Extension& extension : outcome.extensions) {
      if (extension.lacksSources || extension.lacksFlags)
        leaveOpen(
            fmt("some {0} of {1} cannot be told without running the script; build once and pass the folder with -p",
                extension.lacksSources ? "sources" : "flags", extension.name),
            targets);
      if (extension.isGuessed)
        appendUnique(project_.assumptions,
                     fmt("{0} has flags under conditions that could not be told; all were taken", displayPath(path_)));
      Binary binary{.path = joinPath(parentPath(path_), extension.name + ".so"),
                    .kind = Binary::Kind::SharedLibrary,
                    .libraries = extension.libraries,
                    .linksDeviceCode = extension.linksDeviceCode};
      for (const std::string& source : extension.sources) {
        if (!languageOf(source)) continue;
        auto command = commandOf(extension, source, path_);
        if (!command) {
          leaveOpen(fmt("the flags of {0} cannot be read: {1}", extension.name, toString(command.takeError())),
                    targets);
          continue;
        }
        binary.sources.push_back(command->file);
        configuration.commands.push_back(std::move(*command));
      }
      if (llvm::none_of(project_.binaries, [&](const Binary& known) { return known.path == binary.path; }))
        project_.binaries.push_back(std::move(binary));
    }
  }

  void reportStop(const SetupOutcome& outcome, const TargetSet& targets) {
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed("build-script-stops"));
    const StringRef message = StringRef(outcome.stopMessage).trim().split('\n').first;
    project_.scriptFailures.push_back(
        {.rule = entry.name,
         .location = {path_, static_cast<unsigned>(outcome.stopLine), 1},
         .message = message.empty() ? "the script stops here" : fmt("the script stops here: {0}", message),
         .help = entry.help,
         .targets = targets});
  }

  void leaveOpen(std::string reason, const TargetSet& targets) {
    project_.unreadable.push_back({path_, std::move(reason), targets});
  }

  const std::string& path_;
  Project& project_;
  ScriptedBuild& build_;
};

}  // namespace

Strings findExtensionScripts(ArrayRef<std::string> paths, Project& project) {
  Strings candidates;
  for (const std::string& path : paths) {
    if (isFolder(path)) llvm::append_range(candidates, listProjectFiles(path, project.settings));
    for (std::string folder = parentPath(path); !folder.empty() && isWithin(folder, project.settings.root);
         folder = parentPath(folder))
      llvm::append_values(candidates, joinPath(folder, "setup.py"), joinPath(folder, "pyproject.toml"));
  }
  Strings scripts;
  for (const std::string& path : candidates) {
    if (mayBuildCuda(path, project.files)) appendUnique(scripts, path);
  }
  return scripts;
}

std::optional<Version> oldestTorchOf(ArrayRef<std::string> scripts, SourceFiles& files) {
  std::optional<Version> oldest;
  for (const std::string& path : scripts) {
    const std::string text = textAt(path, files);
    if (!StringRef(text).contains("cpp_extension")) continue;
    const auto floor =
        firstMatch(text + textAt(parentPath(path) + "/pyproject.toml", files), R"(["']torch *>= *(\d+\.\d+))");
    const Version allowed = Version::parse(floor.value_or("")).value_or(Version());
    oldest = std::min(oldest.value_or(allowed), allowed);
  }
  return oldest;
}

ScriptedBuild readExtensionScripts(ArrayRef<std::string> scripts, Project& project) {
  ScriptedBuild build;
  Strings read;
  for (const std::string& path : scripts) {
    if (Error error = ScriptReader(path, project, build).read()) {
      project.assumptions.push_back(
          fmt("{0} was not used, because {1}", displayPath(path), toString(std::move(error))));
      continue;
    }
    if (read.empty()) project.script = path;
    read.push_back(displayPath(path));
  }
  if (read.empty()) return build;
  project.assumptions.push_back(fmt("{0} {1} read and not run, with default options and, unless it names GPUs, sm_80",
                                    joinProse(read), read.size() == 1 ? "was" : "were"));
  return build;
}

}  // namespace cuvet
