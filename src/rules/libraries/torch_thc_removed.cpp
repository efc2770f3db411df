#include "rules/libraries/torch_names.h"

namespace cuvet {
namespace {

void checkHeaders(SourceContext& context) {
  for (const Inclusion& inclusion : context.trace.inclusions) {
    const std::string& name = inclusion.written.name;
    if (!startsWithAny(name, {"THC/", "TH/"}) || inclusion.directive == nullptr || !readsTorch(context)) continue;
    Finding& finding = context.report(inclusion.from->locate(*inclusion.directive),
                                      context.trace.passesMissing(inclusion), fmt("PyTorch removed <{0}>", name));
    if (const auto replacement = torchReplacementFor(name))
      finding.fix = renameHeader(inclusion, replacement->spelling, replacement->safeBecause);
  }
}

void checkNames(AstContext& context) {
  reportRemovedTorchNames(context, [](StringRef name) { return name.starts_with("TH"); });
}

const SourceRule kHeaderRule("torch-thc-removed", checkHeaders);
const AstRule kNameRule("torch-thc-removed", checkNames);

}  // namespace
}  // namespace cuvet
