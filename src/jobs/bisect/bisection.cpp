#include "jobs/bisect/bisection.h"

#include <llvm/ADT/Sequence.h>

namespace cuvet {
namespace {

using State = Bisection::State;

/// Wording and versions in a message change from release to release, so the place counts first.
bool isSameError(const Cell::Cause& a, const Cell::Cause& b) {
  if (!a.origin.file.empty() && a.origin == a.place) return a.place == b.place;
  const auto letters = [](std::string text) {
    llvm::erase_if(text, llvm::isDigit);
    return text;
  };
  return (!a.place.file.empty() && a.place == b.place) || letters(a.message) == letters(b.message);
}

class Search {
 public:
  Search(size_t count, const std::function<std::vector<Cell>(const std::vector<size_t>&)>& compile)
      : compile_(compile), result_{std::vector(count, State::Untried), std::vector<Cell>(count)} {}

  Bisection run(const std::vector<bool>& predicted) {
    // The newest boundary goes first, since its error is the likeliest to be the one that the user has met.
    for (size_t index = predicted.size() - 1; index > 0; --index) {
      if (predicted[index] == predicted[index - 1]) continue;
      probe({index, index - 1});
      stepOutward(index, 1);
      stepOutward(index - 1, -1);
    }
    const auto agrees = [&](size_t index) {
      return !isJudged(index) || (result_.states[index] == State::Bad) == predicted[index];
    };
    if (changes().empty() || !llvm::all_of(llvm::seq(predicted.size()), agrees)) {
      probe({predicted.size() - 1, 0});
      stepOutward(predicted.size() - 1, -1);
      stepOutward(0, 1);
    }
    while (narrow()) {
    }
    result_.boundaries = changes();
    return std::move(result_);
  }

 private:
  bool isJudged(size_t index) const {
    return result_.states[index] == State::Good || result_.states[index] == State::Bad;
  }

  void probe(std::vector<size_t> indices) {
    indices.erase(llvm::unique(indices), indices.end());
    llvm::erase_if(indices, [&](size_t index) { return result_.states[index] != State::Untried; });
    if (indices.empty()) return;
    for (std::vector<Cell> cells = compile_(indices); auto [index, cell] : llvm::zip(indices, cells)) {
      State& state = result_.states[index];
      state = cell.result == Cell::Result::Pass ? State::Good : State::Unavailable;
      if (cell.result == Cell::Result::Fail) {
        if (!result_.error) result_.error = cell.causes.front();
        state = llvm::any_of(cell.causes, [&](const Cell::Cause& cause) { return isSameError(*result_.error, cause); })
                    ? State::Bad
                    : State::OtherError;
      }
      result_.cells[index] = std::move(cell);
    }
  }

  /// Walks on from a release that could not be judged to one that can.
  void stepOutward(size_t index, int direction) {
    for (; index < result_.states.size(); index += direction) {
      probe({index});
      if (isJudged(index)) return;
    }
  }

  std::vector<Bisection::Boundary> judgedNeighbours() const {
    std::vector<Bisection::Boundary> pairs;
    std::optional<size_t> previous;
    for (size_t index = 0; index < result_.states.size(); ++index) {
      if (!isJudged(index)) continue;
      if (previous) pairs.push_back({*previous, index});
      previous = index;
    }
    return pairs;
  }

  std::vector<Bisection::Boundary> changes() const {
    std::vector<Bisection::Boundary> pairs = judgedNeighbours();
    llvm::erase_if(pairs, [&](const auto& pair) { return result_.states[pair.before] == result_.states[pair.after]; });
    return pairs;
  }

  /// Halves each gap across which the result changes. If there is none, the fault may lie wholly inside a gap.
  bool narrow() {
    std::vector<size_t> middles;
    const auto gaps = changes().empty() ? judgedNeighbours() : changes();
    for (const auto& [before, after] : gaps) {
      std::vector<size_t> untried;
      llvm::copy_if(llvm::seq(before, after), std::back_inserter(untried),
                    [&](size_t index) { return result_.states[index] == State::Untried; });
      if (!untried.empty()) middles.push_back(untried[untried.size() / 2]);
    }
    probe(middles);
    return !middles.empty();
  }

  const std::function<std::vector<Cell>(const std::vector<size_t>&)>& compile_;
  Bisection result_;
};

}  // namespace

Bisection bisect(const std::vector<bool>& predicted,
                 const std::function<std::vector<Cell>(const std::vector<size_t>&)>& compile) {
  return Search(predicted.size(), compile).run(predicted);
}

}  // namespace cuvet
