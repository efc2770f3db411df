#include "jobs/doctor/comparison.h"

#include <re2/re2.h>

#include "jobs/doctor/anonymity.h"
#include "jobs/doctor/diagnosis.h"
#include "support/files.h"

namespace cuvet {
namespace {

Expected<Survey> readReport(const std::string& path) {
  auto text = readText(path);
  if (!text) return text.takeError();
  Survey survey;
  if (const auto document = llvm::expectedToOptional(llvm::json::parse(*text))) {
    llvm::json::Path::Root root;
    llvm::json::ObjectMapper fields(*document, root);
    if (fields) fields.map("survey", survey);
  }
  static const RE2 kEntry(R"(^([\w.-]+):[A-Z]+=(.*?)\r?$)", RE2::Latin1);
  for (const StringRef line : splitOn(*text, '\n')) {
    std::string key;
    std::string value;
    if (RE2::FullMatch(line.str(), kEntry, &key, &value) && !key.ends_with("-ADVANCED")) survey[key] = value;
  }
  if (survey.empty())
    return failure("{0} is neither the output of `cuvet doctor --format json` nor a CMakeCache.txt", path);
  return survey;
}

/// Lower is likelier to matter; nothing for what does not.
std::optional<size_t> rankOf(const std::string& key) {
  static constexpr std::array kPatterns = {
      "(?i)^(nvcc.version|CUDA_VERSION|CUDAToolkit_VERSION)$",
      "(?i)(cuda|nvcc|build)\\w*[._]flags",
      "(?i)^host.compiler|HOST_COMPILER|FIRST_CLASS|(CUDA|CXX)_COMPILER$|TOOLKIT_ROOT_DIR$",
      "(?i)arch|gpu.cap|_STANDARD$",
      "CXX_FLAGS|^CMAKE_(GENERATOR|GENERATOR_TOOLSET|BUILD_TYPE)$",
      "^[a-z]",
      "^(WITH|USE|ENABLE)_|CMAKE_CACHE_M\\w+_VERSION"};
  for (const auto [rank, pattern] : llvm::enumerate(kPatterns)) {
    if (RE2::PartialMatch(key, RE2(pattern, RE2::Latin1))) return rank;
  }
  return std::nullopt;
}

std::string wordsOnlyIn(std::string ours, std::string theirs) {
  for (std::string* list : {&ours, &theirs}) std::ranges::replace(*list, ';', ' ');
  std::vector<StringRef> words = splitOn(ours, ' ');
  llvm::erase_if(words, [&](StringRef word) { return llvm::is_contained(llvm::split(theirs, ' '), word); });
  return llvm::join(words, " ");
}

}  // namespace

Expected<std::vector<Difference>> compareReports(const std::string& first, const std::string& second) {
  auto a = readReport(first);
  auto b = a ? readReport(second) : a.takeError();
  if (!b) return b.takeError();
  for (const std::string& key : llvm::make_first_range(*b)) a->try_emplace(key);
  std::vector<Difference> differences;
  for (const auto& [key, value] : *a) {
    Difference difference{key, value, (*b)[key]};
    if (StringRef(key).contains_insensitive("flags"))
      difference = {key, wordsOnlyIn(value, (*b)[key]), wordsOnlyIn((*b)[key], value)};
    if (difference.first != difference.second && rankOf(key))
      differences.push_back({key, anonymised(difference.first), anonymised(difference.second)});
  }
  llvm::stable_sort(differences,
                    [](const Difference& x, const Difference& y) { return rankOf(x.key) < rankOf(y.key); });
  return differences;
}

}  // namespace cuvet
