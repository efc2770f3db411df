#pragma once

#include <vector>

#include "compile/cell.h"
#include "compile/real_command.h"
#include "compile/stand_in_errors.h"
#include "project/traced_unit.h"
#include "support/cache.h"
#include "support/workers.h"

namespace cuvet {

struct CompileOptions {
  WorkerLimits limits{0, 900};
  bool useCache = true;
  bool offline = false;
  Depth depth = Depth::Full;
};

struct CellRequest {
  const Unit* unit = nullptr;
  size_t target = 0;
};

/// Compiles a project's files on real toolchains, in parallel and through the cache.
class CompilerPool {
 public:
  static Expected<std::unique_ptr<CompilerPool>> create(Project& project, const CompileOptions& options);

  /// Every file that has to do with CUDA on every target, in a stable order.
  std::vector<CellRequest> allCells();
  /// One cell for each request, in order.
  /// With `objects`, each is compiled anew, and its object is kept in that folder as POSITION.o.
  std::vector<Cell> compile(ArrayRef<CellRequest> requests, const std::string& objects = "");
  Expected<Toolset> toolsetOf(const Target& target) { return toolsets_.find(target, {}); }
  const CompileOptions& options() const { return options_; }
  /// Installs what the requests need, and compiles nothing.
  void prepare(ArrayRef<CellRequest> requests);

  CompilerPool(Project& project, const CompileOptions& options, Strings systemFolders);

 private:
  struct Plan {
    Cell cell;
    std::vector<Strings> commands;
    std::string key;
    Strings projectFiles;
    bool preprocessesWithGcc = false;
    const Target* target = nullptr;
    Toolset toolset;
    PortableCode portableCode;
  };

  Expected<std::unique_ptr<TracedUnit>> takeTraceOf(const Unit& unit);
  std::vector<Plan> plan(ArrayRef<CellRequest> requests);
  /// What the build scripts give MSVC's preprocessor, which the commands of a build on Linux do not show.
  const Strings& msvcFlagsOfScripts();
  bool isStillValid(const llvm::json::Object& inputs);
  const std::string& digestOf(StringRef path);
  void record(Plan& plan, const llvm::json::Object& outcome, bool cached);
  /// Starts Wine if any of these needs it. If that fails, those are taken out.
  void startWineFor(std::vector<Plan*>& pending);

  Project& project_;
  CompileOptions options_;
  MachineHeaders machine_;
  Toolsets toolsets_;
  Cache cache_;
  std::unique_ptr<WineSession> wine_;
  llvm::StringMap<std::string> digests_;
  std::optional<Strings> msvcFlags_;
  /// Those that `allCells` made, until they are planned.
  std::map<const Unit*, std::unique_ptr<TracedUnit>> traces_;
};

}  // namespace cuvet
