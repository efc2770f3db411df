#include "rules/flag_advice.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

/// Macros as MSVC has them without /Zc:__cplusplus.
class StaleCplusplus : public MacroTable::View {
 public:
  using View::View;
  MacroState lookup(StringRef name) override {
    return name == "__cplusplus" ? MacroState{Truth::True, Macro::fromText("__cplusplus 199711L")} : View::lookup(name);
  }
};

void check(SourceContext& context) {
  if (context.command.hasHostFlag("Zc:__cplusplus")) return;
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto& [index, decision] : file.decisions) {
      const Directive& directive = file.source->directives[index];
      const auto mention = llvm::find_if(directive.tokens, [](const Token& token) { return token.is("__cplusplus"); });
      const PassSet reaching = (decision.whenTrue | decision.whenFalse) & context.passes.msvc;
      if (mention == directive.tokens.end() || reaching.empty() || StringRef(file.source->text).contains("_MSVC_LANG"))
        continue;
      MacroTable::View real(context.trace.macros, reaching.first(), reaching);
      StaleCplusplus stale(context.trace.macros, reaching.first(), reaching);
      const Truth truth = evaluate(directive.condition(), stale);
      if (truth == Truth::Unknown || truth == evaluate(directive.condition(), real)) continue;
      Finding& finding = context.report(file.source->locate(*mention), reaching,
                                        "MSVC reports `__cplusplus` as 199711, so this goes the other way");
      finding.flag = FlagFault::missing({"Zc:__cplusplus"});
      finding.help = "test `_MSVC_LANG` too, or " + adviseMsvcFlag("/Zc:__cplusplus");
      const unsigned arm = truth == Truth::True ? index : directive.next;
      const bool stops =
          file.source->directives[arm].opensArm() && file.source->directives[arm + 1].kind == Directive::Kind::Error;
      if (!stops) finding.severity = Severity::Warning;
    }
  }
}

const SourceRule kRule("cplusplus-macro", check);

}  // namespace
}  // namespace cuvet
