#pragma once

#include "jobs/port/sources.h"
#include "model/results.h"

namespace cuvet {

struct PortRequest {
  Selection selection;
  std::string output;
  bool compatHeader = false;
  /// Overwrite what a person has written or edited in the output.
  bool force = false;
};

struct Porting {
  /// What needs a person, at its line in the input.
  Results results;
  std::unique_ptr<PortSources> sources = std::make_unique<PortSources>();
  size_t translated = 0;
  size_t written = 0;
  /// The toolkit's headers that the sources include.
  Strings headers;
  /// The files with an edit under an #if, which a compiler may have skipped.
  Strings conditionallyEdited;
  /// What was not shown to build or to mean the same, though no finding is about it. Each completes "Not shown: ".
  Strings notShown;

  bool needsNobody() const { return results.findings.empty() && results.unanalyzed.empty() && notShown.empty(); }
};

constexpr const char* kCompatHeaderName = "cuda_to_hip.h";

/// Writes the translation. It does not compile it.
Expected<Porting> portToHip(const PortRequest& request);

/// "a.cu", or "a.cu and 2 other files".
std::string describeFiles(const Strings& paths);

/// One of ROCm's libraries, as knowledge/hip-builds.toml describes it.
struct HipLibrary {
  std::string headers;
  std::string package;
  std::string target;
  Strings cudaNames;

  bool isAmong(const std::set<std::string>& hipHeaders) const;
};

ArrayRef<HipLibrary> hipLibraries();

/// A CMakeLists.txt that builds the translated sources.
std::string hipBuildScript(const PortSources& sources, const std::set<std::string>& hipHeaders, const Target& target);
/// What to change in the project's build scripts other than CMake's, a line each.
Strings adviseOnBuildScripts(const PortSources& sources);
/// A header that gives CUDA's names their HIP meanings.
std::string compatibilityHeader(const std::map<std::string, std::string>& names,
                                const std::map<std::string, std::string>& headers, const Strings& support,
                                const Target& target);
/// Whether `text` is such a header, with no line that a person added or changed.
bool isCompatibilityHeader(StringRef text);

}  // namespace cuvet
