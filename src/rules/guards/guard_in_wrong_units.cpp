#include "guards/units.h"
#include "rules/guards/conditions.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  for (const Guard& guard : projectGuards(context)) {
    if (const auto mistake = findUnitMistake(guard.directive().tokens))
      warnAt(context, guard, *mistake->macro, guard.reaching(), mistake->description);
  }
}

const SourceRule kRule("guard-in-wrong-units", check);

}  // namespace
}  // namespace cuvet
