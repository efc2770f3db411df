#include "guards/demands.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const PassSet excused = context.withMissingHeaders();
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      if (directive.kind != Directive::Kind::Error) continue;
      const unsigned start = directive.tokens.empty() ? directive.end : directive.tokens.front().offset;
      const StringRef text = StringRef(file.source->text).slice(start, directive.end).split('\n').first.trim("\"\\\r ");
      const PassSet reaching = file.reaching(directive) - excused;
      Finding& finding = context.report(file.source->locate(directive), reaching, fmt("#error is reached: {0}", text));
      const auto standard = standardDemandedAt(*file.source, index);
      if (standard && context.command.standard < *standard) finding.help = fmt("build with -std=c++{0}", *standard);
      // A build may define for another system, or from its own configuration, the macro that is being asked for.
      const bool isOtherSystem = reaching.isSubsetOf(context.passes.whereTarget([&](const Target& target) {
        return target.windows != context.command.writtenOnWindows || !target.isNvcc();
      }));
      const CompileCommand::Origin origin = context.command.origin;
      if ((origin == CompileCommand::Origin::Inferred && !file.targeted[index]) ||
          (origin != CompileCommand::Origin::Given && isOtherSystem)) {
        finding.severity = Severity::Warning;
      }
    }
  }
}

const SourceRule kRule("error-directive", check);

}  // namespace
}  // namespace cuvet
