#pragma once

#include "rules/rule.h"

namespace cuvet {

/// An #if or #elif of the project's that some pass reached.
struct Guard {
  const SourceFile& file;
  unsigned index;
  const Decision& decision;

  const Directive& directive() const { return file.directives[index]; }
  PassSet reaching() const { return decision.whenTrue | decision.whenFalse | decision.undecided; }

  /// The first token of the condition that is `name`, or null.
  const Token* mention(StringRef name) const {
    const auto found = llvm::find_if(directive().tokens, [&](const Token& token) { return token.is(name); });
    return found == directive().tokens.end() ? nullptr : &*found;
  }

  /// Whether this arm or a later one tests a macro with `word` in its name.
  bool hasArmFor(StringRef word) const {
    return llvm::any_of(ArrayRef(file.directives).slice(index, file.endifOf(index) - index), [&](const Directive& arm) {
      return arm.hasCondition() &&
             llvm::any_of(arm.tokens, [&](const Token& token) { return token.text.contains(word); });
    });
  }
};

inline std::vector<Guard> projectGuards(const SourceContext& context) {
  std::vector<Guard> guards;
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto& [index, decision] : file.decisions) guards.push_back({*file.source, index, decision});
  }
  return guards;
}

inline void warnAt(SourceContext& context, const Guard& guard, const Token& token, const PassSet& where,
                   std::string message) {
  context.report(guard.file.locate(token), where, std::move(message)).severity = Severity::Warning;
}

}  // namespace cuvet
