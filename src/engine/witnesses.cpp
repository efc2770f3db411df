#include "engine/witnesses.h"

#include "engine/environments.h"
#include "facts/libraries.h"
#include "facts/targets.h"
#include "project/libraries.h"

namespace cuvet {
namespace {

Target targetWith(Version release, const std::vector<LibraryPart>& libraries) {
  Target target = llvm::cantFail(expandTargets({fmt("nvcc@{0}+gcc", release.str())})).front();
  target.libraries = libraries;
  for (const LibraryPart& part : libraries) target.name += fmt("+{0}@{1}", part.name, part.version.str());
  return target;
}

Version releaseFor(const LibraryPart& part, Version otherwise) {
  const Library* library = findLibrary(part.name);
  const Library::Release* release = library == nullptr ? nullptr : library->find(part.version);
  if (release == nullptr || release->cuda.empty()) return otherwise;
  return std::max(release->cuda.back(), cudaFacts().releases().front());
}

}  // namespace

std::vector<Target> witnessesOfToolkit(const Unit& unit) {
  const std::vector<Version>& releases = cudaFacts().releases();
  std::vector<Target> targets;
  for (const Version release : {kReferenceRelease, releases.front(), releases.back()})
    targets.push_back(targetWith(release, partsOf(unit.command.libraries)));
  return targets;
}

std::vector<Target> witnessesOfLibraries(const Unit& unit, const Project& project) {
  const Version release = project.targets[unit.targets.first()].cuda.value_or(kReferenceRelease);
  std::vector<Target> targets;
  for (const auto [index, library] : llvm::enumerate(unit.command.libraries)) {
    const std::vector<Version> versions = libraryVersions(library.part.name, project.settings.libraries);
    for (const Version version : std::set{versions.front(), versions[versions.size() / 2], versions.back()}) {
      if (version == library.part.version) continue;
      std::vector<LibraryPart> parts = partsOf(unit.command.libraries);
      parts[index].version = version;
      targets.push_back(targetWith(releaseFor(parts[index], release), parts));
    }
  }
  return targets;
}

}  // namespace cuvet
