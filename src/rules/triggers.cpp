#include "rules/triggers.h"

#include "rules/flag_advice.h"

namespace cuvet {
namespace {

using Trigger = KnowledgeEntry::Trigger;

PassSet definingMacro(const SourceContext& context, StringRef name, const PassSet& candidates) {
  PassSet defining;
  for (const size_t pass : candidates) {
    if (MacroTable::View(context.trace.macros, pass, PassSet::of(pass)).lookup(name).defined == Truth::True)
      defining.insert(pass);
  }
  return defining;
}

PassSet matchingPasses(const SourceContext& context, const Trigger& trigger) {
  const CompileCommand& command = context.command;
  if (!trigger.standards.contains({command.effectiveStandard()}) ||
      (trigger.needsExplicitStandard && command.standard == 0) ||
      (!trigger.unlessFlag.empty() && command.hasHostFlag(trigger.unlessFlag)) ||
      (trigger.files != "all" && (trigger.files == "cuda") != (command.language == Language::Cuda))) {
    return {};
  }
  PassSet passes = context.passes.whereTarget([&](const Target& target) {
    return llvm::any_of(trigger.targets, [&](const TargetPattern& pattern) { return pattern.matches(target); });
  });
  if (trigger.belowArch != 0)
    passes &=
        context.passes.where([&](const Pass& pass) { return pass.arch && pass.arch->number < trigger.belowArch; });
  if (!trigger.defined.empty()) passes = definingMacro(context, trigger.defined, passes);
  // A library may give the macro a default, so only a flag counts as the user's answer.
  return command.definesMacro(trigger.undefined) ? PassSet() : passes;
}

/// The passes in which this #include is of `header`, or of a toolkit or standard header that brings it in.
PassSet leadingTo(const SourceContext& context, const Inclusion& inclusion, StringRef header) {
  const std::string& name = inclusion.found.name;
  if (name == header || StringRef(inclusion.found.path).ends_with("/" + header.str())) return inclusion.passes;
  const Family* family = inclusion.found.kind == FoundHeader::Kind::Toolkit ? &cudaFacts() : nullptr;
  if (inclusion.found.kind == FoundHeader::Kind::Standard) family = &libstdcxxFacts();
  if (family == nullptr) return {};
  const auto& reached = family->reach(name, context.passes.optsIn);
  return inclusion.passes &
         context.passes.having(*family, reached.lookup(header) | reached.lookup(fmt("<{0}>", header)));
}

bool hasArgument(const Availability& use, StringRef type) {
  return use.call != nullptr && llvm::any_of(use.call->arguments, [&](const clang::Expr* argument) {
           const clang::CXXRecordDecl* record = argument->getType()->getAsCXXRecordDecl();
           return record != nullptr && record->getName() == type;
         });
}

}  // namespace

void applyTrigger(SourceContext& context, const Trigger& trigger) {
  PassSet open = matchingPasses(context, trigger);
  if (open.empty()) return;
  const auto report = [&](const Location& location, const PassSet& where) -> Finding& {
    Finding& finding = context.report(location, where, trigger.message);
    if (trigger.isWarning) finding.severity = Severity::Warning;
    if (!trigger.unlessFlag.empty()) {
      finding.flag = FlagFault::missing({trigger.unlessFlag});
      finding.help = adviseMsvcFlag("/" + trigger.unlessFlag);
    } else if (!trigger.undefined.empty()) {
      finding.flag = FlagFault::missing({trigger.undefined});
    }
    return finding;
  };
  if (trigger.headers.empty()) report({context.command.file}, open);
  for (const Inclusion& inclusion : context.trace.inclusions) {
    PassSet hit;
    for (const std::string& header : trigger.headers) hit |= leadingTo(context, inclusion, header) & open;
    if (hit.empty() || inclusion.directive == nullptr) continue;
    open -= hit;
    // The header is sound in other files, so the fault is put at the source file's own #include.
    std::vector<Note> chain = context.trace.includeChain(inclusion.from, hit);
    chain.insert(chain.begin(), {inclusion.from->locate(*inclusion.directive)});
    Finding& finding = report(chain.back().location, hit);
    for (const Note& step : llvm::drop_begin(llvm::reverse(chain))) finding.notes.push_back({step.location, "through"});
  }
}

void applyNameTrigger(AstContext& context, const Trigger& trigger) {
  for (const Availability& use : context.uses) {
    if (!llvm::is_contained(trigger.names, use.use->name()) ||
        (!trigger.argument.empty() && !hasArgument(use, trigger.argument)))
      continue;
    Finding& finding = context.report(use, matchingPasses(context, trigger) - use.absent, trigger.message);
    if (trigger.isWarning) finding.severity = Severity::Warning;
  }
}

}  // namespace cuvet
