#include "jobs/compdb/clang_database.h"

#include "compile/real_command.h"
#include "parse/dialect.h"
#include "project/libraries.h"
#include "project/traced_unit.h"
#include "support/files.h"
#include "support/json.h"
#include "support/progress.h"

namespace cuvet {
namespace {

/// The `output` of each entry, by which cuvet knows its own database. Clang's reader refuses keys that it does not
/// know.
constexpr const char* kMark = "written-by-cuvet-compdb.o";

}  // namespace

bool isClangDatabaseOfOurs(const std::string& path) {
  const auto document = llvm::expectedToOptional(readJson(path));
  const llvm::json::Array* entries = document ? document->getAsArray() : nullptr;
  return entries != nullptr && !entries->empty() && llvm::all_of(*entries, [](const llvm::json::Value& entry) {
           return entry.getAsObject() != nullptr && entry.getAsObject()->getString("output") == kMark;
         });
}

Expected<llvm::json::Array> clangDatabase(Project& project, bool offline) {
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  const MachineHeaders machine{{}, *system};
  const Target& target = project.targets.front();
  Toolsets toolsets(project.settings.toolchains, offline);
  fetchLibraries(llvm::to_vector(llvm::make_pointer_range(project.units)), offline);
  llvm::json::Array entries;
  for (Unit& unit : project.units) {
    // These tools make one pass over a file, and take the first architecture for it.
    unit.command.virtualArchs.resize(std::min<size_t>(unit.command.virtualArchs.size(), 1));
    unit.command.archKeyword.clear();
    auto traced = traceUnit(project, unit, machine);
    if (!traced) {
      notify("left out: " + toString(traced.takeError()));
      continue;
    }
    auto toolset = toolsets.findHeaders(target, outsideHeaders(*(*traced)->trace));
    if (!toolset) return toolset.takeError();
    toolset->hostCompiler = "clang++";
    Strings words = realCommands(*(*traced)->trace, (*traced)->search, target, *toolset, Depth::Syntax).front();
    std::ranges::replace(words, std::string("-fsyntax-only"), std::string("-c"));
    if (unit.command.language == Language::Cuda) words.insert(words.end() - 1, "--cuda-host-only");
    entries.push_back(llvm::json::Object{{"directory", jsonText(unit.command.directory)},
                                         {"file", jsonText(unit.command.namedPath())},
                                         {"output", kMark},
                                         {"arguments", llvm::json::Array(llvm::map_range(words, jsonText))}});
  }
  return entries;
}

}  // namespace cuvet
