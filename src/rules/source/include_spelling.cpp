#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  for (const Inclusion& inclusion : context.trace.inclusions) {
    const FileTrace& from = *context.trace.find(inclusion.from);
    if (from.external || inclusion.directive == nullptr || inclusion.found.kind == FoundHeader::Kind::Windows ||
        inclusion.found.name == inclusion.written.name)
      continue;
    const Directive& directive = *inclusion.directive;
    Finding& finding = context.report(
        from.source->locate(directive), (inclusion.passes & from.reaching(directive)) - context.passes.windows,
        fmt("only Windows takes `{0}` for `{1}`", inclusion.written.name, inclusion.found.name));
    finding.fix = renameHeader(inclusion, inclusion.found.name, "it names the file that Windows opens");
  }
}

const SourceRule kRule("include-spelling", check);

}  // namespace
}  // namespace cuvet
