#include "jobs/port/toolkit_names.h"

#include "facts/hip.h"
#include "guards/predefined.h"

namespace cuvet {

bool isUnprefixedFunction(StringRef name) {
  return isOneOf(name, {"umin", "umax", "llmin", "llmax", "ullmin", "ullmax", "saturate"});
}

bool isToolkitName(StringRef name) {
  if (name.size() < 5 || !startsWithAny(name, {"cu", "CU", "__", "nv", "NV", "make_cu", "atomic", "tex", "surf"}))
    return false;
  static llvm::StringMap<bool> known;
  const auto [entry, isNew] = known.try_emplace(name);
  // The toolkit's headers also use words of the compilers' and the C library's.
  if (isNew)
    entry->second = !libstdcxxFacts().declares(name) && !isOneOf(name, {"texture", "surface"}) &&
                    llvm::any_of(cudaFacts().declarations(name), [&](const Declaration& one) {
                      return one.kind != "namespace" && (!name.starts_with("__") || one.isFunction() ||
                                                         name.starts_with("__nv_") || name.starts_with("__grid"));
                    });
  return entry->second;
}

bool isCallingConvention(StringRef name) { return isOneOf(name, {"CUDAAPI", "CUDARTAPI", "CUDART_CB", "CUDA_CB"}); }

bool isVersionMacro(StringRef name) {
  return (name.ends_with("_VERSION") || name.contains("_VER_")) && isNvidiaMacro(name);
}

bool isNvidiaMacro(StringRef name) {
  if (startsWithAny(name, {"__CUDA", "__NV"}) && isTargetMacro(name)) return true;
  const StringRef core = name.trim('_');
  const bool isGuard = name.starts_with("_") && isOneOf(core.rsplit('_').second, {"H", "HPP"});
  if (!isGuard && !startsWithAny(core, {"cu", "CU", "nv", "NV", "NPP", "CCCL", "LIBCU"})) return false;
  return hipNameFor(name) != name &&
         llvm::any_of(cudaFacts().declarations(name), [](const Declaration& one) { return one.kind == "macro"; });
}

bool isNvidiaHeader(StringRef name) {
  return cudaFacts().hasHeader(name) || startsWithAny(name, {"cudnn", "nvml", "nccl", "cuda_d3d", "cudla", "nvsci"});
}

}  // namespace cuvet
