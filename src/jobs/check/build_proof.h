#pragma once

#include "engine/engine.h"
#include "jobs/check/edited_text.h"
#include "model/results.h"

namespace cuvet {

/// Objects to each error and open entry that a unit has after the edits, on a target that did not have it before.
void objectToNewErrors(const EditedText& text, const UnitResult& before, const UnitResult& after,
                       ArrayRef<Target> targets, std::vector<Objection>& objections);

/// Objects to each change whose finding, the one at its position in `findings`, some unit still has.
void objectToRemainingFindings(const EditedText& text, ArrayRef<const Finding*> findings, ArrayRef<size_t> changes,
                               ArrayRef<UnitResult> after, std::vector<Objection>& objections);

/// Objects if edits of build scripts leave their findings, or give a target an error or an open entry that it lacked.
std::vector<Objection> objectToScriptEdits(const Results& before, const Results& after,
                                           ArrayRef<const Finding*> findings, ArrayRef<size_t> changes);

}  // namespace cuvet
