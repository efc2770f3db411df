#pragma once

#include <llvm/ADT/StringSet.h>

#include "build/build_steps.h"
#include "build/database.h"
#include "build/find_cuda.h"
#include "build/relocation.h"
#include "build/shell.h"

namespace cuvet {

/// Turns the steps of a build into compile commands. A step that may compile a source gives a command for it, an entry
/// that says why there is none, or both if the command may lack flags.
class StepReader {
 public:
  StepReader(std::string path, const std::string& projectRoot);

  Database read(ArrayRef<BuildStep> steps);

 private:
  /// How good the evidence is. What a later rank says of a file counts only if no earlier one knows the file.
  enum Rank : uint8_t { Stated, Supplied, Listed, Suspected, RankCount };

  void readStep(const BuildStep& step);
  void readCommand(const ShellCommand& shell, const BuildStep& step, bool takesAnyCompiler);
  void readCompilation(const ShellCommand& shell, const BuildStep& step, Rank rank);
  void readFindCuda(const FindCudaStep& call, const ShellCommand& shell, const BuildStep& step);
  std::string folderOf(const BuildStep& step, const std::vector<ShellCommand>& commands) const;
  Strings sourcesNamedIn(const ShellCommand& shell) const;
  void suspect(const ShellCommand& shell, bool onlyCuda);

  std::string path_;
  Relocation relocation_;
  PathResolver resolve_;
  std::array<Database, RankCount> ranks_;
  /// The sources that have an entry of their own, and those whose FindCUDA script was read.
  llvm::StringSet<> entries_;
  llvm::StringSet<> scripted_;
  /// The names of the sources whose script could not be read, each with the reason.
  std::map<std::string, std::string> lostScripts_;
};

}  // namespace cuvet
