#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

struct SkippedMention {
  Location place;
  Location guard;
  PassSet readers;
};

/// The test of the target that keeps this pass from the text at `offset`.
const Directive* guardAround(const AstContext& context, const FileTrace& file, unsigned offset) {
  const std::vector<Directive>& directives = file.source->directives;
  for (const auto& [index, decision] : file.decisions) {
    if (!decision.targeted || directives[index].begin > offset) continue;
    const bool isInArm = offset < directives[directives[index].next].begin;
    if (offset < directives[file.source->endifOf(index)].begin &&
        (isInArm ? decision.whenFalse : decision.whenTrue).contains(context.unit.pass))
      return &directives[index];
  }
  return nullptr;
}

/// A place that this pass skips, by a guard on the target, where the name may be declared.
std::optional<SkippedMention> skippedMention(const AstContext& context, StringRef name) {
  // Another library may declare it in an arm that this machine's parse did not take.
  if (llvm::any_of(context.trace.files,
                   [&](const auto& entry) { return entry.second.external && entry.first->identifiers.contains(name); }))
    return std::nullopt;
  for (const FileTrace& file : context.trace.projectFiles()) {
    if (!StringRef(file.source->text).contains(name)) continue;
    for (const std::vector<cuvet::Token> tokens = lex(file.source->text);
         const auto [index, token] : llvm::enumerate(tokens)) {
      if (!token.is(name) || index == 0 ||
          !(tokens[index - 1].isIdentifier() || isOneOf(tokens[index - 1].text, {"*", "&", ">"})) ||
          tokens[index - 1].is("return"))
        continue;
      const Directive* guard = guardAround(context, file, token.offset);
      if (guard == nullptr) return std::nullopt;
      return SkippedMention{file.source->locate(token), file.source->locate(*guard), file.liveAt(token.offset)};
    }
  }
  return std::nullopt;
}

void check(AstContext& context) {
  const PassSet judged = context.passes.whereTarget([](const Target& target) {
    return !target.windows && (target.isNvcc() || target.compiler == Compiler::Clang);
  }) - context.withMissingHeaders();
  if (!judged.contains(context.unit.pass)) return;
  llvm::StringMap<PassSet> seen;
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind != ClangDiagnostic::Kind::Undeclared || error.name.empty() ||
        !context.unit.isInProject(error.location) || cudaFacts().declares(error.name))
      continue;
    if (seen.contains(error.name)) {
      context.claim(error.location, seen[error.name]);
      continue;
    }
    const auto mention = skippedMention(context, error.name);
    if (!mention) continue;
    // An earlier mention may be a declaration that failed because of the environment's headers.
    const auto first = llvm::find_if(context.unit.tokens, [&](const clang::Token& token) {
      return token.is(tok::identifier) && token.getIdentifierInfo()->getName() == error.name;
    });
    if (first == context.unit.tokens.end()) continue;
    const bool isCall = first != context.unit.tokens.begin() &&
                        (first - 1)->isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::equal, tok::kw_return);
    if (first->getLocation() != error.location && !isCall) continue;
    const PassSet lacking = judged - mention->readers;
    seen[error.name] = lacking;
    context.claim(error.location, lacking);
    Finding& finding = context.report(error.location, lacking,
                                      fmt("`{0}` is declared only behind a guard that is false here", error.name));
    llvm::append_values(finding.notes, Note{mention->place, "declared at"},
                        Note{mention->guard, "behind the guard at"});
  }
}

const AstRule kRule("declared-behind-guard", check);

}  // namespace
}  // namespace cuvet
