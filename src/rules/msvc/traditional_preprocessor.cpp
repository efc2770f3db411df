#include "rules/flag_advice.h"
#include "rules/msvc/variadic_macros.h"

namespace cuvet {
namespace {

/// Where `macro` hands `__VA_ARGS__` to parameters that expect it split, and whether that is sure to break.
std::optional<std::pair<const cuvet::Token*, bool>> findForwarding(const AstContext& context, const Macro& macro,
                                                                   size_t pass) {
  MacroTable::View view(context.trace.macros, pass, PassSet::of(pass));
  const ArrayRef<cuvet::Token> body = macro.body;
  for (size_t open = 1; open < body.size(); ++open) {
    const Macro* callee =
        body[open].is("(") && body[open - 1].isIdentifier() ? view.lookup(body[open - 1].text).definition : nullptr;
    if (callee == nullptr || !callee->isFunction) continue;
    const size_t close = closingBracket(body, open);
    size_t commas = 0;
    std::optional<size_t> position;
    for (size_t index = open + 1; index < close; ++index) {
      if (body[index].is("(")) index = closingBracket(body, index);
      if (index < close && body[index].is("__VA_ARGS__")) position = commas;
      commas += static_cast<size_t>(index < close && body[index].is(","));
    }
    const size_t named = callee->parameters.size() - static_cast<size_t>(callee->isVariadic);
    if (position && *position < named && callee->parameters.size() > 1)
      return std::pair(&body[open - 1], commas + 1 < named);
    // A call inside another macro's arguments is scanned again, which is the usual workaround.
    open = close;
  }
  return std::nullopt;
}

void check(AstContext& context) {
  if (context.passes.msvc.empty() || context.command.hasHostFlag("Zc:preprocessor")) return;
  for (const auto& [file, directive] : context.shared(usedVariadicMacros)) {
    const Macro& macro = *directive->macro;
    const PassSet where = file->reaching(*directive) & context.passes.msvc;
    const auto report = [&](const cuvet::Token& token, std::string message) -> Finding& {
      Finding& finding = context.report(file->source->locate(token), where, std::move(message));
      finding.flag = FlagFault::missing({"Zc:preprocessor"});
      finding.help = adviseMsvcFlag("/Zc:preprocessor");
      return finding;
    };
    const auto optional = llvm::find_if(macro.body, [](const cuvet::Token& token) { return token.is("__VA_OPT__"); });
    if (optional != macro.body.end()) report(*optional, "MSVC's traditional preprocessor has no `__VA_OPT__`");
    if (const auto forwarding = where.empty() ? std::nullopt : findForwarding(context, macro, where.first())) {
      Finding& finding = report(*forwarding->first,
                                fmt("MSVC's traditional preprocessor passes `__VA_ARGS__` to `{0}` as one argument",
                                    forwarding->first->text));
      finding.help = "wrap the call in `#define EXPAND(x) x`, or " + finding.help;
      if (!forwarding->second) finding.severity = Severity::Warning;
    }
  }
}

const AstRule kRule("traditional-preprocessor", check);

}  // namespace
}  // namespace cuvet
