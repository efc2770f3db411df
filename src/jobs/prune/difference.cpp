// The check of prune's own work. It shares the worlds with the folding and nothing else: it reads the edited text
// afresh, and asks of every token whether some world gives it to the compiler on one side only.

#include "jobs/prune/difference.h"

#include "source/offset_map.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

/// A token that is no part of a conditional directive, and the arm that it stands in.
struct Piece {
  StringRef text;
  unsigned offset = 0;
  unsigned arm = Outline::kNone;
};

std::vector<Piece> piecesOf(const Outline& file) {
  std::vector<Piece> pieces;
  unsigned seen = 0;
  forEachToken(file.source.text, /*withComments=*/false, [&](const Token& token) {
    while (seen < file.size() && file[seen].begin <= token.offset) ++seen;
    if (seen == 0) return pieces.push_back({token.text, token.offset});
    const Directive& last = file[seen - 1];
    if (token.offset >= last.end || (!last.opensArm() && last.kind != Kind::Endif))
      pieces.push_back({token.text, token.offset, last.opensArm() ? seen - 1 : file.parent[seen - 1]});
  });
  return pieces;
}

class Comparison {
 public:
  Comparison(Tree& tree, const Support& support, const Outline& before, const Outline& after, ArrayRef<Edit> edits)
      : tree_(tree), support_(support), before_(before), after_(after), offsets_(edits) {}

  std::vector<Difference> run(ArrayRef<const Fold*> folds) {
    std::vector<Difference> differences;
    const std::vector<Piece> edited = piecesOf(after_);
    auto next = edited.begin();
    size_t fold = 0;
    const auto blame = [&](unsigned offset) {
      if (differences.empty() || differences.back().fold != fold)
        differences.push_back({fold, before_.source.locate(offset, 0).line});
    };
    std::vector<unsigned> ends;
    for (const Fold* one : folds) ends.push_back(before_[before_.source.endifOf(one->conditional)].begin);
    std::set<std::pair<unsigned, std::optional<unsigned>>> compared;
    for (const Piece& piece : piecesOf(before_)) {
      while (fold + 1 < folds.size() && piece.offset >= folds[fold + 1]->begin()) ++fold;
      const bool isInFold = piece.offset > before_[folds[fold]->conditional].begin && piece.offset < ends[fold];
      const bool survives = next != edited.end() && offsets_.original(next->offset) == piece.offset;
      if (survives ? next->text != piece.text : !isInFold) {
        // The two texts are out of step from here on.
        blame(piece.offset);
        return differences;
      }
      const auto arm = survives ? std::optional((next++)->arm) : std::nullopt;
      if (isInFold && compared.emplace(piece.arm, arm).second && !isReadAlike(piece.arm, arm, folds[fold]->awareness))
        blame(piece.offset);
    }
    if (next != edited.end()) blame(offsets_.original(next->offset));
    return differences;
  }

 private:
  /// A condition of the edited file is evaluated with the macros of the place where it stood.
  bool takes(World& world, const Outline& file, unsigned arm) {
    if (!file[arm].hasCondition()) return true;
    const Site original{
        &before_, &file == &before_ ? arm : before_.source.directivesBefore(offsets_.original(file[arm].begin)) - 1};
    if (before_.isIncludeGuard(original.index)) return true;
    const Formula& written = tree_.formula(original);
    const std::vector<Token> condition = file[arm].condition();
    return world.holds(
        written.kind == Formula::Kind::Term ? Formula{written.kind, condition} : Formula::parse(condition), original);
  }

  bool reads(World& world, const Outline& file, unsigned arm) {
    for (; arm != Outline::kNone; arm = file.parent[arm]) {
      if (!takes(world, file, arm)) return false;
      for (unsigned earlier = file.previous[arm]; earlier != Outline::kNone; earlier = file.previous[earlier]) {
        if (takes(world, file, earlier)) return false;
      }
    }
    return true;
  }

  bool isReadAlike(unsigned oldArm, std::optional<unsigned> newArm, Awareness awareness) {
    World world(tree_, support_, awareness, {&before_, 0});
    return world.always([&] { return reads(world, before_, oldArm) == (newArm && reads(world, after_, *newArm)); });
  }

  Tree& tree_;
  const Support& support_;
  const Outline& before_;
  const Outline& after_;
  OffsetMap offsets_;
};

}  // namespace

std::vector<Difference> findDifferences(Tree& tree, const Support& support, ArrayRef<const Fold*> folds,
                                        const SourceFile& edited, ArrayRef<Edit> edits) {
  return Comparison(tree, support, *folds.front()->file, Outline(edited), edits).run(folds);
}

}  // namespace cuvet::prune
