#pragma once

#include <map>

#include "logs/reader.h"
#include "model/target.h"

namespace cuvet {

/// What a log tells of the toolchain that wrote it.
struct BuildEnvironment {
  /// Any of cuda, other_cuda, gcc, msvc, os, compiler, ptxas, build, python, architectures and flags.
  std::map<std::string, std::string> facts;

  static BuildEnvironment readFrom(const Log& log);
  void overrideWith(const Target& target);

  std::optional<Version> cuda() const;
  bool is(const std::string& key, StringRef value) const;
  /// For conditions such as "cuda=12.9..13.1 os=windows": how many are known to hold, or nothing if one is known not
  /// to.
  std::optional<int> agreement(StringRef conditions) const;
};

}  // namespace cuvet
