#include <random>

#include <gtest/gtest.h>

#include "project/transaction.h"
#include "source/offset_map.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr int kSeeds = 200;

/// Edits that may overlap, each with a text of its own.
std::vector<Edit> randomEdits(std::mt19937& random, const std::string& file, unsigned size) {
  std::vector<Edit> edits;
  for (unsigned count = random() % 8; count > 0; --count) {
    const unsigned offset = random() % (size + 1);
    const unsigned length = std::min<unsigned>(random() % 4, size - offset);
    const bool deletes = length > 0 && random() % 4 == 0;
    edits.push_back({file, offset, length, deletes ? "" : fmt("<{0}>", count)});
  }
  return edits;
}

TEST(OffsetMap, FollowsEveryByteThatStays) {
  const std::string text = "abcdefghijklmnopqrstuvwxyz";
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    EditSet set;
    for (const Edit& edit : randomEdits(random, "f", text.size())) set.add(edit);
    const std::vector<Edit> edits = set.editsIn("f");
    const std::string edited = applyEdits(text, edits);
    const OffsetMap map(edits);
    for (unsigned offset = 0; offset < text.size(); ++offset) {
      const size_t place = edited.find(text[offset]);
      EXPECT_EQ(map.replacing(offset) != nullptr, place == std::string::npos) << seed;
      if (place == std::string::npos) continue;
      EXPECT_EQ(map.afterInsertions(offset), place) << seed;
      EXPECT_EQ(map.writing(place), nullptr) << seed;
    }
  }
}

TEST(EditSet, TakesAChangeWholeOrNotAtAll) {
  EditSet set;
  EXPECT_TRUE(set.add({{"f", 2, 3, "x"}}));
  EXPECT_TRUE(set.add({{"f", 2, 3, "x"}}));
  EXPECT_FALSE(set.add({{"g", 0, 1, "y"}, {"f", 4, 2, "z"}}));
  EXPECT_FALSE(set.touches("g"));
  EXPECT_EQ(set.editsIn("f").size(), 1U);
}

class TransactionTest : public testing::Test {
 protected:
  Transaction open(StringRef text) {
    llvm::cantFail(writeAtomically(path_, text));
    return {SourceFiles(), {parentPath(path_)}};
  }
  std::string textIn(SourceFiles& files) const { return llvm::cantFail(files.get(path_)).text; }
  std::string textOnDisk() const { return llvm::cantFail(readBytes(path_)); }
  const std::string& path() const { return path_; }

  static Expected<std::vector<Objection>> acceptAll(Attempt&) { return std::vector<Objection>(); }

 private:
  TemporaryFolder folder_ = llvm::cantFail(TemporaryFolder::create());
  std::string path_ = joinPath(realPath(folder_ / ""), "a.cu");
};

TEST_F(TransactionTest, DropsExactlyTheOffendersThoughTheProofNamesNone) {
  constexpr unsigned kChanges = 24;
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    Transaction transaction = open(std::string(kChanges, '.'));
    std::vector<Change> changes;
    std::string expected;
    for (unsigned offset = 0; offset < kChanges; ++offset) {
      const bool offends = random() % 6 == 0;
      changes.push_back({{path(), offset, 1, offends ? "X" : "o"}});
      expected += offends ? '.' : 'o';
    }
    const auto outcomes = llvm::cantFail(transaction.propose(changes, [&](Attempt& attempt) {
      return std::vector<Objection>(StringRef(textIn(attempt.files)).contains('X') ? 1 : 0, {"an X"});
    }));
    EXPECT_EQ(textIn(transaction.files()), expected) << seed;
    for (const auto [outcome, character] : llvm::zip(outcomes, expected))
      EXPECT_EQ(outcome.reason, character == '.' ? "an X" : "") << seed;
  }
}

TEST_F(TransactionTest, KeepsOneOfTwoChangesThatOnlyOffendTogether) {
  Transaction transaction = open("..");
  const std::vector<Change> changes = {{{path(), 0, 1, "a"}}, {{path(), 1, 1, "b"}}};
  llvm::cantFail(transaction.propose(changes, [&](Attempt& attempt) {
    return std::vector<Objection>(textIn(attempt.files) == "ab" ? 1 : 0, {"both"});
  }));
  EXPECT_EQ(textIn(transaction.files()), "a.");
}

TEST_F(TransactionTest, WritesWhatSeveralRoundsLeftInTheOverlay) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const std::string original = "abcdefghijklmnopqrstuvwxyz\n";
    Transaction transaction = open(original);
    for (int round = 0; round < 3; ++round) {
      std::vector<Change> changes;
      for (const Edit& edit : randomEdits(random, path(), textIn(transaction.files()).size()))
        changes.push_back({edit});
      llvm::cantFail(transaction.propose(changes, acceptAll));
    }
    EXPECT_EQ(textOnDisk(), original) << seed;
    llvm::cantFail(transaction.commit());
    EXPECT_EQ(textOnDisk(), textIn(transaction.files())) << seed;
  }
}

TEST_F(TransactionTest, RefusesAFileThatChangedMeanwhile) {
  Transaction transaction = open("old");
  llvm::cantFail(transaction.propose({Change{{path(), 0, 3, "ours"}}}, acceptAll));
  llvm::cantFail(writeAtomically(path(), "theirs"));
  EXPECT_TRUE(StringRef(toString(transaction.commit())).contains("changed while cuvet was reading it"));
  EXPECT_EQ(textOnDisk(), "theirs");
}

}  // namespace
}  // namespace cuvet
