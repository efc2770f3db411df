#include <random>

#include <gtest/gtest.h>

#include "build/command_line.h"
#include "build/nvcc_options.h"
#include "facts/family.h"

namespace cuvet {
namespace {

CompileCommand parse(StringRef line) { return llvm::cantFail(parseCommandLine(splitCommandLine(line), "/work")).at(0); }

using Archs = std::vector<Arch>;

TEST(CommandLine, ReadsEveryWayToNameArchitectures) {
  EXPECT_EQ(parse("nvcc -arch=sm_80 a.cu").realArchs, Archs{{80}});
  EXPECT_EQ(parse("nvcc --gpu-architecture compute_75 -code sm_75,sm_86 a.cu").realArchs, (Archs{{75}, {86}}));
  const CompileCommand cmake = parse(
      R"(nvcc "--generate-code=arch=compute_90a,code=[compute_90a,sm_90a]" -gencode arch=compute_70,code=\"sm_70,compute_70\" a.cu)");
  EXPECT_EQ(cmake.virtualArchs, (Archs{{90, 'a'}, {70}}));
  EXPECT_EQ(parse("nvcc -arch all-major a.cu").archKeyword, "all-major");
  EXPECT_EQ(parse("clang++ -x cuda --cuda-gpu-arch=sm_86 a.cpp").virtualArchs, Archs{{86}});
}

TEST(CommandLine, SplitsListsAndPassesHostFlagsOn) {
  const CompileCommand command =
      parse(R"sh(nvcc -Ia,b -I=c -DX=1,Y "-DZ=f(1\\,2)" -Xcompiler "-fPIC -DH,-Wall" -isystem=/s -c a.cu -o a.o)sh");
  EXPECT_EQ(command.includeFolders, (Strings{"/work/a", "/work/b", "/work/c"}));
  EXPECT_EQ(command.defines,
            (std::vector<CompileCommand::Define>{{"X", "1"}, {"Y", "1"}, {"Z", "f(1,2)"}, {"H", "1"}}));
  EXPECT_EQ(command.hostFlags, (Strings{"-fPIC", "-Wall"}));
  EXPECT_EQ(command.systemFolders, Strings{"/s"});
  EXPECT_TRUE(command.unknownFlags.empty());
}

TEST(CommandLine, SeesThroughLaunchers) {
  for (const char* line :
       {"ccache /absent/nvcc -c a.cu", "CCACHE_DIR=/x sccache nvcc -c a.cu", "cmake -E env A=1 nvcc -c a.cu"}) {
    EXPECT_TRUE(StringRef(parse(line).compiler).ends_with("nvcc")) << line;
  }
  EXPECT_EQ(parse("nvcc -x cu -c a.cpp").language, Language::Cuda);
  EXPECT_FALSE(parse("g++ -c a.cpp").usesNvcc);
}

TEST(CommandLine, ReadsWindowsCommands) {
  const CompileCommand nvcc = parse(
      R"("C:\Program Files\CUDA\v12.2\bin\nvcc.exe" -I..\include -Xcompiler="/EHsc /Zc:preprocessor" /bigobj -c src\a.cu)");
  EXPECT_TRUE(nvcc.writtenOnWindows && nvcc.hasHostFlag("Zc:preprocessor"));
  EXPECT_EQ(nvcc.file, "/work/src/a.cu");
  EXPECT_EQ(nvcc.includeFolders, Strings{"/include"});
  EXPECT_EQ(nvcc.unknownFlags, Strings{"/bigobj"});
  const CompileCommand cl = parse(R"(cl.exe /nologo /DA=2 /I inc /std:c++20 /Foout\a.obj /c a.cpp)");
  EXPECT_EQ(std::tuple(cl.standard, cl.includeFolders, cl.definesMacro("A")),
            std::tuple(20, Strings{"/work/inc"}, true));
}

TEST(CommandLine, NamesTheCauseOfBadFlags) {
  EXPECT_EQ(toString(parseCommandLine({"nvcc", "a.cu", "-arch=80"}, "/").takeError()),
            "'80' is not an architecture such as sm_80 or compute_80");
  EXPECT_EQ(toString(parseCommandLine({"nvcc", "a.cu", "-I"}, "/").takeError()), "-I needs a value");
}

TEST(CommandLine, EverySpellingOfAnOptionMeansTheSame) {
  std::mt19937 random(3);
  std::vector<const NvccOption*> options;
  for (const NvccOption& option : nvccOptions()) {
    if (option.role == NvccOption::Role::Other) options.push_back(&option);
  }
  for (int round = 0; round < 300; ++round) {
    Strings words = {"nvcc", "a.cu"};
    std::vector<CompileCommand::Option> expected;
    for (int count = 0; count < 6; ++count) {
      const NvccOption& option = *options[random() % options.size()];
      const std::string value = option.takes == NvccOption::Takes::None ? "" : "v w" + std::to_string(count);
      expected.push_back({option.name.str(), value});
      words.push_back(random() % 2 == 0 ? "--" + option.name.str() : "-" + option.shortName.str());
      if (!value.empty()) (random() % 2 == 0 ? words.emplace_back() : words.back() += "=") += value;
    }
    EXPECT_EQ(parse(shellQuoted(words)).options, expected) << shellQuoted(words);
  }
}

TEST(NvccOptions, TableHasEveryOptionOfEveryRelease) {
  for (const Row& row : cudaFacts().rows("compiler", "option")) {
    for (const StringRef name : splitOn(row.fields[1], ' ')) {
      EXPECT_TRUE(llvm::any_of(nvccOptions(), [&](const NvccOption& option) { return option.name == name; }))
          << name.str();
    }
  }
}

}  // namespace
}  // namespace cuvet
