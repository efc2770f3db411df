#include <random>

#include <gtest/gtest.h>
#include <re2/re2.h>

#include "facts/hip.h"
#include "facts/knowledge.h"
#include "facts/limits.h"
#include "facts/targets.h"
#include "facts/windows.h"

namespace cuvet {
namespace {

TEST(Facts, LimitsMatchEachReleasesHostConfig) {
  const std::vector<std::tuple<Version, const char*, const char*, const char*, int>> table = {
      {{11, 8}, "11", "19.39", "14", 35}, {{12, 2}, "12", "19.39", "16", 50}, {{12, 4}, "13", "19.49", "17", 50},
      {{12, 9}, "14", "19.49", "19", 50}, {{13, 0}, "15", "19.49", "20", 75}, {{13, 2}, "15", "19.59", "21", 75}};
  for (const auto& [release, gcc, msvc, clang, oldestArch] : table) {
    const ReleaseLimits& limits = limitsOf(release);
    EXPECT_EQ((Strings{limits.gcc.last.value().str(), limits.msvc.last.value().str(), limits.clang.last.value().str()}),
              (Strings{gcc, msvc, clang}));
    EXPECT_EQ(limits.archs.front().number, oldestArch);
  }
  EXPECT_FALSE(limitsOf({11, 0}).accepts({86}));
  EXPECT_EQ(limitsOf({12, 7}).evidence, Evidence::Reported);
}

std::string describeWindowsName(StringRef name) {
  const auto found = windowsName(name);
  if (!found) return "none";
  return fmt("{0}{1}{2}{3}", found->needsSdkHeader ? "sdk" : "runtime", found->isType ? " type" : "",
             found->isMacro ? " macro" : "", found->isMemberOnly ? " member" : "");
}

TEST(Facts, WindowsNamesAreToldFromMisspellings) {
  const std::map<StringRef, StringRef> table = {{"QueryPerformanceCounter", "sdk"},
                                                {"DWORD", "sdk type"},
                                                {"VOID", "sdk type macro"},
                                                {"CreateFile", "sdk macro"},
                                                {"QuadPart", "sdk member"},
                                                {"_aligned_malloc", "runtime"},
                                                {"_udiv128", "runtime"},
                                                {"__int64", "runtime type macro"},
                                                {"_aligned_maloc", "none"},
                                                {"gettimeofday", "none"}};
  for (const auto& [name, description] : table) EXPECT_EQ(describeWindowsName(name), description) << name.str();
}

TEST(Facts, WindowsAnnotationsLeaveOutFlagsAndAssertions) {
  EXPECT_EQ(windowsAnnotation("WINAPI"), "WINAPI");
  EXPECT_EQ(windowsAnnotation("_Out_writes_"), "_Out_writes_(...)");
  EXPECT_TRUE(llvm::is_contained(windowsAnnotations(), "_In_"));
  for (const char* name : {"_WINDOWS_", "_ASSERTE", "CONST", "__in"}) EXPECT_FALSE(windowsAnnotation(name)) << name;
}

TEST(Facts, HipNamesAreToldFromMisspellings) {
  for (const char* name : {"hipMalloc", "hipLaunchKernelGGL", "gcnArchName", "hipcub::DeviceReduce::Sum",
                           "rocprim::plus", "__builtin_amdgcn_ds_bpermute"})
    EXPECT_TRUE(hipDeclares(name)) << name;
  for (const char* name : {"hipMaloc", "hipcub::DeviceReduce::Summ", "cudaMalloc"})
    EXPECT_FALSE(hipDeclares(name)) << name;
  EXPECT_TRUE(hipDeclaresType("hipStream_t"));
  EXPECT_FALSE(hipDeclaresType("hipSuccess"));
  EXPECT_TRUE(hipDeclaresOnlyAsMember("gcnArchName"));
  EXPECT_FALSE(hipDeclaresOnlyAsMember("hipSuccess"));
}

TEST(Facts, AvailabilityIsASet) {
  EXPECT_EQ(describeReleases(cudaFacts().releasesWith("cudaMemAdvise_v2")), "12.2 to 12.9");
}

TEST(Facts, ReleaseSetsSurviveTheirSpelling) {
  std::mt19937 random(4);
  const Family& facts = cudaFacts();
  for (int round = 0; round < 2000; ++round) {
    ReleaseSet set;
    for (size_t position = 0; position < facts.releases().size(); ++position) {
      if (random() % 2 == 0) set |= ReleaseSet::of(position);
    }
    EXPECT_EQ(Family::parse(Family::spell(set, facts.releases()), facts.releases()), set);
  }
}

TEST(Facts, EveryNameCanBeFound) {
  for (const Family* family : {&cudaFacts(), &libstdcxxFacts(), &mingwFacts()}) {
    for (const std::string& name : family->allNames()) ASSERT_FALSE(family->releasesWith(name).empty()) << name;
  }
}

// A header can seem empty to the generator if one that was read before it has taken its include guard.
TEST(Facts, EveryPublicHeaderGivesSomethingInEachOfItsReleases) {
  llvm::StringMap<ReleaseSet> giving;
  for (const Row& row : cudaFacts().rowsStartingWith("includes", "")) giving[row.fields[0]] |= row.releases;
  for (const Row& row : cudaFacts().rowsStartingWith("names", "")) {
    for (const StringRef file : splitOn(row.fields[4], ' ')) giving[file] |= row.releases;
  }
  for (const Row& row : cudaFacts().rowsStartingWith("headers", "")) {
    if (row.fields[1] != "public") continue;
    EXPECT_TRUE(row.releases.isSubsetOf(giving.lookup(row.fields[0]))) << row.fields[0].str();
  }
}

Strings names(const std::string& pattern) {
  Strings list;
  for (const Target& target : llvm::cantFail(expandTargets(pattern))) list.push_back(target.name);
  return list;
}

TEST(Targets, RangesExpandAndSingleTargetsKeepTheirSpelling) {
  EXPECT_EQ(names("nvcc@12.6..12.9+gcc@12"), (Strings{"nvcc@12.6+gcc@12", "nvcc@12.8+gcc@12", "nvcc@12.9+gcc@12"}));
  EXPECT_EQ(names("NVCC@12.2+MSVC@19.38+sm@8.0"), Strings{"NVCC@12.2+MSVC@19.38+sm@8.0"});
  EXPECT_EQ(llvm::cantFail(expandTargets({"nvcc@12.4+gcc"})).front().hostVersion.major, 13);
  EXPECT_GE(llvm::cantFail(expandTargets(defaultTargets())).size(), 20U);
}

TEST(Targets, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {{"nvc@12.4", "did you mean 'nvcc'"},
                                                                     {"nvcc@12.4+msvc@2022", "cl.exe prints"},
                                                                     {"nvcc@13.0..12.0", "backwards"},
                                                                     {"nvcc@8.0", "oldest"},
                                                                     {"nvcc@12.4+gcc+msvc", "more than one host"},
                                                                     {"nvcc@x", "not a version"}};
  for (const auto& [text, cause] : mistakes)
    EXPECT_TRUE(StringRef(toString(expandTargets(text).takeError())).contains(cause)) << text;
}

TEST(Knowledge, EntriesAreComplete) {
  ASSERT_FALSE(knowledgeEntries().empty());
  for (const KnowledgeEntry& entry : knowledgeEntries()) {
    EXPECT_FALSE(entry.summary.empty() || entry.why.empty() || entry.help.empty() || entry.targets.empty())
        << entry.name;
    EXPECT_EQ(entry.before.empty(), entry.after.empty()) << entry.name;
    EXPECT_TRUE(entry.evidence == Evidence::Derived || !entry.sources.empty() || !entry.signatures.empty())
        << entry.name;
    EXPECT_EQ(findKnowledge(entry.name), &entry) << "two entries are named " << entry.name;
    for (const auto& signature : entry.signatures)
      EXPECT_TRUE(RE2(signature.pattern).ok() && RE2(signature.context).ok()) << entry.name;
  }
}

}  // namespace
}  // namespace cuvet
