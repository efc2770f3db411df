#include "jobs/check/readers.h"

#include "project/include_inference.h"
#include "project/libraries.h"
#include "support/files.h"

namespace cuvet {
namespace {

std::string lastPartOf(StringRef path) {
  return llvm::sys::path::filename(path, llvm::sys::path::Style::windows).lower();
}

/// The macros of the conditions around the project's own includes of the toolkit.
std::set<StringRef> macrosAroundToolkit(const Trace& trace) {
  std::set<StringRef> macros;
  const auto addAround = [&](const SourceFile& file, unsigned line) {
    const unsigned offset = file.lineStart(line);
    for (const auto [index, directive] : llvm::enumerate(file.directives)) {
      if (!directive.hasCondition() || offset < directive.end || file.directives[file.endifOf(index)].begin < offset)
        continue;
      for (const Token& token : directive.tokens) macros.insert(token.text);
    }
  };
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.found.kind != FoundHeader::Kind::Toolkit || inclusion.directive == nullptr) continue;
    addAround(*inclusion.from, inclusion.from->locate(*inclusion.directive).line);
    for (const Note& step : trace.includeChain(inclusion.from, inclusion.passes)) {
      for (const FileTrace& file : trace.projectFiles()) {
        if (file.source->path == step.location.file) addAround(*file.source, step.location.line);
      }
    }
  }
  return macros;
}

/// The same host file as a build without CUDA compiles it, if a flag is what brings CUDA in.
std::optional<Unit> withoutCuda(const Unit& unit, const Trace& trace) {
  if (unit.command.language == Language::Cuda) return std::nullopt;
  const std::set<StringRef> switches = macrosAroundToolkit(trace);
  Unit plain = unit;
  const size_t removed = std::erase_if(
      plain.command.defines, [&](const CompileCommand::Define& define) { return switches.contains(define.name); });
  return removed > 0 ? std::optional(std::move(plain)) : std::nullopt;
}

}  // namespace

Readers::Readers(Project& project, Selection selection, const MachineHeaders& machine)
    : project_(project), selection_(std::move(selection)), machine_(machine) {
  llvm::cantFail(
      forEachByLibraries(llvm::to_vector(llvm::make_pointer_range(project.units)), project.files, [&](size_t index) {
        knownSources_.insert(realPath(project.units[index].command.file));
        add(project.units[index]);
        return Error::success();
      }));
  indexIncludes();
}

/// By text alone, since to lex and trace every file of a large project would cost more than the check.
void Readers::indexIncludes() {
  for (const std::string& path : listProjectFiles(project_.settings.root, {})) {
    if (!languageOf(path) && !isHeaderFile(path) && !isOneOf(llvm::sys::path::extension(path), {".inc", ".def"}))
      continue;
    const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
    skimDirectives(text, [&](const PossibleDirective& directive) {
      if (!directive.isInclude() || !directive.startsLine) return;
      // One that a macro names may be any file, and goes under the empty name.
      const HeaderName header = headerAt(directive.operand).value_or(HeaderName());
      includers_[lastPartOf(header.name)].push_back(path);
    });
  }
}

std::set<std::string> Readers::sourcesThatMayRead(const Strings& files) {
  Strings pending = files;
  llvm::append_range(pending, includers_.lookup(""));
  std::set<std::string> seen;
  while (!pending.empty()) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    if (seen.insert(path).second) llvm::append_range(pending, includers_.lookup(lastPartOf(path)));
  }
  std::erase_if(seen,
                [&](const std::string& path) { return !languageOf(path) || knownSources_.contains(realPath(path)); });
  return seen;
}

Error Readers::addSources(const std::set<std::string>& sources) {
  if (sources.empty()) return Error::success();
  Selection others{{sources.begin(), sources.end()}, project_.database, {}, selection_.flags};
  for (const Target& target : project_.targets) others.targets.push_back(target.name);
  auto loaded = loadProject(others);
  if (!loaded) return loaded.takeError();
  IncludeInference inference(listProjectFiles(project_.settings.root, {}), project_.files);
  for (Unit& unit : loaded->units) {
    // Flags that were given for the selected files need not find this one's headers.
    for (const std::string& folder : inference.foldersFor(unit.command.namedPath()))
      appendUnique(unit.command.includeFolders, folder);
    add(added_.emplace_back(std::move(unit)));
  }
  for (const std::string& source : sources) knownSources_.insert(realPath(source));
  return Error::success();
}

void Readers::add(const Unit& unit) {
  Reader& reader = readers_.emplace_back(&unit, std::set{realPath(unit.command.file)});
  const auto traced = llvm::expectedToOptional(traceUnit(project_, unit, machine_));
  if (!traced) return;
  const Trace& trace = *(*traced)->trace;
  for (const SourceFile* file : llvm::make_first_range(trace.files)) {
    if (unit.command.libraryHolding(file->path) == nullptr) reader.files.insert(file->path);
  }
  if (auto plain = withoutCuda(unit, trace)) add(added_.emplace_back(std::move(*plain)));
}

Expected<std::vector<const Unit*>> Readers::of(const Strings& files) {
  if (Error error = addSources(sourcesThatMayRead(files))) return error;
  std::vector<const Unit*> units;
  for (const Reader& reader : readers_) {
    if (llvm::any_of(files, [&](const std::string& file) { return reader.files.contains(file); }))
      units.push_back(reader.unit);
  }
  return units;
}

}  // namespace cuvet
