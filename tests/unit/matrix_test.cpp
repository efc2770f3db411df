#include <random>

#include <gtest/gtest.h>

#include "jobs/bisect/bisection.h"

namespace cuvet {
namespace {

/// `truth` has a letter for each release: good, bad, other error or unavailable.
Bisection run(const std::string& truth, const std::vector<bool>& predicted, size_t& compiles) {
  return bisect(predicted, [&](const std::vector<size_t>& indices) {
    std::vector<Cell> cells;
    for (const size_t index : indices) {
      ++compiles;
      const char kind = truth[index];
      cells.push_back({.result = kind == 'g' ? Cell::Result::Pass
                                             : (kind == 'u' ? Cell::Result::Unavailable : Cell::Result::Fail)});
      if (kind == 'b' || kind == 'o') cells.back().causes.push_back({std::string(1, kind)});
    }
    return cells;
  });
}

TEST(Bisection, ARightPredictionCostsTwoCompiles) {
  size_t compiles = 0;
  const Bisection result = run("gggggbbb", {false, false, false, false, false, true, true, true}, compiles);
  EXPECT_EQ(std::tuple(result.boundaries.at(0).before, result.boundaries.at(0).after, compiles),
            std::tuple(4U, 5U, 2U));
}

TEST(Bisection, StepsOverOtherErrors) {
  size_t compiles = 0;
  const Bisection result = run("oggoubbb", std::vector<bool>(8), compiles);
  EXPECT_EQ(std::pair(result.boundaries.at(0).before, result.boundaries.at(0).after),
            (std::pair<size_t, size_t>(2, 5)));
}

TEST(Bisection, FindsTrueBoundariesWhateverWasPredicted) {
  std::mt19937 random(5);
  for (int round = 0; round < 3000; ++round) {
    std::string truth(2 + (random() % 14), 'g');
    const size_t first = random() % truth.size();
    std::fill_n(truth.begin() + first, 1 + (random() % (truth.size() - first)), 'b');
    truth[random() % truth.size()] = 'u';
    std::vector<bool> predicted(truth.size());
    std::fill(predicted.begin() + (random() % (truth.size() + 1)), predicted.end(), true);
    size_t compiles = 0;
    const Bisection result = run(truth, predicted, compiles);
    EXPECT_LE(compiles, truth.size());
    EXPECT_EQ(!result.boundaries.empty(), StringRef(truth).contains('g') && StringRef(truth).contains('b')) << truth;
    for (const auto& [before, after] : result.boundaries) {
      EXPECT_NE(truth[before], truth[after]) << truth;
      EXPECT_TRUE(StringRef(truth).slice(before + 1, after).trim('u').empty()) << truth;
    }
  }
}

TEST(Diagnostics, EachCompilersFormIsRead) {
  const std::vector<LogDiagnostic> errors =
      errorsIn(R"(a b/k.cu(12): warning #177-D: variable "x" was declared but never referenced
/cuda/cub/x.cuh(40): error: identifier "y" is undefined
          detected during instantiation of "void f(T) [with T=int]" at line 7 of a b/k.cu
In file included from src/a.h:3,
                 from src/a.cpp:1:
src/b.h:9:2: fatal error: z.h: No such file or directory
nvcc fatal   : Unsupported gpu architecture 'compute_70'
ptxas /tmp/t.ptx, line 31; error   : Feature 'cp.async' requires .target sm_80 or higher
C:\src\k.cu(5,3): error C2065: 'uint': undeclared identifier
clang++-19: error: cannot find libdevice for sm_75
1 error detected in the compilation of "k.cu".)");
  ASSERT_EQ(errors.size(), 6U);
  EXPECT_EQ(errors[0].frames, (std::vector<LogPlace>{{"a b/k.cu", 7}}));
  EXPECT_EQ(errors[1].place, (LogPlace{"src/b.h", 9, 2}));
  EXPECT_EQ(errors[1].frames.size(), 2U);
  EXPECT_EQ(errors[2].tool + ": " + errors[2].message, "nvcc: Unsupported gpu architecture 'compute_70'");
  EXPECT_EQ(errors[3].tool, "ptxas");
  EXPECT_EQ(errors[4].code + errors[4].place.file, R"(C2065C:\src\k.cu)");
  EXPECT_EQ(errors[5].tool, "clang++-19");
}

TEST(Diagnostics, InstantiationsComeBeforeIncludes) {
  const std::vector<LogDiagnostic> errors = errorsIn(R"(In file included from k.cu:1:
/cuda/cub/x.cuh:40:3: error: no member named 'get' in 'Pair'
k.cu:9:3: note: in instantiation of function template specialization 'cub::f<Pair>' requested here
k.cu:12:1: error: unknown type name 'uint')");
  ASSERT_EQ(errors.size(), 2U);
  EXPECT_EQ(errors[0].frames, (std::vector<LogPlace>{{"k.cu", 9}, {"k.cu", 1}}));
  EXPECT_TRUE(errors[1].frames.empty());
}

TEST(Diagnostics, PlacesSurviveAnyFileName) {
  std::mt19937 random(6);
  for (int round = 0; round < 500; ++round) {
    LogPlace place{"/", 1 + static_cast<unsigned>(random() % 5000)};
    for (int count = 0; count < 12; ++count) place.file += "ab /._-+\xC3"[random() % 9];
    place.file += ".cu";
    const auto errors = errorsIn(
        fmt(round % 2 == 0 ? "{0}({1}): error: bad (1): x\n" : "{0}:{1}: error: bad: 2\n", place.file, place.line));
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_EQ(errors[0].place, place);
  }
}

}  // namespace
}  // namespace cuvet
