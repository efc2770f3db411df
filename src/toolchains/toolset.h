#pragma once

#include <map>

#include "model/target.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// The real programs and headers behind a target.
struct Toolset {
  /// nvcc, clang++ or icpx.
  std::string compiler;
  /// The compiler for host files. Only for nvcc is it another program.
  std::string hostCompiler;
  /// CUDA's or HIP's.
  Toolchain toolkit;
  /// The toolkit laid out as Clang's --cuda-path expects it.
  std::string cudaPath;
  /// The GCC whose standard library a Clang is to use, if the target names one.
  std::string gccRoot;
  /// For Windows: the headers that stand in for Microsoft's.
  Strings standInFolders;
  /// Changes when any of the programs does.
  std::string identity;
};

/// Finds each target's toolchains, installing those that are missing unless offline.
class Toolsets {
 public:
  Toolsets(Strings configured, bool offline) : configured_(std::move(configured)), offline_(offline) {}

  /// `headers` are those that the code includes, for the libraries that they belong to.
  Expected<Toolset> find(const Target& target, const Strings& headers);
  /// The same without the compilers.
  Expected<Toolset> findHeaders(const Target& target, const Strings& headers);
  bool hasLibcxx(const Toolset& toolset);

 private:
  Expected<Toolchain> obtain(const ToolchainRequest& request, llvm::function_ref<bool(const Toolchain&)> suits,
                             const Strings& libraries = {});
  Expected<Toolchain> toolkitFor(const Target& target, Strings headers);
  Expected<Toolchain> compilerFor(ToolchainKind kind, Version version);
  Expected<Toolchain> hostFor(const Target& target);
  Expected<Toolset> findForWindows(const Target& target, const Strings& headers);
  const std::vector<Toolchain>& installed(ToolchainKind kind);

  Strings configured_;
  bool offline_;
  std::map<ToolchainKind, std::vector<Toolchain>> installed_;
  /// Why compilers that are there could not be asked their version.
  std::map<ToolchainKind, Strings> problems_;
  std::map<std::string, std::string> failedInstalls_;
  std::map<std::string, bool> hasLibcxx_;
};

}  // namespace cuvet
