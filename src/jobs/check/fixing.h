#pragma once

#include "compile/compiler_pool.h"
#include "jobs/check/check.h"
#include "project/transaction.h"

namespace cuvet {

struct FixOptions {
  bool unsafe = false;
  /// If given, the edited files are compiled on the real targets too.
  std::optional<CompileOptions> compile;
  /// Whether to go on to the fixes that these uncover. If not, `results` is left as it was.
  bool followsUp = true;
};

struct Fixing {
  /// Holds the edits. Nothing is written yet.
  Transaction transaction;
  /// What a check finds with the edits made. A fix that was dropped is gone from its finding.
  Results results;
  size_t fixed = 0;
  /// Why fixes were dropped.
  Strings remarks;
};

/// What `engine`'s parses must record for fixProject.
Detail detailFor(const FixOptions& options);

/// Makes the fixes of `results` in memory, and then those that they uncover. A fix is kept only if its finding is gone,
/// and no unit that reads an edited file has a new error or open entry or, unless `unsafe`, another meaning.
Expected<Fixing> fixProject(Engine& engine, Project& project, const Selection& selection, Results results,
                            const FixOptions& options);

}  // namespace cuvet
