#include "facts/constructs.h"
#include "parse/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

/// The passes that read the token only if an undecided condition holds, such as one on `__has_builtin`.
PassSet inDoubtAt(const ParsedUnit& unit, SourceLocation location) {
  PassSet doubtful;
  for (const SourceLocation place :
       {unit.sources().getSpellingLoc(location), unit.sources().getExpansionLoc(location)}) {
    if (const FileTrace* file = unit.projectFileAt(place))
      doubtful |= file->doubtful[file->source->directivesBefore(unit.sources().getFileOffset(place))];
  }
  return doubtful;
}

void check(AstContext& context) {
  if (context.command.language == Language::C) return;
  const bool isCuda = context.command.language == Language::Cuda;
  for (const clang::Token& token : context.unit.tokens) {
    const IdentifierInfo* identifier = token.isAnnotation() ? nullptr : token.getIdentifierInfo();
    if (identifier == nullptr || !identifier->getName().starts_with("__builtin_")) continue;
    const StringRef name = identifier->getName();
    const SourceLocation location = token.getLocation();
    if (!context.unit.isSpeltInProject(location) || context.usage.declared.contains(name)) continue;
    const FunctionDecl* function = context.functionAround(location);
    // The name may be looked up only when the template is instantiated.
    if (function != nullptr && function->isDependentContext()) continue;
    const bool reachesHostCompiler = function == nullptr || spacesOf(*function).host;
    const std::string construct = callOf(name);
    const PassSet where = context.passes.where([&](const Pass& pass) {
      if (pass.target->isMsvc()) return false;
      return (isCuda && cudaCompilerRefuses(*pass.target, construct)) ||
             (reachesHostCompiler && !pass.device && hostCompilerRefuses(*pass.target, construct));
    });
    context.report(location, where - inDoubtAt(context.unit, location), fmt("the compiler has no `{0}`", name),
                   function);
  }
}

const AstRule kRule("unavailable-builtin", check);

}  // namespace
}  // namespace cuvet
