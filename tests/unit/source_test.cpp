#include <random>

#include <gtest/gtest.h>

#include "source/include_paths.h"
#include "source/source_file.h"
#include "support/encoding.h"

namespace cuvet {
namespace {

constexpr int kSeeds = 200;

std::string randomText(std::mt19937& random, ArrayRef<StringRef> pieces) {
  std::string text;
  for (unsigned count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST(Encoding, GivesBackWhatItEncodedInPiecesOfAnySize) {
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const std::string text = randomText(random, {"a", "\r\n", "\u00e9", "\u4e2d", "\U0001F600"});
    for (const StringRef mark : {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
      const std::string file = Encoding::of(mark).encode(text);
      const Encoding encoding = Encoding::of(file);
      ASSERT_EQ(encoding.mark(), mark);
      EXPECT_EQ(llvm::cantFail(decodeText(file)), text);
      const StringRef bytes = StringRef(file).drop_front(mark.size());
      const StringRef start = encoding.decodableStart(bytes.take_front(random() % (bytes.size() + 1)));
      EXPECT_EQ(llvm::cantFail(encoding.decode(start)) + llvm::cantFail(encoding.decode(bytes.substr(start.size()))),
                text);
    }
  }
}

TEST(Encoding, WritesEachByteOrder) {
  EXPECT_EQ(Encoding::of("\xFF\xFE").encode("\u4e2d"), "\xFF\xFE\x2D\x4E");
  EXPECT_EQ(Encoding::of("\xFE\xFF").encode("\u4e2d"), "\xFE\xFF\x4E\x2D");
}

TEST(Directives, SkimmingMissesNoIncludeThatScanningFinds) {
  size_t includes = 0;
  for (int seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const std::string text =
        randomText(random, {"#include <a.h>\n", "  # include \"b/c.h\"\r\n", "#include \\\n <d.h>\n", "int x;\n",
                            "// #\n", "/* #include <e.h> */", "#endif\n", "#define S(x) #x\n", "\n"});
    std::multiset<std::string> skimmed;
    skimDirectives(text, [&](const PossibleDirective& directive) {
      if (directive.isInclude()) skimmed.insert(headerAt(directive.operand).value_or(HeaderName()).name);
    });
    DirectiveScanner scanner;
    for (const Token& token : lex(text)) scanner.feed(token);
    for (const Directive& directive : std::move(scanner).finish()) {
      if (directive.kind != Directive::Kind::Include) continue;
      ++includes;
      EXPECT_TRUE(skimmed.extract(HeaderName::parse(directive.tokens).value_or(HeaderName()).name)) << text;
    }
  }
  EXPECT_GT(includes, kSeeds);
}

TEST(FileIndex, MatchesWholePartsOfAPath) {
  const FileIndex index(Strings{"/p/gpu/util.h", "/p/mygpu/util.h", "/p/GPU/Util.h", "/p/.hidden.h"});
  using Positions = std::vector<size_t>;
  EXPECT_EQ(index.endingIn("util.h"), (Positions{0, 1}));
  EXPECT_EQ(index.endingIn("gpu/util.h"), Positions{0});
  EXPECT_EQ(index.endingIn("../gpu/util.h"), Positions{0});
  EXPECT_EQ(index.endingIn("gpu/util.h", FileIndex::Case::Any), (Positions{0, 2}));
  EXPECT_EQ(index.endingIn(".hidden.h"), Positions{3});
  EXPECT_EQ(includeFolderFor("gpu/util.h", index[0]), "/p");
  EXPECT_EQ(includeFolderFor("gpu/util.h", index[1]), std::nullopt);
}

}  // namespace
}  // namespace cuvet
