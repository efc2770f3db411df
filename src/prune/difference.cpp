// The check of prune's own work. It shares the worlds with the folding and nothing else: it reads the edited text
// afresh, and asks of every token whether some world gives it to the compiler on one side only.

#include "project/edits.h"
#include "prune/folding.h"

namespace cuvet {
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
      : tree_(tree), support_(support), before_(before), after_(after) {
    int64_t shift = 0;
    for (const Edit& edit : edits) {
      shift += static_cast<int64_t>(edit.length) - static_cast<int64_t>(edit.text.size());
      shifts_[edit.offset + edit.length - shift] = shift;
    }
  }

  std::optional<unsigned> firstDifference(const Folding& folding) {
    const std::vector<Piece> edited = piecesOf(after_);
    auto next = edited.begin();
    auto conditional = folding.conditionals.begin();
    std::set<std::pair<unsigned, std::optional<unsigned>>> compared;
    for (const Piece& piece : piecesOf(before_)) {
      const bool survives = next != edited.end() && originalOffset(next->offset) == piece.offset;
      if (survives && next->text != piece.text) return piece.offset;
      const auto arm = survives ? std::optional((next++)->arm) : std::nullopt;
      while (conditional != folding.conditionals.end() &&
             piece.offset > before_[before_.source.endifOf(conditional->first)].begin)
        ++conditional;
      const bool isInEdited =
          conditional != folding.conditionals.end() && piece.offset > before_[conditional->first].begin;
      if (!isInEdited && !survives) return piece.offset;
      if (isInEdited && compared.emplace(piece.arm, arm).second && !isReadAlike(piece.arm, arm, conditional->second))
        return piece.offset;
    }
    return next == edited.end() ? std::nullopt : std::optional(originalOffset(next->offset));
  }

 private:
  unsigned originalOffset(unsigned offset) const {
    const auto after = shifts_.upper_bound(offset);
    return after == shifts_.begin() ? offset : offset + std::prev(after)->second;
  }

  /// A condition of the edited file is evaluated with the macros of the place where it stood.
  bool takes(World& world, const Outline& file, unsigned arm) {
    if (!file[arm].hasCondition()) return true;
    const Site original{&before_,
                        &file == &before_ ? arm : before_.source.directivesBefore(originalOffset(file[arm].begin)) - 1};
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
  /// From each offset of the edited text on, what to add to get the original's.
  std::map<unsigned, int64_t> shifts_;
};

}  // namespace

std::optional<std::string> findDifference(Tree& tree, const Support& support, const Outline& file,
                                          const Folding& folding, ArrayRef<Edit> edits) {
  auto edited = SourceFile::fromText(file.source.path, applyEdits(file.source.text, edits));
  if (!edited) return toString(edited.takeError());
  const Outline after(**edited);
  const auto offset = Comparison(tree, support, file, after, edits).firstDifference(folding);
  if (!offset) return std::nullopt;
  return fmt("cuvet could not show that every target would read line {0} as before",
             file.source.locate(*offset, 0).line);
}

}  // namespace cuvet
