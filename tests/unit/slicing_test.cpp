#include "jobs/reduce/slicing.h"

#include <random>

#include <gtest/gtest.h>

namespace cuvet {
namespace {

/// What is left for the line that says FAULT, without spaces.
std::string sliced(const std::string& text) {
  const unsigned line = 1 + StringRef(text).split("FAULT").first.count('\n');
  std::string rest = without(text, unreferencedSpans(text, {line}));
  llvm::erase_if(rest, llvm::isSpace);
  return rest;
}

TEST(Slicing, KeepsWhatTheLineNames) {
  EXPECT_EQ(sliced(R"(
#ifndef GUARD
#define GUARD
#define SIZE 4
#define OTHER 5
namespace unused { int other; }
namespace used {
enum Colour { Red, Green };
template <class T, int N = (1 > 2)> struct Box { public: Box(); T get() { return T(); } void set(T); };
template <class T, int N> void Box<T, N>::set(T) {}
typedef struct { int x; } Point;
constexpr int twice(int n) { return 2 * n; }
}
#endif
#if NOTHING
void unused();
#endif
void run() {
  used::Box<used::Point, used::twice(SIZE)> box;
  int spare = 1;
  for (;;) { spare++; }
  box.get(FAULT, used::Green);
  spare = 2;
}
int main() { run(); }
)"),
            "#ifndefGUARD#defineSIZE4namespaceused{enumColour{Red,Green};template<classT,intN=(1>2)>structBox{public:"
            "Box();Tget(){}};"
            "typedefstruct{}Point;constexprinttwice(intn){return2*n;}}#endif"
            "voidrun(){used::Box<used::Point,used::twice(SIZE)>box;box.get(FAULT,used::Green);}");
}

TEST(Slicing, SpansOfAnyTokensAreInOrderAndApart) {
  const Strings pieces = {"{",      "}",        "(",  ")",         "<",         ">",          ";",
                          ",",      "=",        "::", "a",         "b",         "struct",     "namespace",
                          "enum",   "operator", "\n", "\n#if a\n", "\n#else\n", "\n#endif\n", "\n#define a b\n",
                          "public:"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (int count = 0; count < 40; ++count) text += pieces[random() % pieces.size()] + " ";
    size_t end = 0;
    for (const Span& span : unreferencedSpans(text, {2})) {
      ASSERT_TRUE(end <= span.begin && span.begin < span.end && span.end <= text.size()) << text;
      end = span.end;
    }
  }
}

}  // namespace
}  // namespace cuvet
