#pragma once

#include <llvm/Support/JSON.h>

#include "model/version.h"

namespace cuvet {

class AstContext;
struct Availability;

/// What one file needs of an environment. It sorts the CUDA releases into groups that declare the same for all that the
/// file uses.
class Kinship {
 public:
  Kinship();

  void add(const AstContext& context);
  /// Whether code that is compiled names a class or template of the toolkit's C++ libraries. The facts do not hold
  /// their bodies, so no two releases are then alike.
  bool usesTemplates() const { return usesTemplates_; }
  /// Whether it does so in an arm that no device pass reads.
  bool usesTemplatesOnHostAlone() const { return usesTemplatesOnHostAlone_; }
  /// The standard headers that the file needs, and with some libstdc++ does not get. A rule reports them.
  const Strings& forgottenHeaders() const { return forgottenHeaders_; }
  bool haveAlikeToolkits(Version a, Version b) const;
  /// The same for cuBLAS and the other separate libraries.
  bool haveAlikeLibraries(Version a, Version b) const;

  friend llvm::json::Value toJSON(const Kinship& kinship);
  friend bool fromJSON(const llvm::json::Value& value, Kinship& kinship, llvm::json::Path path);

 private:
  void splitBy(const Availability& use);

  /// A group's number for each release that has facts.
  std::vector<int> toolkits_;
  std::vector<int> libraries_;
  Strings forgottenHeaders_;
  bool usesTemplates_ = false;
  bool usesTemplatesOnHostAlone_ = false;
};

}  // namespace cuvet
