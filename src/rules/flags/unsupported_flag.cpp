#include "build/nvcc_conflicts.h"
#include "build/nvcc_options.h"
#include "build/nvcc_values.h"
#include "facts/refusals.h"
#include "rules/flags/host_flag.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void checkConflicts(SourceContext& context) {
  std::map<std::string, PassSet> conflicts;
  for (const size_t pass : context.passes.nvcc) {
    const Target& target = *context.passes[pass].target;
    if (const auto conflict = target.archs.empty() ? conflictIn(context.command, target.version) : std::nullopt)
      conflicts[*conflict].insert(pass);
  }
  for (const auto& [conflict, passes] : conflicts)
    context.reportFlag(FlagFault::refused("code"), passes, "nvcc refuses these flags: " + conflict).help =
        "change one of them";
}

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  if (!command.usesNvcc) return;
  checkConflicts(context);
  for (const CompileCommand::Option& option : command.options) {
    std::map<Refusal, PassSet> refused;
    for (const size_t pass : context.passes.nvcc) {
      if (const auto refusal = refusalOfOption(option.name, context.passes[pass].target->version))
        refused[*refusal].insert(pass);
    }
    for (const auto& [refusal, passes] : refused)
      context.reportFlag(FlagFault::refused(option.name), passes, refusal.message);
  }
  for (const auto& [name, value] : command.refusedOptions) {
    context
        .reportFlag(FlagFault::refused(takesNoValue(name) ? name : value), context.passes.nvcc,
                    fmt("nvcc refuses --{0}={1}", name, value))
        .help = fmt("--{0} takes {1}", name, expectationIfRefused(name, value).value_or(""));
  }
  for (const std::string& flag : command.unknownFlags) {
    if (isHostCompilerFlag(flag)) continue;
    // nvcc has options that its help leaves out, so this is no more than a doubt.
    Strings known;
    for (const NvccOption& option : nvccOptions())
      llvm::append_values(known, "--" + option.name.str(), "-" + option.shortName.str());
    const std::string message =
        fmt("no nvcc lists the option {0}{1}", flag, didYouMean(StringRef(flag).split('=').first, known));
    if (command.origin != CompileCommand::Origin::Build)
      context.reportFlag(FlagFault::refused(flag), context.passes.nvcc, message).severity = Severity::Warning;
  }
}

const SourceRule kRule("unsupported-flag", check);

}  // namespace
}  // namespace cuvet
