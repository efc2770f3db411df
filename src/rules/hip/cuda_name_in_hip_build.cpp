#include "rules/ast_rule.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  // Sources that still include CUDA's headers are translated by their build, or have yet to be ported.
  PassSet native;
  PassSet untranslated = context.withMissingHeaders();
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.found.kind == FoundHeader::Kind::OtherVendor) native |= inclusion.passes;
    if (inclusion.found.kind == FoundHeader::Kind::Toolkit && inclusion.found.name.starts_with("cu"))
      untranslated |= inclusion.passes;
  }
  native = (native - untranslated) & context.passes.whereTarget([](const Target& target) { return !target.cuda; });
  if (context.unit.dialect.rocm) native = context.passes.all();
  if (!native.contains(context.unit.pass)) return;
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    if (use.use->family != &cudaFacts() || !startsWithAny(name, {"cu", "CU"}) || name.contains("::") ||
        context.usage.declaredIdentifiers.contains(name) ||
        MacroTable::View(context.trace.macros, context.unit.pass, native).isBound(name))
      continue;
    context.report(use, native, fmt("`{0}` is CUDA's name, and nothing maps it for HIP", name));
  }
}

const AstRule kRule("cuda-name-in-hip-build", check);

}  // namespace
}  // namespace cuvet
