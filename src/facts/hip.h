#pragma once

#include "facts/family.h"

namespace cuvet {

/// Whether HIP's headers for AMD, its libraries or its compiler declare this: a global, a macro, a bare member, or a
/// qualified name such as `hipcub::DeviceReduce::Sum`.
bool hipDeclares(StringRef name);
/// As a type, a class template, or a macro that stands for a type.
bool hipDeclaresType(StringRef name);
/// Only inside a class or a namespace, so that the bare name is not found from outside.
bool hipDeclaresOnlyAsMember(StringRef name);

/// HIP's name for one of CUDA's, which may be the same. For `owner::member` it is the member's name alone.
std::optional<StringRef> hipNameFor(StringRef cuda);
/// Whether the facts list which members of this structure of CUDA's HIP has.
bool knowsHipMembersOf(StringRef type);

/// What HIP's counterpart of a function takes, where that is less than CUDA's does.
struct HipCall {
  size_t fewest = 0;
  size_t most = 0;
  /// The arguments, by position, that CUDA takes as any pointer and HIP only as this type.
  std::vector<std::pair<size_t, StringRef>> casts;
};

std::optional<HipCall> hipCallFor(StringRef cuda);

/// HIP's header for one of the toolkit's.
std::optional<std::string> hipHeaderFor(StringRef cuda);
/// The include guard of HIP's header, for that of one of the toolkit's; otherwise empty.
std::string hipGuardFor(StringRef cuda);

/// Whether it is a function by which the lanes of a warp exchange values, such as `__shfl` or `__any_sync`.
bool isWarpExchange(StringRef name);
/// Whether it is one of those that take a mask of lanes.
bool takesLaneMask(StringRef name);
/// Whether it is one that takes a mask, and every HIP has it without the `_sync` and the mask.
bool hasFormWithoutMask(StringRef name);
/// The macro by which code asks for those that take a mask, where a HIP has them on request.
constexpr StringRef kLaneMaskOptIn = "HIP_ENABLE_WARP_SYNC_BUILTINS";
bool hipHasLaneMasks(Version hip, bool optsIn);
/// The lanes in a warp of an AMD GPU, such as "gfx90a".
int warpSizeOn(StringRef gfx);

/// `float4` and its like, which both vendors have.
bool isVectorType(StringRef name);
/// Whether the text of an `asm` statement is NVIDIA's PTX rather than the host's assembly.
bool looksLikePtx(StringRef assembly);
/// Whether a constant of this name holds the number of lanes in a warp.
bool namesWarpSize(StringRef name);

}  // namespace cuvet
