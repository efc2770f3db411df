#pragma once

#include "compile/shards.h"

namespace cuvet {

struct SlurmOptions {
  unsigned shards = 8;
  /// A folder that the nodes share with this machine.
  std::string sharedFolder;
  /// More arguments for sbatch, such as --partition=build.
  Strings sbatch;
};

/// Runs `cuvet matrix ARGUMENTS` as a job array, one shard to a task. A task that is lost is submitted once more.
/// The nodes must see the project, this binary and the toolchains at the paths that they have here.
Expected<MatrixResults> runOnSlurm(const Strings& arguments, const SlurmOptions& options);

}  // namespace cuvet
