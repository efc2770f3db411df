#include "compile/linking.h"

#include <re2/re2.h>

#include "build/binaries.h"
#include "facts/family.h"
#include "facts/refusals.h"
#include "support/process.h"
#include "support/progress.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

using Kind = Binary::Kind;
using Result = Cell::Result;

bool holdsToolkit(const std::string& folder) {
  return isFile(folder + "/libcudart_static.a") || isFile(parentPath(folder) + "/libcudart_static.a");
}

/// Whether every complaint is about a function of the toolkit's libraries.
bool lacksOnlyToolkitCode(StringRef log) {
  bool lacksAny = false;
  for (const StringRef line : splitOn(log, '\n')) {
    const auto name = firstMatch(line, R"(undefined reference to `(\w+)')");
    if (name && cudaFacts().declares(*name) && !name->starts_with("cuda")) {
      lacksAny = true;
    } else if (containsAny(line, {"undefined reference to", "Undefined reference", "hidden symbol",
                                  "multiple definition", "cannot find", "fatal", "relocation"})) {
      return false;
    }
  }
  return lacksAny;
}

std::vector<Cell::Cause> causesOfLink(StringRef log) {
  constexpr size_t kCauseLimit = 20;
  std::vector<Cell::Cause> causes;
  for (const StringRef line : splitOn(log, '\n')) {
    const auto message = firstMatch(line,
                                    "((?:[Uu]ndefined reference to|hidden symbol|multiple definition|cannot "
                                    "find|relocation |nvlink (?:error|fatal)).*)");
    if (message && causes.size() < kCauseLimit) appendUnique(causes, Cell::Cause{*message});
  }
  if (causes.empty()) causes.push_back({log.trim().take_back(300).str()});
  return causes;
}

/// The objects of one target, and the links that are made of them.
class TargetLinker {
 public:
  struct Object {
    std::string path;
    const Cell* cell = nullptr;
    /// Whether the build compiles its source in several ways.
    bool hasVariants = false;
  };

  TargetLinker(const Project& project, const Target& target, Toolset toolset, std::string folder,
               llvm::StringMap<Object> objects)
      : project_(project),
        target_(target),
        toolset_(std::move(toolset)),
        folder_(std::move(folder)),
        objects_(std::move(objects)) {}

  /// Its parts must have been linked.
  Cell link(const Binary& binary, unsigned seconds) {
    Cell cell{.target = target_.name, .file = displayPath(binary.path), .reason = obstacleTo(binary)};
    if (!cell.reason.empty()) return cell;
    cell.command = commandFor(binary, cell.standIns);
    auto run = runProcess(cell.command, seconds);
    if (!run || run->status < 0) {
      cell.reason = run ? Cell::kStopped.str() + "killed" : toString(run.takeError());
      return cell;
    }
    if (run->succeeded()) cell.standIns.clear();
    if (run->succeeded() || (!cell.standIns.empty() && lacksOnlyToolkitCode(run->output))) {
      cell.result = Result::Pass;
      linked_.insert(binary.path);
      return cell;
    }
    cell.log = run->output;
    cell.reason = excuseFor(binary, cell.log);
    if (!cell.reason.empty()) return cell;
    cell.result = Result::Fail;
    cell.causes = causesOfLink(cell.log);
    return cell;
  }

 private:
  std::string outputOf(const Binary& binary) const {
    constexpr std::array kSuffixes = {"", ".so", ".a"};
    return fmt("{0}/{1}-{2}{3}", folder_, &binary - project_.binaries.data(), digest(target_.name),
               kSuffixes[static_cast<size_t>(binary.kind)]);
  }

  std::string obstacleTo(const Binary& binary) const {
    if (!binary.unknownObjects.empty())
      return fmt("no command was found for {0}", displayPath(binary.unknownObjects.front()));
    for (const std::string& source : binary.sources) {
      const Cell* cell = objects_.lookup(source).cell;
      if (cell == nullptr) return fmt("{0} is a part of it, and was not selected", displayPath(source));
      if (cell->result != Result::Pass) return fmt("{0} was not compiled", cell->file);
    }
    for (const std::string& part : binary.parts) {
      if (!linked_.contains(part)) return fmt("{0} was not linked", displayPath(part));
    }
    return "";
  }

  /// Why a failed link may be this machine's doing.
  std::string excuseFor(const Binary& binary, StringRef log) const {
    const auto absent = firstMatch(log, R"(cannot find (?:-l)?([^\s:]+))");
    if (absent && !refusalOfLibrary(*absent, target_.version))
      return fmt("the library {0} is not on this machine", *absent);
    if (log.contains("@GLIBC")) return "a library on this machine needs a newer C library than the compiler's";
    for (const std::string& source : binary.sources) {
      if (objects_.lookup(source).hasVariants)
        return fmt("the build compiles {0} in several ways, and the link failed with the first", displayPath(source));
    }
    return "";
  }

  Strings deviceLinkFlags(const Binary& binary) const {
    const std::vector<const Binary*> whole = withArchives(project_.binaries, binary);
    if (llvm::none_of(whole, std::mem_fn(&Binary::linksDeviceCode))) return {"-nodlink"};
    Strings flags;
    for (const Binary* part : whole) {
      for (const std::string& source : part->sources) {
        llvm::copy_if(objects_.lookup(source).cell->command, std::back_inserter(flags), [](StringRef word) {
          return startsWithAny(word,
                               {"-arch=", "-code=", "-gencode=", "--gpu-", "--generate-code=", "--dlink-time-opt"});
        });
        if (!flags.empty()) return flags;
      }
    }
    return flags;
  }

  /// The build's own toolkit must not supply anything, and nvcc adds the runtime itself.
  void addLibraries(const Binary& binary, Strings& words, Strings& standIns) const {
    for (const std::string& folder : binary.libraryFolders) {
      if (!holdsToolkit(folder)) words.push_back("-L" + folder);
    }
    for (const std::string& library : binary.libraries) {
      const bool isPath = library.starts_with("/");
      const std::string name = linkNameOf(library);
      StringRef base = name;
      base.consume_back("_static");
      if (isOneOf(base, {"cudart", "cudadevrt"})) continue;
      if (llvm::is_contained(toolkitLibraryNames(), base) && !refusalOfLibrary(base, target_.version)) {
        appendUnique(standIns, "the facts, for the code of cuBLAS and the toolkit's other libraries");
      } else if (isPath && !holdsToolkit(parentPath(library)) && !isOneOf(name, {"rt", "dl", "pthread", "m", "gomp"})) {
        words.push_back("-Xlinker=" + library);
      } else {
        words.push_back("-l" + name);
      }
    }
  }

  Strings commandFor(const Binary& binary, Strings& standIns) const {
    Strings words = {toolset_.compiler, "-ccbin", toolset_.hostCompiler, "-o", outputOf(binary)};
    for (const std::string& source : binary.sources) {
      const Object object = objects_.lookup(source);
      words.push_back(object.path);
      if (llvm::any_of(object.cell->command, [](StringRef word) { return word.ends_with("-fopenmp"); }))
        appendUnique(words, "-Xcompiler=-fopenmp");
    }
    if (binary.kind == Kind::Archive) {
      words.emplace_back("-lib");
      return words;
    }
    if (binary.kind == Kind::SharedLibrary) llvm::append_values(words, "-shared", "-Xcompiler=-fPIC");
    llvm::append_range(words, deviceLinkFlags(binary));
    for (const std::string& part : binary.parts) words.push_back(outputOf(binaryAt(project_.binaries, part)));
    addLibraries(binary, words, standIns);
    for (const std::string& part : binary.parts) {
      Strings ignored;
      addLibraries(binaryAt(project_.binaries, part), ignored, standIns);
    }
    return words;
  }

  const Project& project_;
  const Target& target_;
  Toolset toolset_;
  std::string folder_;
  llvm::StringMap<Object> objects_;
  llvm::StringSet<> linked_;
};

/// The binaries that hold one of `sources`, and those that they are linked with, in the order of linking.
std::vector<const Binary*> binariesWith(const Project& project, const llvm::StringSet<>& sources) {
  llvm::StringSet<> wanted;
  const auto isWanted = [&](StringRef path) { return wanted.contains(path) || sources.contains(path); };
  for (const Binary& binary : project.binaries) {
    if (llvm::any_of(binary.sources, isWanted) || llvm::any_of(binary.parts, isWanted)) wanted.insert(binary.path);
  }
  std::vector<const Binary*> binaries;
  for (const Binary& binary : llvm::reverse(project.binaries)) {
    if (!wanted.contains(binary.path)) continue;
    wanted.insert_range(binary.parts);
    binaries.insert(binaries.begin(), &binary);
  }
  return binaries;
}

Error addCellsOf(size_t index, std::vector<CellRequest> requests, CompilerPool& pool, const Project& project,
                 std::vector<Cell>& cells) {
  const Target& target = project.targets[index];
  llvm::StringSet<> sources;
  for (const CellRequest& request : requests) sources.insert(request.unit->command.file);
  const std::vector<const Binary*> binaries = binariesWith(project, sources);
  const size_t asked = requests.size();
  // Host files that have nothing to do with CUDA have no cell, and are needed all the same.
  for (const Unit& unit : project.units) {
    const auto holds = [&](const Binary* binary) { return llvm::is_contained(binary->sources, unit.command.file); };
    if (target.isNvcc() && unit.targets.contains(index) && !sources.contains(unit.command.file) &&
        llvm::any_of(binaries, holds))
      requests.push_back({&unit, index});
  }
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  const std::vector<Cell> compiled = pool.compile(requests, scratch->path());
  llvm::append_range(cells, ArrayRef(compiled).take_front(asked));
  llvm::StringMap<TargetLinker::Object> objects;
  for (const auto [position, request] : llvm::enumerate(requests)) {
    const auto [entry, isNew] =
        objects.try_emplace(request.unit->command.file, *scratch / fmt("{0}.o", position), &compiled[position]);
    entry->second.hasVariants = !isNew;
  }
  auto toolset =
      target.isNvcc() && !target.windows ? pool.toolsetOf(target) : failure("only nvcc's targets on Linux are linked");
  if (!toolset) {
    const std::string reason = toString(toolset.takeError());
    for (const Binary* binary : binaries)
      cells.push_back({.target = target.name, .file = displayPath(binary->path), .reason = reason});
    return Error::success();
  }
  TargetLinker linker(project, target, std::move(*toolset), scratch->path(), std::move(objects));
  Progress progress("linking", binaries.size());
  for (const Binary* binary : binaries) {
    cells.push_back(linker.link(*binary, pool.options().limits.seconds));
    progress.advance(cells.back().file);
  }
  return Error::success();
}

}  // namespace

Error assumeBinaryOfNamedFiles(Project& project) {
  if (!project.binaries.empty()) return Error::success();
  if (!project.database.empty())
    return failure("{0} shows no link step; pass the build's folder or its whole log", displayPath(project.database));
  if (!llvm::all_of(project.units, std::mem_fn(&Unit::named)))
    return failure("--link must know what is linked: pass -p BUILD or --configure, or name the files of one program");
  Binary binary{.path = absolutePath("a.out"), .kind = Kind::SharedLibrary, .linksDeviceCode = true};
  for (Unit& unit : project.units) {
    auto file = project.files.get(unit.command.file);
    if (!file) return file.takeError();
    if (file->identifiers.contains("main")) binary.kind = Kind::Program;
    appendUnique(binary.sources, unit.command.file);
    appendUnique(unit.command.hostFlags, "-fPIC");
  }
  binary.libraries = toolkitLibraryNames();
  project.binaries = {std::move(binary)};
  return Error::success();
}

Expected<std::vector<Cell>> compileAndLink(CompilerPool& pool, const Project& project, ArrayRef<CellRequest> requests) {
  std::map<size_t, std::vector<CellRequest>> byTarget;
  for (const CellRequest& request : requests) byTarget[request.target].push_back(request);
  std::vector<Cell> cells;
  for (const auto& [target, own] : byTarget) {
    if (Error error = addCellsOf(target, own, pool, project, cells)) return error;
  }
  return cells;
}

}  // namespace cuvet
