#include "facts/refusals.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  if (command.standard == 0 || (!command.usesNvcc && command.language != Language::Cuda)) return;
  std::map<Refusal, PassSet> refused;
  for (const size_t pass : context.passes.nvcc) {
    if (const auto refusal = refusalOfStandard(command.standard, context.passes[pass].target->version))
      refused[*refusal].insert(pass);
  }
  for (const auto& [refusal, passes] : refused)
    context.reportFlag(FlagFault::standard(command.standard), passes, refusal.message);
}

const SourceRule kRule("unsupported-standard", check);

}  // namespace
}  // namespace cuvet
