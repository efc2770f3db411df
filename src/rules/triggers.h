#pragma once

#include "facts/knowledge.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// Reports where a combination that is known to fail is compiled, or its header included.
void applyTrigger(SourceContext& context, const KnowledgeEntry::Trigger& trigger);
/// Reports the uses of the trigger's names.
void applyNameTrigger(AstContext& context, const KnowledgeEntry::Trigger& trigger);

}  // namespace cuvet
