#include "rules/rule.h"

namespace cuvet {
namespace {

PassSet readingWindowsH(const SourceContext& context, const Inclusion& inclusion) {
  if (inclusion.found.kind == FoundHeader::Kind::Windows && bringsInWindowsH(inclusion.found.name))
    return inclusion.passes;
  if (inclusion.found.kind != FoundHeader::Kind::Toolkit || context.command.definesMacro("NVTX_DISABLE")) return {};
  const auto& reached = cudaFacts().reach(inclusion.found.name, context.passes.optsIn);
  return inclusion.passes &
         context.passes.having(cudaFacts(), reached.lookup("nvtx3/nvToolsExt.h") | reached.lookup("<nvtx3/nvtx3.hpp>"));
}

/// Whether the trace had met `directive` when it came to `inclusion`.
bool comesBefore(const Trace& trace, const SourceFile* file, const Directive& directive, const Inclusion& inclusion) {
  std::vector<Note> chain = trace.includeChain(inclusion.from, inclusion.passes);
  chain.push_back({inclusion.from->locate(*inclusion.directive)});
  for (const Note& step : chain) {
    if (step.location.file == file->path) return file->locate(directive).line < step.location.line;
  }
  return std::any_of(trace.inclusions.data(), &inclusion,
                     [&](const Inclusion& earlier) { return earlier.file == file; });
}

void check(SourceContext& context) {
  PassSet open = context.passes.windows;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    const PassSet first =
        open.empty() || inclusion.directive == nullptr ? PassSet() : readingWindowsH(context, inclusion) & open;
    if (first.empty()) continue;
    open -= first;
    for (const FileTrace& file : context.trace.projectFiles()) {
      for (const Directive& directive : file.source->directives) {
        if (!directive.macro || directive.macro->isFunction) continue;
        const StringRef name = directive.macro->name;
        const auto& declarations = mingwFacts().declarations(name);
        if (declarations.size() != 1 || declarations.front().kind != "enumerator" ||
            !comesBefore(context.trace, file.source, directive, inclusion))
          continue;
        Finding& finding = context.report(
            inclusion.from->locate(*inclusion.directive), first & file.reaching(directive),
            fmt("this reads <windows.h>, which declares `{0}`, after the project made that a macro", name));
        finding.notes.push_back({file.source->locate(directive), "defined at"});
        // Which parts of the SDK are read depends on macros that NVTX and the build may set.
        finding.severity = Severity::Warning;
      }
    }
  }
}

const SourceRule kRule("macro-breaks-windows-header", check);

}  // namespace
}  // namespace cuvet
