#include "jobs/prune/folding.h"

#include "jobs/prune/version_macros.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;
/// Terms that come earlier in the same condition, each with the value that lets evaluation go on.
using Premises = std::vector<std::pair<const Formula*, bool>>;

class Folder {
 public:
  Folder(Tree& tree, const Support& support, const Outline& file)
      : tree_(tree), support_(support), file_(file), cuts_(file) {}

  Folding run(Awareness project) {
    std::vector<bool> skipped(file_.size());
    unsigned outermostEnd = 0;
    for (unsigned index = 0; index < file_.size(); ++index) {
      const unsigned parent = file_.parent[index];
      if (parent != Outline::kNone && skipped[parent]) skipped[index] = true;
      if (file_[index].kind != Kind::If || skipped[index]) continue;
      std::vector<unsigned> arms = {index};
      while (file_[file_[arms.back()].next].opensArm()) arms.push_back(file_[arms.back()].next);
      if (llvm::none_of(arms, [&](unsigned arm) { return tree_.isVersioned(file_[arm].tokens); }) ||
          file_.isIncludeGuard(index))
        continue;
      if (index >= outermostEnd) {
        outermostEnd = file_.source.endifOf(index);
        finishFold();
        fold_ = {&file_, index, awarenessAround(index, project)};
      }
      for (const unsigned arm : fold(arms)) skipped[arm] = true;
    }
    finishFold();
    return std::move(folding_);
  }

 private:
  void finishFold() {
    fold_.edits = cuts_.take();
    if (!fold_.edits.empty()) folding_.folds.push_back(std::move(fold_));
  }

  Awareness awarenessAround(unsigned first, Awareness awareness) const {
    for (unsigned index = first, end = file_.source.endifOf(first); index < end; ++index)
      awareness.learnFrom(file_[index]);
    awareness.learnFromArmsAround({&file_, first});
    return awareness;
  }

  static std::string spell(ArrayRef<Token> tokens) {
    std::string text;
    for (const Token& token : tokens) text += (token.followsSpace && !text.empty() ? " " : "") + token.text.str();
    return text;
  }

  void note(unsigned arm, const char* kind, std::string message) {
    fold_.notes.push_back({file_.source.locate(file_[arm]), kind, std::move(message)});
  }

  /// The value that `formula` has wherever it is evaluated, if dropped versions are the reason that it has only one.
  std::optional<bool> constantValue(const Formula& formula, unsigned arm, const Premises& premises) {
    static const Support kEverything = llvm::cantFail(Support::of({"nvcc"}));
    const Site site{&file_, arm};
    const auto isAlways = [&](bool value, const Support& support) {
      World world(tree_, support, fold_.awareness, site);
      const auto isMet = [&](const auto& premise) { return world.holds(*premise.first, site) == premise.second; };
      return world.always([&] {
        return world.holds(formula, site) == value || !llvm::all_of(premises, isMet) || !world.reaches(site);
      });
    };
    if (!tree_.isVersioned(formula.tokens)) return std::nullopt;
    const bool isTrue = isAlways(true, support_);
    // Both hold where nothing gets this far, which is for the condition that stops it to settle.
    return isTrue != isAlways(false, support_) && !isAlways(isTrue, kEverything) ? std::optional(isTrue) : std::nullopt;
  }

  /// Cuts the constant terms out of a condition that is not itself constant.
  void simplify(const Formula& formula, unsigned arm, Premises premises) {
    if (formula.kind == Formula::Kind::Not) return simplify(formula.operands.front(), arm, std::move(premises));
    const bool neutral = formula.kind == Formula::Kind::All;
    const Formula* lastKept = nullptr;
    for (const Formula& operand : formula.operands) {
      const bool isLastChance = lastKept == nullptr && &operand == &formula.operands.back();
      if (isLastChance || constantValue(operand, arm, premises) != neutral) {
        simplify(operand, arm, premises);
        premises.emplace_back(&operand, neutral);
        lastKept = &operand;
        continue;
      }
      if (lastKept == nullptr) {
        cuts_.replace(operand.tokens.front().offset, std::next(&operand)->tokens.front().offset);
      } else {
        cuts_.replace(std::prev(&operand)->tokens.back().end, operand.tokens.back().end);
      }
      note(arm, "simplified", fmt("`{0}` is always {1} here", spell(operand.tokens), neutral));
    }
  }

  bool stopsTheBuild(unsigned arm) const {
    const StringRef body = StringRef(file_.source.text).slice(file_[arm].end, file_[file_[arm].next].begin);
    const auto inside = ArrayRef(file_.source.directives).slice(arm, file_[arm].next - arm);
    const bool isOnlyAssertion = body.contains("static_assert") && body.count(';') == 1 &&
                                 firstMatch(body, R"((static_assert\s*\(\s*(?:false|0)\b))");
    return isOnlyAssertion || llvm::any_of(inside, [&](const Directive& one) {
             return one.kind == Kind::Error && file_.parent[&one - file_.source.directives.data()] == arm;
           });
  }

  /// Returns the arms that no supported toolchain takes.
  std::vector<unsigned> fold(const std::vector<unsigned>& arms) {
    std::vector<unsigned> live;
    std::vector<unsigned> dead;
    bool isSettled = false;
    for (const unsigned arm : arms) {
      const auto mistake = findHarmfulMistake(file_[arm].tokens, support_);
      if (mistake) folding_.kept.push_back({file_.source.locate(*mistake->macro), "wrong-units", mistake->description});
      const auto value = isSettled || mistake || !file_[arm].hasCondition()
                             ? std::nullopt
                             : constantValue(tree_.formula({&file_, arm}), arm, {});
      if (isSettled || value == false) {
        dead.push_back(arm);
      } else {
        live.push_back(arm);
      }
      isSettled |= value == true;
    }
    if (const auto check = llvm::find_if(dead, [&](unsigned arm) { return stopsTheBuild(arm); }); check != dead.end()) {
      folding_.kept.push_back(
          {file_.source.locate(file_[*check]), "floor-check", "this stops the build on what is not supported"});
      // The arms before it decide who gets there, so they stay with it.
      const bool isFirst =
          *check == arms.front() && llvm::count_if(dead, [&](unsigned arm) { return stopsTheBuild(arm); }) == 1;
      if (!isFirst) return dead;
      live.insert(live.begin(), *check);
      dead.erase(check);
      floorCheck_ = arms.front();
    }
    for (const unsigned arm : dead) removeArm(arm);
    mend(arms, live, isSettled);
    return dead;
  }

  void removeArm(unsigned arm) {
    cuts_.removeArm(arm);
    note(arm, "dead-arm",
         file_[arm].hasCondition() ? fmt("`{0}` is never taken", spell(tree_.formula({&file_, arm}).tokens))
                                   : "this #else is never taken");
  }

  /// Makes a conditional again of the arms that are left. With `isSettled` the last of them is always taken.
  void mend(const std::vector<unsigned>& arms, std::vector<unsigned> live, bool isSettled) {
    const unsigned end = file_.source.endifOf(arms.front());
    if (isSettled)
      note(live.back(), "always-taken",
           fmt("`{0}` is always true here", spell(tree_.formula({&file_, live.back()}).tokens)));
    if (live.empty() || (live.size() == 1 && (isSettled || file_[live.front()].kind == Kind::Else))) {
      if (!live.empty()) cuts_.removeLines(live.front(), live.front());
      cuts_.removeLines(end, end);
      return cuts_.removeCommentAbove(arms.front(), end, /*bodyStays=*/!live.empty());
    }
    if (live.front() != arms.front()) cuts_.respell(live.front(), file_[live.front()].keyword.drop_front(2));
    if (isSettled) cuts_.respell(live.back(), "else");
    for (const unsigned arm : ArrayRef(live).drop_back(static_cast<size_t>(isSettled))) {
      if (arm != floorCheck_ && file_[arm].hasCondition() && !findHarmfulMistake(file_[arm].tokens, support_))
        simplify(tree_.formula({&file_, arm}), arm, {});
    }
  }

  Tree& tree_;
  const Support& support_;
  const Outline& file_;
  Cuts cuts_;
  Fold fold_;
  unsigned floorCheck_ = Outline::kNone;
  Folding folding_;
};

}  // namespace

Folding foldConditions(Tree& tree, const Support& support, Awareness awareness, const Outline& file) {
  return Folder(tree, support, file).run(awareness);
}

}  // namespace cuvet::prune
