#pragma once

#include <utility>
#include <vector>

#include "guards/passes.h"
#include "source/condition.h"

namespace cuvet {

using MacroList = std::vector<std::pair<StringRef, MacroState>>;

/// The macros that tell compilers, systems and passes apart, as this pass has them. Those left out are undefined.
MacroList predefinedMacros(const Pass& pass, const CompileCommand& command);
/// Those that name the architecture in a device pass, each with its value.
std::vector<std::pair<std::string, int>> archMacros(Arch arch, Version release);

/// The value of `__CUDA_ARCH_LIST__`: the architectures of the target's device passes, in order and each once.
std::string archList(const Passes& passes, size_t pass);
/// Whether predefinedMacros speaks for this name.
bool isTargetMacro(StringRef name);

/// Whether a compiler or its library defines this name in ways that cuvet does not model, as `__SSE2__` or
/// `__WORDSIZE`.
bool isUnmodelledMacro(StringRef name);

/// Whether it is one of those that MSVC's preprocessor, which nvcc uses on Windows, has too.
bool msvcMayPredefine(StringRef name);

}  // namespace cuvet
