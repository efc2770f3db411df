#include "compile/windows_nvcc.h"

#include <llvm/ADT/Sequence.h>

#include "build/command_line.h"
#include "build/nvcc_conflicts.h"
#include "compile/windows_arguments.h"
#include "facts/limits.h"
#include "parse/preprocessing.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Stage = WindowsRun::Stage;

/// These are nvcc.exe's to judge.
Error checkFlags(const CompileCommand& command, const Target& target) {
  const auto refuse = [](StringRef what) { return failure("nvcc.exe was not run, and would judge this: {0}", what); };
  if (!command.unknownFlags.empty()) return refuse("the unknown option " + command.unknownFlags.front());
  if (!command.refusedOptions.empty()) return refuse("the value of --" + command.refusedOptions.front().name);
  if (const auto conflict = conflictIn(command, target.version)) return refuse(*conflict);
  for (const auto& option : command.options) {
    if (!mayHaveOption(target.version, option.name)) return refuse("the option --" + option.name);
  }
  const std::vector<Arch> others = otherArchsOf(command);
  for (const Arch arch : llvm::concat<const Arch>(command.virtualArchs, others)) {
    if (!limitsOf(target.version).accepts(arch)) return refuse("the architecture sm_" + arch.str());
  }
  return Error::success();
}

class Driver {
 public:
  Driver(const Passes& passes, const Toolset& toolset, const WineSession& wine)
      : passes_(passes), command_(passes.command()), toolset_(toolset), wine_(wine) {}

  Expected<WindowsRun> run() {
    // The host pass comes last in the list, and first in nvcc.
    for (const size_t pass : llvm::reverse(llvm::seq(passes_.list().size()))) {
      if (Error error = runPass(pass)) return error;
      if (run_.failedStage) break;
    }
    return std::move(run_);
  }

 private:
  Error runPass(size_t index) {
    auto preprocessed = preprocessAsOnWindows(preprocessorArguments(passes_, index, toolset_), "unit.ii");
    if (!preprocessed) return preprocessed.takeError();
    run_.inputs.insert(preprocessed->inputs.begin(), preprocessed->inputs.end());
    run_.log += preprocessed->log;
    if (!preprocessed->succeeded) {
      run_.failedStage = Stage::Preprocessor;
      return Error::success();
    }
    const Pass& pass = passes_[index];
    Strings words = frontEndArguments(pass, command_);
    llvm::append_values(words, "--gen_c_file_name", "unit.c", "--stub_file_name", "unit.stub.c",
                        "--module_id_file_name", "unit.id");
    if (!pass.arch) return runProgram("bin/cudafe++.exe", words, {"--gen_module_id_file", "unit.ii"});
    if (Error error = runProgram("nvvm/bin/cicc.exe", words,
                                 {"--include_file_name", "unit.fatbin.c", "--gen_device_file_name", "unit.gpu",
                                  "unit.ii", "-o", "unit.ptx"}))
      return error;
    if (run_.failedStage || command_.has("fdevice-syntax-only")) return Error::success();
    return runProgram("bin/ptxas.exe", assemblerArguments(*pass.arch, command_), {"unit.ptx", "-o", "unit.cubin"});
  }

  Error runProgram(StringRef program, Strings words, const Strings& files) {
    words.insert(words.begin(), joinPath(toolset_.toolkit.root, program));
    llvm::append_range(words, files);
    auto result = wine_.run(words, joinPath(toolset_.toolkit.root, "bin/x86_64"));
    if (!result) return result.takeError();
    run_.log += result->output;
    if (result->succeeded()) return Error::success();
    const StringRef output = result->output;
    if (!output.contains_insensitive("error") || output.contains("Command-line error") || output.contains("wine: "))
      return failure("{0} stopped under Wine with status {1}: {2}", program, result->status,
                     output.trim().take_back(300));
    run_.failedStage = Stage::FrontEnd;
    return Error::success();
  }

  const Passes& passes_;
  const CompileCommand& command_;
  const Toolset& toolset_;
  const WineSession& wine_;
  WindowsRun run_;
};

}  // namespace

Expected<WindowsRun> runWindowsNvcc(ArrayRef<std::string> flags, const Target& target, const Toolset& toolset,
                                    const WineSession& wine) {
  Strings words = {"nvcc"};
  llvm::append_range(words, flags);
  auto commands = parseCommandLine(words, absolutePath("."));
  if (!commands) return commands.takeError();
  if (commands->size() != 1) return failure("the flags must name one source file");
  CompileCommand& command = commands->front();
  command.origin = CompileCommand::Origin::Given;
  // A command does not keep the options that choose its output.
  if (llvm::is_contained(flags, "--fdevice-syntax-only")) command.options.push_back({"fdevice-syntax-only"});
  if (command.language == Language::C) return failure("only cl.exe compiles C, and it does not run on this system");
  if (Error error = checkFlags(command, target)) return error;
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  if (const auto code = llvm::sys::fs::set_current_path(scratch->path())) return llvm::errorCodeToError(code);
  const Passes passes(command, target, TargetSet::of(0));
  return Driver(passes, toolset, wine).run();
}

}  // namespace cuvet
