#pragma once

#include "jobs/prune/tree.h"

namespace cuvet::prune {

/// Edits to one file's directives that leave every other byte alone.
class Cuts {
 public:
  explicit Cuts(const Outline& file) : file_(file) {}

  void replace(unsigned begin, unsigned end, std::string text = "");
  /// The whole lines from one directive through another.
  void removeLines(unsigned first, unsigned last);
  /// An arm's directive and its body.
  void removeArm(unsigned arm);
  /// Gives `#elif` another keyword, and with `else` drops its condition.
  void respell(unsigned arm, StringRef keyword);
  /// The comment that stands directly above a conditional or definition that goes, if it is about that alone.
  void removeCommentAbove(unsigned first, unsigned last, bool bodyStays);

  /// The edits since the last call, sorted. Those within lines that go are left out.
  std::vector<Edit> take();

 private:
  unsigned lineBegin(unsigned index) const;
  unsigned lineEnd(unsigned index) const;

  const Outline& file_;
  std::vector<Edit> edits_;
};

}  // namespace cuvet::prune
