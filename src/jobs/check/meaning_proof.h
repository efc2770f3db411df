#pragma once

#include "engine/engine.h"
#include "jobs/check/edited_text.h"

namespace cuvet {

/// Objects where the edits change what a unit means: an expression has another type or value category, a name resolves
/// to another declaration, a new name is captured by one of the project's, or a macro quotes an edited token.
void objectToNewMeanings(const EditedText& text, const UnitResult& before, const UnitResult& after,
                         std::vector<Objection>& objections);

}  // namespace cuvet
