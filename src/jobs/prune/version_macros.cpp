#include "jobs/prune/version_macros.h"

#include "facts/embedded_toml.h"
#include "facts/family.h"

namespace cuvet::prune {
namespace {

/// A row of `versions` or `library_versions` in knowledge/macros.toml.
struct VersionMacro {
  std::string name;
  int64_t major = 0;
  int64_t minor = 0;
  int64_t patches = 1;
};

/// A row of `part_versions`.
struct PartMacro {
  VersionMacro macro;
  std::string library;
  Version since;
  int64_t earlierMajor = 0;

  int64_t valueAt(Version version) const {
    return (version.major * (version < since ? earlierMajor : macro.major)) + (version.minor * macro.minor);
  }
};

std::vector<VersionMacro> readMacros(StringRef key) {
  const toml::table knowledge = embeddedToml("knowledge/macros.toml");
  std::vector<VersionMacro> macros;
  for (const toml::table* row : tablesOf(knowledge, key)) {
    macros.push_back({textOf(*row, "name"), (*row)["major"].value_or(0), (*row)["minor"].value_or(0),
                      (*row)["patches"].value_or(1)});
  }
  return macros;
}

const std::vector<VersionMacro>& compilerMacros() {
  static const std::vector<VersionMacro> kMacros = readMacros("versions");
  return kMacros;
}

const std::vector<VersionMacro>& libraryMacros() {
  static const std::vector<VersionMacro> kMacros = readMacros("library_versions");
  return kMacros;
}

const std::vector<PartMacro>& partMacros() {
  static const std::vector<PartMacro> kMacros = [] {
    const toml::table knowledge = embeddedToml("knowledge/macros.toml");
    std::vector<PartMacro> macros;
    for (const auto [macro, row] : llvm::zip(readMacros("part_versions"), tablesOf(knowledge, "part_versions")))
      macros.push_back({macro, textOf(*row, "library"), Version::parse(textOf(*row, "since")).value_or(Version()),
                        (*row)["earlier_major"].value_or(0)});
    return macros;
  }();
  return kMacros;
}

const PartMacro* findPartMacro(StringRef name) {
  const auto found = llvm::find_if(partMacros(), [&](const PartMacro& part) { return part.macro.name == name; });
  return found == partMacros().end() ? nullptr : &*found;
}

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
    for (const VersionMacro& macro : compilerMacros()) names.emplace_back(macro.name);
    for (const VersionMacro& macro : libraryMacros()) names.emplace_back(macro.name);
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
  for (const auto& [macro, major, minor, patches] : compilerMacros()) {
    if (macro == name)
      return rangedMacro(name, (span.firstMajor * major) + (span.firstMinor * minor),
                         (span.lastMajor * major) + (span.lastMinor * minor) + patches - 1);
  }
  for (const VersionMacro& macro : libraryMacros()) {
    if (macro.name == name) return libraryMacro(name, macro.patches, span);
  }
  return nullptr;
}

StringRef libraryOfMacro(StringRef name) {
  const PartMacro* part = findPartMacro(name);
  return part == nullptr ? StringRef() : part->library;
}

std::vector<StringRef> versionMacrosOf(StringRef library) {
  std::vector<StringRef> names;
  for (const PartMacro& part : partMacros()) {
    if (part.library == library) names.emplace_back(part.macro.name);
  }
  return names;
}

const Macro* partMacroFor(StringRef name, const VersionSpan& span) {
  const PartMacro& part = *findPartMacro(name);
  return rangedMacro(name, part.valueAt(span.first()), part.valueAt(span.last()) + part.macro.patches - 1);
}

bool definesVersionOf(StringRef header, StringRef library) {
  static const toml::table kKnowledge = embeddedToml("knowledge/macros.toml");
  return llvm::is_contained(textsOf(*kKnowledge["version_headers"].as_table(), library), header);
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
