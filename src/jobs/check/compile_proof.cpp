#include "jobs/check/compile_proof.h"

#include <llvm/Support/FileSystem.h>

#include "support/files.h"

namespace cuvet {
namespace {

/// The files that some units read, with their edits, at the same paths below a temporary folder.
class ProjectCopy {
 public:
  ProjectCopy(TemporaryFolder folder, const Project& original, SourceFiles& edited)
      : folder_(std::move(folder)), edited_(original) {
    edited_.files = edited;
    project.settings = original.settings;
    project.targets = original.targets;
  }

  Error add(const Unit& unit) {
    auto traced = traceUnit(edited_, unit, {});
    if (!traced) return traced.takeError();
    const Trace& trace = *(*traced)->trace;
    if (Error error = copy(unit.command.namedPath(), trace.mainFile())) return error;
    for (const Inclusion& inclusion : trace.inclusions) {
      if (inclusion.found.kind != FoundHeader::Kind::Project) continue;
      if (Error error = copy(inclusion.found.path, *inclusion.file)) return error;
    }
    CompileCommand& command = project.units.emplace_back(unit).command;
    command.setFile(placeOf(command.namedPath()));
    for (std::string& header : command.forcedIncludes) {
      if (copied_.contains(header)) header = placeOf(header);
    }
    // The real folders come after, for the headers that only a compiler finds.
    Strings folders;
    for (const std::string& folder : (*traced)->search.projectFolders) {
      folders.push_back(placeOf(folder));
      if (Error error = createFolder(folders.back())) return error;
    }
    llvm::append_range(folders, command.includeFolders);
    command.includeFolders = std::move(folders);
    return Error::success();
  }

  Project project;

 private:
  std::string placeOf(StringRef path) const { return folder_ / StringRef(absolutePath(path)).ltrim('/'); }

  /// A file that has several paths stays one file, as `#pragma once` needs.
  Error copy(const std::string& path, const SourceFile& file) {
    if (copied_.insert(file.path).second) {
      if (Error error = writeAtomically(placeOf(file.path), file.text)) return error;
    }
    if (!copied_.insert(absolutePath(path)).second) return Error::success();
    if (Error error = createFolder(parentPath(placeOf(path)))) return error;
    return llvm::errorCodeToError(llvm::sys::fs::create_link(placeOf(file.path), placeOf(path)));
  }

  TemporaryFolder folder_;
  Project edited_;
  std::set<std::string> copied_;
};

Expected<std::vector<Cell>> compile(Project& project, ArrayRef<CellRequest> requests, const CompileOptions& options) {
  auto pool = CompilerPool::create(project, options);
  if (!pool) return pool.takeError();
  return (*pool)->compile(requests);
}

}  // namespace

Error objectToFailedCompiles(const EditedText& text, Project& project, ArrayRef<UnitResult> units,
                             const CompileOptions& options, std::vector<Objection>& objections, Strings& remarks) {
  auto folder = TemporaryFolder::create();
  if (!folder) return folder.takeError();
  ProjectCopy copy(std::move(*folder), project, text.after());
  for (const UnitResult& result : units) {
    if (Error error = copy.add(*result.unit)) return error;
  }
  std::vector<CellRequest> requests;
  std::vector<const UnitResult*> origins;
  for (const auto [unit, result] : llvm::zip(copy.project.units, units)) {
    for (const size_t target : unit.targets) {
      requests.push_back({&unit, target});
      origins.push_back(&result);
    }
  }
  CompileOptions uncached = options;
  uncached.useCache = false;
  auto after = compile(copy.project, requests, uncached);
  if (!after) return after.takeError();

  std::vector<size_t> failing;
  std::vector<CellRequest> originals;
  for (const auto [index, cell] : llvm::enumerate(*after)) {
    if (cell.result == Cell::Result::Unavailable)
      appendUnique(remarks,
                   fmt("the fixes were not compiled for every target: {0}", StringRef(cell.reason).split('\n').first));
    if (cell.result != Cell::Result::Fail) continue;
    failing.push_back(index);
    originals.push_back({origins[index]->unit, requests[index].target});
  }
  auto before = compile(project, originals, options);
  if (!before) return before.takeError();
  for (const auto [index, cell] : llvm::zip(failing, *before)) {
    if (cell.result != Cell::Result::Pass) continue;
    objections.push_back(
        {fmt("{0} would no longer compile on {1}: {2}", cell.file, cell.target, (*after)[index].causes.front().message),
         text.changesIn(origins[index]->files)});
  }
  return Error::success();
}

}  // namespace cuvet
