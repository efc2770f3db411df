#include "rules/editor.h"
#include "rules/flag_advice.h"

namespace cuvet {
namespace {

using namespace clang;

/// The passes in which Microsoft's <math.h> is read with _USE_MATH_DEFINES defined.
PassSet askingForConstants(const AstContext& context) {
  if (context.command.definesMacro("_USE_MATH_DEFINES")) return context.passes.all();
  PassSet defining;
  PassSet direct;
  for (const FileTrace& file : llvm::make_second_range(context.trace.files)) {
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      if (directive.macro && directive.macro->name == "_USE_MATH_DEFINES") defining |= file.live[index];
    }
  }
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.found.name == "math.h") direct |= inclusion.passes;
    if (inclusion.found.name == "corecrt_math_defines.h") return context.passes.all();
  }
  // nvcc has read <cmath> before the file's first line, but <math.h> looks at the macro each time.
  return context.command.language == Language::Cuda ? defining & direct : defining;
}

/// On Windows another library's header may include <math.h>, and so honour a #define that came too late for <cmath>.
bool mayHonourLateRequest(const AstContext& context) {
  return context.projectMentions({"_USE_MATH_DEFINES"}) &&
         llvm::any_of(context.trace.files, [](const auto& entry) { return entry.second.external; });
}

void check(AstContext& context) {
  const PassSet lacking = context.passes.windows - context.withMissingHeaders() - askingForConstants(context);
  if (lacking.empty()) return;
  for (const MacroUse& use : context.unit.macroUses) {
    const SourceLocation home = use.definition->getDefinitionLoc();
    if (!use.name.starts_with("M_") || context.unit.isInProject(home) || !libstdcxxFacts().declares(use.name) ||
        !context.unit.isSpeltInProject(use.location))
      continue;
    Finding& finding = context.report(use.location, lacking, fmt("Windows defines `{0}` only on request", use.name));
    finding.flag = FlagFault::missing({"_USE_MATH_DEFINES"});
    finding.help = adviseFlag("-D_USE_MATH_DEFINES");
    if (context.shared(mayHonourLateRequest)) finding.severity = Severity::Warning;
    auto editor = Editor::at(context, use.location);
    // A macro would also replace the project's own constant of that name.
    if (!editor || use.definition->getNumTokens() != 1 || context.usage.declaredIdentifiers.contains(use.name))
      continue;
    const std::string value = Lexer::getSpelling(use.definition->tokens().front(), context.unit.sources(),
                                                 context.unit.context().getLangOpts());
    finding.fix = editor->addHelper(fmt("#ifndef {0}\n#define {0} {1}\n#endif", use.name, value))
                      .finish("it is the C library's own value, and only stands in where that is missing");
  }
}

const AstRule kRule("math-constants", check);

}  // namespace
}  // namespace cuvet
