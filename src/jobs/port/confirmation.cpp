#include "jobs/port/confirmation.h"

#include "support/files.h"

namespace cuvet {
namespace {

/// Points the commands at the output, or at the header with empty stand-ins for the toolkit's.
Error redirect(const PortRequest& request, const Porting& porting, const TemporaryFolder& standIns, Project& project) {
  const std::string output = realPath(request.output);
  const auto moved = [&](const std::string& path) {
    const std::string& root = porting.sources->root;
    if (!isWithin(path, root) || isWithin(path, output)) return path;
    return joinPath(output, StringRef(path).drop_front(root.size()).ltrim('/'));
  };
  for (Unit& unit : project.units) {
    CompileCommand& command = unit.command;
    if (request.compatHeader) {
      command.forcedIncludes.push_back(joinPath(output, kCompatHeaderName));
      command.includeFolders.push_back(standIns.path());
      continue;
    }
    command.setFile(moved(command.file));
    llvm::transform(command.includeFolders, command.includeFolders.begin(), moved);
    llvm::transform(command.forcedIncludes, command.forcedIncludes.begin(), moved);
  }
  if (!request.compatHeader) return Error::success();
  for (const std::string& header : porting.headers) {
    if (header.starts_with("thrust/")) continue;
    if (Error error = writeAtomically(standIns / header, "")) return error;
  }
  return Error::success();
}

void record(const Cell& cell, Results& results) {
  if (cell.result == Cell::Result::Unavailable)
    results.unanalyzed.push_back({absolutePath(cell.file), "not compiled: " + cell.reason, TargetSet::of(0)});
  if (cell.result != Cell::Result::Fail) return;
  const Cell::Cause& cause = cell.causes.front();
  const LogPlace place = cause.origin.file.empty() ? LogPlace{cell.file} : cause.origin;
  results.findings.push_back({.rule = "compile-error",
                              .evidence = Evidence::Compiled,
                              .location = {absolutePath(place.file), place.line, 1},
                              .message = "the compiler refuses the translation: " + cause.message,
                              .help = "to see it all, run " + shellQuoted(cell.command),
                              .targets = TargetSet::of(0),
                              .confirmedOn = TargetSet::of(0)});
}

/// A file that no compiler was given, itself or through an #include, was not shown to build.
void noteUncompiled(const PortRequest& request, ArrayRef<Cell> cells, Porting& porting) {
  const PortSources& sources = *porting.sources;
  std::set<std::string> compiled;
  for (const Cell& cell : cells) compiled.insert(absolutePath(cell.file));
  const std::string folder = request.compatHeader ? sources.root : realPath(request.output);
  llvm::BitVector units(sources.files.size());
  for (const PortFile& file : sources.files) units[file.number] = compiled.contains(joinPath(folder, file.name));
  Strings unread;
  for (const PortFile& file : sources.files) {
    if (!file.readers.anyCommon(units) || (file.isOptional && !units[file.number])) unread.push_back(file.path);
  }
  if (!unread.empty())
    porting.notShown.push_back(fmt("that {0} builds: it is included only under an #if, or by nothing that was compiled",
                                   describeFiles(unread)));
  if (!porting.conditionallyEdited.empty())
    porting.notShown.push_back(fmt("that the edits in {0} build in the arms of an #if which these flags skip",
                                   describeFiles(porting.conditionallyEdited)));
}

}  // namespace

Error confirmPort(const PortRequest& request, const CompileOptions& options, Porting& porting) {
  Selection selection = request.selection;
  selection.targets = {porting.results.targets.front().name};
  auto project = loadProject(selection);
  auto standIns = project ? TemporaryFolder::create() : project.takeError();
  if (!standIns) return standIns.takeError();
  std::erase_if(project->units, [&](const Unit& unit) {
    return !request.compatHeader && isWithin(unit.command.file, realPath(request.output));
  });
  if (Error error = redirect(request, porting, *standIns, *project)) return error;
  auto pool = CompilerPool::create(*project, options);
  if (!pool) return pool.takeError();
  const std::vector<Cell> cells = (*pool)->compile((*pool)->allCells());
  for (const Cell& cell : cells) record(cell, porting.results);
  mergeFindings(porting.results.findings);
  noteUncompiled(request, cells, porting);
  const auto passed = llvm::count_if(cells, [](const Cell& cell) { return cell.result == Cell::Result::Pass; });
  porting.results.remarks.push_back(fmt("{0} of {1} compiled for {2}; nothing was run", passed,
                                        plural(cells.size(), "file"), porting.results.targets.front().gfx));
  return Error::success();
}

}  // namespace cuvet
