#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const CompileCommand& command = context.command;
  // C++20 turns on MSVC's conformance mode.
  if (context.passes.msvc.empty() || command.standard >= 20 || command.hasHostFlag("permissive-")) return;
  PassSet failing = context.passes.msvc;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (isOneOf(inclusion.found.name, {"ciso646", "iso646.h"})) failing -= inclusion.passes;
  }
  // NVIDIA's own samples use these words beside Thrust and are offered for Windows, so its older headers may define
  // them.
  const bool includesCccl = llvm::any_of(context.trace.inclusions, [](const Inclusion& inclusion) {
    return startsWithAny(inclusion.found.name, {"thrust/", "cub/", "cuda/"});
  });
  const PassSet doubtful = failing & context.passes.whereTarget([&](const Target& target) {
    return includesCccl && target.cuda < Version{13, 0};
  });
  for (const clang::Token& token : context.unit.tokens) {
    const IdentifierInfo* word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
    if (word == nullptr || !word->isCPlusPlusOperatorKeyword() || !context.unit.isSpeltInProject(token.getLocation()))
      continue;
    const StringRef symbol = tok::getPunctuatorSpelling(token.getKind());
    for (const auto& [passes, severity] :
         {std::pair(failing - doubtful, Severity::Error), std::pair(doubtful, Severity::Warning)}) {
      Finding& finding =
          context.report(token.getLocation(), passes, fmt("MSVC takes `{0}` only with /permissive-", word->getName()));
      finding.severity = severity;
      finding.flag = FlagFault::missing({"permissive-"});
      finding.fix = replaceToken(context, token.getLocation(), symbol, "both spell the same operator");
    }
  }
}

const AstRule kRule("alternative-operator", check);

}  // namespace
}  // namespace cuvet
