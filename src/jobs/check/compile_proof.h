#pragma once

#include "compile/compiler_pool.h"
#include "engine/engine.h"
#include "jobs/check/edited_text.h"

namespace cuvet {

/// Compiles a copy of the edited project on the real targets, and objects where a unit stops building. `project` is
/// as it stands on disk, and `units` are those that read an edited file. What cannot be compiled is told in `remarks`.
Error objectToFailedCompiles(const EditedText& text, Project& project, ArrayRef<UnitResult> units,
                             const CompileOptions& options, std::vector<Objection>& objections, Strings& remarks);

}  // namespace cuvet
