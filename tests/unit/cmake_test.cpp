#include <random>

#include <gtest/gtest.h>

#include "build/cmake_lexer.h"

namespace cuvet {
namespace {

constexpr int kSeeds = 300;

TEST(CmakeLexer, ReadsEachKindOfArgumentBetweenAnySpace) {
  const std::vector<std::pair<std::string, std::string>> spellings = {{"plain", "plain"},
                                                                      {"${A}/b;c", "${A}/b;c"},
                                                                      {R"(a\ b\#)", "a b#"},
                                                                      {R"("a # ) \" b")", "a # ) \" b"},
                                                                      {"\"a\\\nb\"", "ab"},
                                                                      {"\"\"", ""},
                                                                      {"[[\n\\\"]]", "\\\""},
                                                                      {"[=[a]]b]=]", "a]]b"},
                                                                      {R"(-DN="a b")", R"(-DN="a b")"}};
  const Strings spaces = {" ", "\t", "\r\n", " # a ) \" comment\n", " #[[ a )\n comment ]] ", " #[==[ ]] ]==] "};
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    std::string text = spaces[random() % spaces.size()] + "\nSet (";
    Strings written;
    Strings values;
    for (unsigned count = random() % 6; count > 0; --count) {
      const auto& [spelling, value] = spellings[random() % spellings.size()];
      text += spelling + spaces[random() % spaces.size()];
      written.push_back(spelling);
      values.push_back(value);
    }
    text += ")\n";
    const auto commands = llvm::cantFail(lexCmake(text));
    ASSERT_EQ(commands.size(), 1U) << text;
    EXPECT_EQ(commands[0].name, "set");
    ASSERT_EQ(commands[0].arguments.size(), values.size()) << text;
    for (const auto [argument, spelling, value] : llvm::zip(commands[0].arguments, written, values)) {
      EXPECT_EQ(argument.value, value) << text;
      EXPECT_EQ(text.substr(argument.offset, argument.length), spelling);
    }
    // Cut anywhere inside the command, it is refused.
    const size_t open = text.find("Set (");
    const size_t cut = open + 1 + (random() % (text.size() - open - 2));
    EXPECT_FALSE(llvm::expectedToOptional(lexCmake(text.substr(0, cut)))) << text.substr(0, cut);
  }
}

TEST(CmakeLexer, KnowsWhatStandsInABlock) {
  const auto commands = llvm::cantFail(lexCmake("a()\nif((x) OR y)\nb()\nelse()\nc()\nendif()\n@MORE@\nd()"));
  std::string inBlocks;
  for (const CmakeCommand& command : commands) inBlocks += command.isInBlock ? command.name + " " : "";
  EXPECT_EQ(inBlocks, "b else c ");
  EXPECT_EQ(commands[1].items(0), (Strings{"(", "x", ")", "OR", "y"}));
}

}  // namespace
}  // namespace cuvet
