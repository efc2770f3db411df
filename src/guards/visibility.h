#pragma once

#include <map>

#include "guards/passes.h"

namespace cuvet {

/// Which of the toolkit's and the standard library's declarations each pass sees, given the headers it has included.
/// It follows the generated include graphs, so it knows of releases that are not installed.
class Visibility {
 public:
  /// Starts with what each compiler includes before the first line.
  explicit Visibility(const Passes& passes);

  void include(const Family& family, StringRef header, const PassSet& passes);
  /// Records a macro that the project or its flags define, since some hide declarations.
  void define(StringRef macro, const PassSet& passes);
  /// Whether the flags or the code have turned experimental names on.
  bool optsIn() const { return optsIn_; }

  /// The passes that include this file of `family`, directly or not.
  PassSet passesThatInclude(const Family& family, StringRef file) const;
  PassSet inRelease(const Family& family, const Declaration& declaration) const;
  /// The passes whose release has it for their architecture and macros, included or not.
  PassSet passesWithDeclaration(const Family& family, const Declaration& declaration) const;
  PassSet passesThatSee(const Family& family, const Declaration& declaration) const;
  /// The passes that see any declaration of `name`.
  PassSet passesThatSee(const Family& family, StringRef name) const;

 private:
  using Roots = std::map<std::string, PassSet, std::less<>>;
  const Roots& rootsOf(const Family& family) const;

  const Passes& passes_;
  bool optsIn_;
  std::map<const Family*, Roots> included_;
  llvm::StringMap<PassSet> switches_;
  mutable std::map<const Family*, Roots> roots_;
  mutable std::map<const Family*, llvm::StringMap<PassSet>> reaching_;
};

}  // namespace cuvet
