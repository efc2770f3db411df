#pragma once

#include "engine/engine.h"
#include "jobs/check/edited_text.h"

namespace cuvet {

/// Objects to each error and open entry that a unit has after the edits, on a target that did not have it before.
void objectToNewErrors(const EditedText& text, const UnitResult& before, const UnitResult& after,
                       ArrayRef<Target> targets, std::vector<Objection>& objections);

/// Objects to each change whose finding, the one at its position in `findings`, some unit still has.
void objectToRemainingFindings(const EditedText& text, ArrayRef<const Finding*> findings, ArrayRef<size_t> changes,
                               ArrayRef<UnitResult> after, std::vector<Objection>& objections);

}  // namespace cuvet
