#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// What stands around the start of a line. Braces are counted after macro expansion and across includes, so a header
/// that is included inside a namespace has no line at file scope.
enum class Scope : uint8_t { File, ExternC, Inner };

/// Where lines can be added to a file, worked out for all its places in one pass over its directives.
class Outline {
 public:
  struct Line {
    unsigned offset = 0;
    Scope scope = Scope::Inner;
  };

  /// What holds for the text between two directives. Every build that reads that text has read both lines.
  struct Stretch {
    /// After the includes that the file starts with.
    Line forInclude;
    /// After all the includes so far, since any of them may be the one that a helper needs.
    Line forHelper;
    /// The position of the directive that opens the innermost arm around it. An include guard is no arm.
    std::optional<unsigned> arm;
  };

  Outline(const AstContext& context, clang::FileID id, const SourceFile& file, ArrayRef<Token> tokens);

  const Stretch& at(unsigned offset) const { return stretches_[file_.directivesBefore(offset)]; }
  /// The arm in which the conditional of `arm` stands.
  std::optional<unsigned> armAround(unsigned arm) const { return stretches_[firstArms_.lookup(arm)].arm; }
  /// The directives from the #if of its conditional to `arm` itself.
  std::vector<const Directive*> armsUpTo(unsigned arm) const;

 private:
  const SourceFile& file_;
  std::vector<Stretch> stretches_;
  llvm::DenseMap<unsigned, unsigned> firstArms_;
};

}  // namespace cuvet
