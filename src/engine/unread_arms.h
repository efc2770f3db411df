#pragma once

#include "parse/parsed_unit.h"

namespace cuvet {

/// Code between two directives that some passes compile.
struct Stretch {
  Location place;
  PassSet passes;
  /// Those that are there only because a condition could not be decided.
  PassSet doubtful;
};

/// Holds what Clang really read against what the trace says that the passes read.
class UnreadArms {
 public:
  explicit UnreadArms(const Trace& trace) : trace_(trace) {}
  void markRead(const ParsedUnit& unit);
  /// The stretches that no parse has read.
  std::vector<Stretch> list() const;

 private:
  const Trace& trace_;
  /// For each file, by the position of the directive that follows the stretch.
  std::map<const SourceFile*, std::vector<bool>> read_;
};

}  // namespace cuvet
