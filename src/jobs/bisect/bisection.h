#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compile/cell.h"

namespace cuvet {

/// Where one error comes and goes over a list of releases.
struct Bisection {
  enum class State : uint8_t { Untried, Good, Bad, OtherError, Unavailable };
  /// Two releases with none between them that could be judged.
  struct Boundary {
    size_t before;
    size_t after;
  };

  std::vector<State> states;
  std::vector<Cell> cells;
  /// The error that is being followed.
  std::optional<Cell::Cause> error;
  std::vector<Boundary> boundaries;
};

/// `predicted` says for each release whether it is expected to fail, and may be wrong. `compile` is asked about as few
/// releases as can be, several at a time.
Bisection bisect(const std::vector<bool>& predicted,
                 const std::function<std::vector<Cell>(const std::vector<size_t>&)>& compile);

}  // namespace cuvet
