#pragma once

// `#` and `##` work on an argument as it is spelt, before its macros are replaced. So `STR(OLD)` is "OLD" and must
// stay, while with `#define XSTR(x) STR(x)` the argument of `XSTR(OLD)` is replaced first, and may as well be NEW.

#include "jobs/prune/tree.h"

namespace cuvet::prune {

/// The parentheses that are open at a token, and who may read what is in them.
class Calls {
 public:
  /// For code of `file`, or for the body of `macro`.
  Calls(Tree& tree, const Outline& file, const Macro* macro = nullptr) : tree_(tree), file_(file), macro_(macro) {}

  /// Steps over the next token.
  void pass(const Token& token);
  /// The name of an open call that may paste or stringify the current argument.
  std::optional<StringRef> speller(bool becomesEmpty) const;
  /// Whether any open call may be a macro's.
  bool isInMacro() const;

 private:
  struct Call {
    /// Empty where the parenthesis follows no name.
    StringRef callee;
    /// The macro is not known by its name: it is a parameter, or what another macro or a paste makes.
    bool isIndirect = false;
    size_t argument = 0;
  };

  Tree& tree_;
  const Outline& file_;
  const Macro* macro_;
  std::vector<Call> open_;
  /// What a parenthesis would open here.
  Call next_;
  bool followsPaste_ = false;
};

/// Whether a macro of this name that `file` can see may paste or stringify any of its arguments.
bool maySpellArguments(Tree& tree, const Outline& file, StringRef name);

/// A #define among `sources` whose `##` may make `name` out of tokens that are found there.
std::optional<Site> findPasteOf(Tree& tree, const SourceSet& sources, StringRef name);

}  // namespace cuvet::prune
