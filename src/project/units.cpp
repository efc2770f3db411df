#include "project/units.h"

#include "build/command_line.h"
#include "build/torch_builder.h"
#include "facts/libraries.h"
#include "project/libraries.h"
#include "project/native_code.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;

/// Later flags replace earlier ones of their kind, as they would in a build file.
Error overlayFlags(CompileCommand& command, const Strings& flags, const std::string& directory, bool nvccSpelling) {
  CompileCommand added{.directory = directory, .usesNvcc = nvccSpelling, .language = command.language};
  auto sources = applyFlags(added, flags);
  if (!sources) return failure("in the flags `{0}`: {1}", shellQuoted(flags), toString(sources.takeError()));
  if (!sources->empty())
    return failure("{0} is among the compiler flags; name files before `--`", displayPath(sources->front()));
  command.language = added.language;
  if (added.standard != 0) command.standard = added.standard;
  if (!added.virtualArchs.empty() || !added.archKeyword.empty() || !added.architectureFlags.empty()) {
    command.virtualArchs = added.virtualArchs;
    command.realArchs = added.realArchs;
    command.archKeyword = added.archKeyword;
    command.shorthandArch = added.shorthandArch;
    command.architectureFlags = added.architectureFlags;
  }
  llvm::append_range(command.defines, added.defines);
  llvm::append_range(command.includeFolders, added.includeFolders);
  llvm::append_range(command.systemFolders, added.systemFolders);
  llvm::append_range(command.forcedIncludes, added.forcedIncludes);
  llvm::append_range(command.hostFlags, added.hostFlags);
  if (!added.gfxArchs.empty()) command.gfxArchs = added.gfxArchs;
  if (!command.usesNvcc && command.language != Language::Cuda) return Error::success();
  llvm::append_range(command.options, added.options);
  llvm::append_range(command.unknownFlags, added.unknownFlags);
  llvm::append_range(command.refusedOptions, added.refusedOptions);
  return Error::success();
}

/// As if `flags` stood before or after the command's own.
Error addInOrder(CompileCommand& command, const Strings& flags, bool comesFirst) {
  const CompileCommand own = command;
  if (Error error = applyFlags(command, flags).takeError()) return error;
  if (comesFirst) {
    const auto moveToFront = [](auto& all, const auto& earlier) {
      std::rotate(all.begin(), all.begin() + earlier.size(), all.end());
    };
    moveToFront(command.defines, own.defines);
    moveToFront(command.options, own.options);
    moveToFront(command.architectureFlags, own.architectureFlags);
    if (own.standard != 0) command.standard = own.standard;
  }
  if (command.architectureFlags.size() == own.architectureFlags.size()) return Error::success();
  return overlayFlags(command, Strings(command.architectureFlags), command.directory, /*nvccSpelling=*/true);
}

/// nvcc finds the toolkit's headers itself, so flags that name their folder and no GPU are a host compiler's.
bool hasHostCompilersFlags(const CompileCommand& command) {
  const auto isToolkits = [](const std::string& folder) {
    return isFile(folder + "/cuda_runtime_api.h") || firstMatch(folder, R"(/(cuda[-\d.]*)/include$)");
  };
  return command.language != Language::Cuda && command.virtualArchs.empty() && command.archKeyword.empty() &&
         (llvm::any_of(command.includeFolders, isToolkits) || llvm::any_of(command.systemFolders, isToolkits));
}

class UnitMaker {
 public:
  UnitMaker(const Selection& selection, Project& project)
      : selection_(selection), project_(project), settings_(project.settings) {}

  Error add(const ChosenCommand& chosen) {
    CompileCommand command = chosen.command;
    if (Error error = overlayFlags(command, settings_.flags, settings_.root, true)) return error;
    if (Error error =
            overlayFlags(command, selection_.flags, absolutePath("."), takesNvccFlags(selection_, project_.targets)))
      return error;
    if (command.origin == Origin::Given && hasHostCompilersFlags(command)) command.usesNvcc = false;
    if (Error error = addEnvironmentsFlags(command)) return error;
    const TargetSet targets = chosen.targets.value_or(TargetSet::below(project_.targets.size()));
    auto groups = groupsOf(command, chosen.named, targets);
    if (!groups) return groups.takeError();
    for (const auto& [needs, members] : *groups) {
      Unit unit{command, members, chosen.named};
      if (needs.isForHipcc) unit.command.language = Language::Cuda;
      if (Error error = addUnit(std::move(unit), needs)) return error;
    }
    return Error::success();
  }

 private:
  /// What a target adds to a command.
  struct Needs {
    std::vector<const Settings::TargetFlags*> flags;
    std::vector<LibraryPart> libraries;
    /// The version of torch whose builder runs it.
    std::optional<Version> builder;
    /// Whether a C++ source is compiled as HIP.
    bool isForHipcc = false;

    auto operator<=>(const Needs&) const = default;
  };

  /// nvcc adds the flags in these variables to every command that it is given.
  Error addEnvironmentsFlags(CompileCommand& command) {
    for (const StringRef variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
      const Strings flags = splitCommandLine(environment(variable).value_or(""));
      if (flags.empty() || !command.usesNvcc) continue;
      if (Error error = addInOrder(command, flags, /*comesFirst=*/variable == "NVCC_PREPEND_FLAGS"))
        return failure("in {0}: {1}", variable, toString(std::move(error)));
      appendUnique(project_.assumptions, fmt("{0} adds `{1}` to nvcc's commands", variable, shellQuoted(flags)));
    }
    return Error::success();
  }

  /// Adds the library of the target's compiler. The target's own flags may decide whether the source includes it.
  Error addNativeLibrary(CompileCommand command, const Target& target, Needs& needs) {
    for (const Settings::TargetFlags* entry : needs.flags) {
      if (Error error = overlayFlags(command, entry->flags, settings_.root, true)) return error;
    }
    const bool namesLanguage = llvm::any_of(llvm::concat<const std::string>(settings_.flags, selection_.flags),
                                            [](StringRef flag) { return flag.starts_with("-x"); });
    const bool isForHipcc = target.compiler == Compiler::Hip && command.language == Language::Cxx &&
                            command.origin != Origin::Build && !namesLanguage;
    if (isForHipcc) command.language = Language::Cuda;
    const auto part = nativeLibraryFor(command, target, project_.files);
    if (!part) return Error::success();
    needs.libraries.push_back(*part);
    needs.isForHipcc = isForHipcc;
    return Error::success();
  }

  Expected<std::map<Needs, TargetSet>> groupsOf(const CompileCommand& command, bool named, const TargetSet& targets) {
    std::map<LibraryPart, bool> isUsed;
    const auto uses = [&](const LibraryPart& part) {
      const auto [entry, isNew] = isUsed.try_emplace(findLibrary(part.name) != nullptr ? LibraryPart{part.name} : part);
      if (isNew)
        entry->second = mayInclude(command, part.name, supply(part, settings_.libraries).folders, project_.files);
      return entry->second;
    };
    std::map<Needs, TargetSet> groups;
    for (const size_t index : targets) {
      const Target& target = project_.targets[index];
      // DPC++ compiles SYCL sources, which are C++ files.
      if (target.compiler == Compiler::Dpcpp && command.language != Language::Cxx && !named) continue;
      Needs needs;
      for (const Settings::TargetFlags& entry : settings_.targetFlags) {
        if (entry.pattern.matches(target)) needs.flags.push_back(&entry);
      }
      llvm::copy_if(target.libraries, std::back_inserter(needs.libraries), uses);
      const LibraryPart* torch = target.library("torch");
      if (torch != nullptr && (command.isBuiltByTorch || (command.origin == Origin::Inferred && uses(*torch))))
        needs.builder = torch->version;
      if (libraryOfCompiler(target)) {
        if (Error error = addNativeLibrary(command, target, needs)) return error;
      }
      groups[needs].insert(index);
    }
    return groups;
  }

  Error addUnit(Unit unit, const Needs& needs) {
    unit.addedFlags = settings_.flags;
    llvm::append_range(unit.addedFlags, selection_.flags);
    unit.hasTargetFlags = !needs.flags.empty();
    for (const Settings::TargetFlags* entry : needs.flags) {
      if (Error error = overlayFlags(unit.command, entry->flags, settings_.root, true)) return error;
      llvm::append_range(unit.addedFlags, entry->flags);
    }
    for (const LibraryPart& part : needs.libraries) unit.command.libraries.push_back(supply(part, settings_.libraries));
    if (needs.builder) addTorchBuilderFlags(unit.command, *needs.builder);
    std::vector<size_t>& positions = byFile_[unit.command.file];
    for (const size_t position : positions) {
      Unit& other = project_.units[position];
      if (other.command != unit.command || other.addedFlags != unit.addedFlags ||
          other.hasTargetFlags != unit.hasTargetFlags)
        continue;
      other.targets |= unit.targets;
      return Error::success();
    }
    positions.push_back(project_.units.size());
    project_.units.push_back(std::move(unit));
    return Error::success();
  }

  const Selection& selection_;
  Project& project_;
  const Settings& settings_;
  llvm::StringMap<std::vector<size_t>> byFile_;
};

}  // namespace

bool takesNvccFlags(const Selection& selection, ArrayRef<Target> targets) {
  const auto isNvccOrHip = [](const Target& target) {
    return target.compiler != Compiler::Clang && target.compiler != Compiler::Dpcpp;
  };
  const auto namesAmd = [](StringRef flag) { return startsWithAny(flag, {"--offload-arch=gfx", "--amdgpu-target="}); };
  if (llvm::any_of(selection.flags, isNvccFlag)) return true;
  return llvm::none_of(selection.flags, namesAmd) && llvm::any_of(targets, isNvccOrHip);
}

Error makeUnits(ArrayRef<ChosenCommand> chosen, const Selection& selection, Project& project) {
  UnitMaker maker(selection, project);
  for (const ChosenCommand& one : chosen) {
    if (Error error = maker.add(one)) return error;
  }
  return Error::success();
}

}  // namespace cuvet
