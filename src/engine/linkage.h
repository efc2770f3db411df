#pragma once

#include "model/finding.h"

namespace cuvet {

class AstContext;

/// The kernels and device functions that a file shares with others.
struct Linkage {
  struct Definition {
    /// Tells the function from all others, in every file alike.
    std::string symbol;
    /// Whether an attribute or a flag makes it visible outside its shared library, whatever nvcc's default.
    bool isExported = false;
  };
  /// A call of one that the file lacks, where its device code is not linked with any other.
  struct Reference {
    enum class Kind : uint8_t { Kernel, KernelTemplate, DeviceFunction };

    Kind kind = Kind::Kernel;
    std::string symbol;
    /// Its place, its targets and, for a message, the function's name.
    Finding call;
  };

  std::vector<Definition> definitions;
  std::vector<Reference> references;

  /// Adds those of a parse that speaks for `targets`.
  void add(const AstContext& context, const TargetSet& targets);
};

llvm::json::Value toJSON(const Linkage& linkage);
bool fromJSON(const llvm::json::Value& value, Linkage& linkage, llvm::json::Path path);

}  // namespace cuvet
