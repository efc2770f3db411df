#include "jobs/prune/version_macros.h"

#include "facts/family.h"

namespace cuvet::prune {
namespace {

/// A macro's value is major * `major` + minor * `minor` + a patch number below `patches`.
struct Encoding {
  StringRef name;
  int64_t major;
  int64_t minor;
  int64_t patches = 1;
};

constexpr auto kEncodings = std::to_array<Encoding>({
    {"CUDA_VERSION", 1000, 10},
    {"CUDART_VERSION", 1000, 10},
    {"__CUDACC_VER_MAJOR__", 1, 0},
    {"__CUDACC_VER_MINOR__", 0, 1},
    {"__GNUC__", 1, 0},
    {"__GNUC_MINOR__", 0, 1},
    {"__clang_major__", 1, 0},
    {"__clang_minor__", 0, 1},
    {"_MSC_VER", 100, 1},
    {"_MSC_FULL_VER", 10'000'000, 100'000, 100'000},
    {"HIP_VERSION", 10'000'000, 100'000, 100'000},
    {"HIP_VERSION_MAJOR", 1, 0},
    {"HIP_VERSION_MINOR", 0, 1},
});

/// These follow the CUDA release, as the facts record. A release's updates may differ in the patch number.
constexpr auto kLibraryPatches = std::to_array<std::pair<StringRef, int64_t>>({{"THRUST_VERSION", 100},
                                                                               {"CUB_VERSION", 100},
                                                                               {"CCCL_VERSION", 1000},
                                                                               {"THRUST_MAJOR_VERSION", 1},
                                                                               {"CUB_MAJOR_VERSION", 1},
                                                                               {"CCCL_MAJOR_VERSION", 1}});

/// The releases with facts that lie in `span`, and the nearest on either side of its ends.
ReleaseSet releasesAround(const VersionSpan& span) {
  const Family& facts = cudaFacts();
  ReleaseSet releases = facts.around(span.first());
  for (const Version release : facts.releases()) {
    if (span.first() <= release && release <= span.last()) releases |= facts.exactly(release);
  }
  return releases | (span.lastMinor == VersionSpan::kLastMinor ? ReleaseSet() : facts.around(span.last()));
}

const Macro* libraryMacro(StringRef name, int64_t patches, const VersionSpan& span) {
  int64_t low = INT32_MAX;
  int64_t high = 0;
  ReleaseSet unknown = releasesAround(span);
  for (const Declaration& declaration : cudaFacts().declarations(name)) {
    int64_t value = 0;
    if (!declaration.releases.intersects(releasesAround(span)) || declaration.detail.getAsInteger(10, value)) continue;
    unknown -= declaration.releases;
    low = std::min(low, value - (value % patches));
    high = std::max(high, value - (value % patches) + patches - 1);
  }
  const std::vector<Version>& known = cudaFacts().releases();
  return rangedMacro(name, !unknown.empty() || span.first() < known.front() ? 0 : low,
                     !unknown.empty() || span.last() > known.back() ? INT32_MAX : high);
}

}  // namespace

ArrayRef<StringRef> versionMacros() {
  static const std::vector<StringRef> kNames = [] {
    std::vector<StringRef> names = {"__CUDA_ARCH__"};
    for (const Encoding& encoding : kEncodings) names.push_back(encoding.name);
    llvm::append_range(names, llvm::make_first_range(kLibraryPatches));
    return names;
  }();
  return kNames;
}

bool isReservedName(StringRef name) {
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || llvm::isUpper(name[1]));
}

bool isLibraryMacro(StringRef name) {
  const auto isMacro = [](const Declaration& declaration) { return declaration.kind == "macro"; };
  return llvm::any_of(cudaFacts().declarations(name), isMacro) ||
         llvm::any_of(libstdcxxFacts().declarations(name), isMacro);
}

const Macro* rangedMacro(StringRef name, int64_t low, int64_t high) {
  return Macro::fromText(name.str() + " " + std::to_string(low) + (low == high ? "" : ".." + std::to_string(high)));
}

const Macro* versionMacroFor(StringRef name, const VersionSpan& span) {
  for (const auto& [macro, major, minor, patches] : kEncodings) {
    if (macro == name)
      return rangedMacro(name, (span.firstMajor * major) + (span.firstMinor * minor),
                         (span.lastMajor * major) + (span.lastMinor * minor) + patches - 1);
  }
  for (const auto& [macro, patches] : kLibraryPatches) {
    if (macro == name) return libraryMacro(name, patches, span);
  }
  return nullptr;
}

std::optional<UnitMistake> findHarmfulMistake(ArrayRef<Token> condition, const Support& support) {
  for (auto mistake = findUnitMistake(condition); mistake; mistake = findUnitMistake(condition)) {
    const auto isLater = [&](const VersionSpan& span) {
      return mistake->number / 1000 < static_cast<uint64_t>(span.firstMajor);
    };
    if (!isOneOf(mistake->macro->text, {"CUDA_VERSION", "CUDART_VERSION"}) || mistake->number < 2000 ||
        !llvm::all_of(support.cuda, isLater))
      return mistake;
    condition = condition.drop_front(mistake->macro + 1 - condition.data());
  }
  return std::nullopt;
}

bool headerDefines(StringRef header, StringRef name, const VersionSpan& span) {
  if (name.starts_with("HIP_"))
    return isOneOf(header, {"hip/hip_runtime.h", "hip/hip_runtime_api.h", "hip/hip_version.h"});
  if (!cudaFacts().hasHeader(header)) return false;
  ReleaseSet defining;
  for (const Declaration& declaration : cudaFacts().declarations(name)) {
    // Before the facts begin, only a library's own headers can be relied on to bring in its version.
    for (const StringRef file : declaration.files) {
      const bool isOwn = header == file || (header.contains('/') && header.split('/').first == file.split('/').first) ||
                         (header == "cuda_runtime.h" && name == "CUDART_VERSION");
      if (isOwn || span.first() >= cudaFacts().releases().front())
        defining |= cudaFacts().reach(header, false).lookup(file) & declaration.releases;
    }
  }
  return releasesAround(span).isSubsetOf(defining);
}

}  // namespace cuvet::prune
