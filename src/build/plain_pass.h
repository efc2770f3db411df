#pragma once

#include "build/command.h"
#include "model/target.h"

namespace cuvet {

/// For `-arch=sm_90a` and its kin, nvcc also compiles PTX for plain compute_90. This is that architecture, unless the
/// command asks for it anyway.
inline std::optional<Arch> impliedPlainArch(const CompileCommand& command, const Target& target) {
  if (!target.isNvcc() || !target.archs.empty() || !command.shorthandArch) return std::nullopt;
  const Arch plain{command.shorthandArch->number};
  return llvm::is_contained(command.virtualArchs, plain) ? std::nullopt : std::optional(plain);
}

}  // namespace cuvet
