#pragma once

#include <llvm/Support/JSON.h>

#include "model/version.h"

namespace cuvet {

struct Availability;

/// Sorts the CUDA releases into groups that declare the same for all that one file uses.
class Kinship {
 public:
  Kinship();

  void add(const Availability& use);
  /// Whether the file names a class or template of the toolkit's C++ libraries. The facts do not hold their bodies, so
  /// no two releases are then alike.
  bool usesTemplates() const { return usesTemplates_; }
  bool haveAlikeToolkits(Version a, Version b) const;
  /// The same for cuBLAS and the other separate libraries.
  bool haveAlikeLibraries(Version a, Version b) const;

  friend llvm::json::Value toJSON(const Kinship& kinship);
  friend bool fromJSON(const llvm::json::Value& value, Kinship& kinship, llvm::json::Path path);

 private:
  /// A group's number for each release that has facts.
  std::vector<int> toolkits_;
  std::vector<int> libraries_;
  bool usesTemplates_ = false;
};

}  // namespace cuvet
