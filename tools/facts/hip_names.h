#pragma once

#include <llvm/ADT/StringSet.h>

#include "identifiers.h"
#include "source/source_file.h"

namespace cuvet {

/// Finds HIP's counterparts to the names of CUDA, in the headers of one release.
class HipNames {
 public:
  explicit HipNames(const Identifiers& identifiers);

  /// A header for AMD.
  void read(StringRef header, ArrayRef<Token> tokens);
  /// A header of HIP's back end for NVIDIA, which spells out what each of HIP's names stands for.
  void readPairs(const SourceFile& file);

  std::optional<std::string> counterpart(const std::string& cuda) const;

 private:
  bool has(StringRef scope, StringRef word) const;
  bool suits(StringRef cuda, const std::string& hip) const;
  std::optional<std::string> byName(const std::string& cuda) const;
  std::optional<std::string> byWords(const std::string& cuda) const;
  std::optional<std::string> memberCounterpart(StringRef name) const;
  void readStructures(ArrayRef<Token> tokens);

  const Identifiers& identifiers_;
  /// Every identifier in the headers for AMD, whatever arm it is in.
  llvm::StringSet<> mentioned_;
  llvm::StringMap<llvm::StringSet<>> byScope_;
  llvm::StringMap<Strings> byWords_;
  llvm::StringMap<Strings> pairs_;
  llvm::StringSet<> wrappers_;
};

}  // namespace cuvet
