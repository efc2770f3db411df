#include "rules/outline.h"

namespace cuvet {
namespace {

namespace tok = clang::tok;

/// The tokens after which the scope is another than before them.
std::vector<std::pair<SourceLocation, Scope>> scopeChanges(const AstContext& context) {
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  std::vector<std::pair<SourceLocation, Scope>> changes;
  std::vector<Scope> blocks = {Scope::File};
  Scope current = Scope::File;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.is(tok::l_brace)) {
      const bool isLinkage = index > 1 && tokens[index - 2].is(tok::kw_extern) && blocks.back() != Scope::Inner;
      blocks.push_back(isLinkage ? Scope::ExternC : Scope::Inner);
    }
    if (token.is(tok::r_brace) && blocks.size() > 1) blocks.pop_back();
    // After any other token a declaration is under way.
    const Scope next = token.isOneOf(tok::l_brace, tok::r_brace, tok::semi) ? blocks.back() : Scope::Inner;
    if (next != current) changes.emplace_back(context.unit.sources().getExpansionLoc(token.getLocation()), next);
    current = next;
  }
  return changes;
}

Scope scopeAt(const AstContext& context, SourceLocation location) {
  const auto& changes = context.shared(scopeChanges);
  const auto next = llvm::partition_point(changes, [&](const auto& change) {
    return context.unit.sources().isBeforeInTranslationUnit(change.first, location);
  });
  return next == changes.begin() ? Scope::File : std::prev(next)->second;
}

/// The start of the line after the directive, or of the next token's line if a comment runs on.
unsigned lineAfter(const SourceFile& file, ArrayRef<Token> tokens, const Directive& directive) {
  const unsigned offset = file.lineStart(file.locate(directive.end, 0).line + 1);
  const StringRef rest = StringRef(file.text).slice(directive.end, offset);
  const auto* next = llvm::partition_point(tokens, [&](const Token& token) { return token.offset < offset; });
  if (rest.count("/*") <= rest.count("*/") || next == tokens.end()) return offset;
  return file.lineStart(file.locate(*next).line);
}

}  // namespace

Outline::Outline(const AstContext& context, clang::FileID id, const SourceFile& file, ArrayRef<Token> tokens)
    : file_(file) {
  const auto lineAt = [&](unsigned offset) {
    return Line{offset, scopeAt(context, context.unit.sources().getComposedLoc(id, offset))};
  };
  const Line top = lineAt(file.lineStart(file.locate(tokens.front()).line));
  Stretch current{top, top};
  bool isAtStart = tokens.front().is("#");
  const auto moveBehind = [&](const Directive& directive) {
    const Line line = lineAt(lineAfter(file, tokens, directive));
    if (line.scope != Scope::Inner) current.forHelper = line;
    if (line.scope == Scope::File && isAtStart) current.forInclude = line;
  };

  std::optional<unsigned> lastInclude;
  stretches_.push_back(current);
  for (const auto [index, directive] : llvm::enumerate(file.directives)) {
    const bool isGuard = !file.guard.empty() && index <= 1;
    const bool isPragmaOnce = directive.kind == Directive::Kind::Pragma && index == 0;
    if (directive.kind == Directive::Kind::Include) lastInclude = index;
    if (isGuard || isPragmaOnce || directive.kind == Directive::Kind::Include) {
      moveBehind(directive);
    } else if (directive.kind == Directive::Kind::If) {
      firstArms_[index] = index;
      current.arm = index;
    } else if (current.arm && (directive.opensArm() || directive.kind == Directive::Kind::Endif)) {
      const unsigned first = firstArms_.lookup(*current.arm);
      current = stretches_[first];
      if (directive.opensArm()) {
        firstArms_[index] = first;
        current.arm = index;
      } else if (lastInclude > first) {
        moveBehind(directive);
      }
    }
    isAtStart &= !directive.codeFollows;
    stretches_.push_back(current);
  }
}

std::vector<const Directive*> Outline::armsUpTo(unsigned arm) const {
  std::vector<const Directive*> arms;
  for (unsigned index = firstArms_.lookup(arm); index <= arm; index = file_.directives[index].next)
    arms.push_back(&file_.directives[index]);
  return arms;
}

}  // namespace cuvet
