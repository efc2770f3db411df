#include "jobs/doctor/anonymity.h"

#include <random>

#include <gtest/gtest.h>
#include <llvm/ADT/ScopeExit.h>

#include "support/files.h"

namespace cuvet {
namespace {

std::string anonymisedFor(const char* user, const std::string& text) {
  const std::string before = environment("USER").value_or("");
  const llvm::scope_exit restore([&] { setenv("USER", before.c_str(), 1); });
  setenv("USER", user, 1);
  return anonymised(text);
}

TEST(Anonymity, HidesANameInEverySpellingAndSetting) {
  std::mt19937 random(15);
  const Strings neighbours = {"", "/", "_", "7", "X", "%20", "=", "."};
  for (int round = 0; round < 100; ++round) {
    std::string spelling;
    for (const char letter : StringRef("ada-byron")) {
      const char cased = random() % 2 == 0 ? letter : llvm::toUpper(letter);
      spelling += random() % 8 == 0 ? fmt("%{0:X-2}", int{cased}) : std::string(1, cased);
    }
    const std::string& before = neighbours[random() % neighbours.size()];
    const std::string& after = neighbours[random() % neighbours.size()];
    EXPECT_EQ(anonymisedFor("ada-byron", before + spelling + after), before + "<user>" + after) << spelling;
  }
}

TEST(Anonymity, LeavesWordsAndVersionsThatHoldAShortName) {
  EXPECT_EQ(anonymisedFor("cu", "/cu/cuda/cu_1"), "/<user>/cuda/<user>_1");
  EXPECT_EQ(anonymisedFor("12", "/12/cuda-12.9"), "/<user>/cuda-12.9");
}

}  // namespace
}  // namespace cuvet
