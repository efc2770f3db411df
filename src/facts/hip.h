#pragma once

#include "facts/family.h"

namespace cuvet {

// The facts have three releases. For one between them, both neighbours speak, and for a later one, the newest.

/// The releases whose headers for AMD, libraries or compiler declare this: a global, a macro, a bare member, or a
/// qualified name such as `hipcub::DeviceReduce::Sum` or `hipDeviceProp_t::gcnArch`.
ReleaseSet hipReleasesWith(StringRef name);
inline bool hipDeclares(StringRef name) { return !hipReleasesWith(name).empty(); }
/// Whether every release that speaks for this one is among `releases`.
bool isSureOnHip(ReleaseSet releases, Version release);
/// "ROCm 6.4 and 7.2".
std::string describeRocm(ReleaseSet releases);
/// As the facts spell the name of a structure, without the `R0600` that marks its layout.
StringRef withoutLayoutMark(StringRef name);
/// As a type, a class template, or a macro that stands for a type.
bool hipDeclaresType(StringRef name);
/// Only inside a class or a namespace, so that the bare name is not found from outside.
bool hipDeclaresOnlyAsMember(StringRef name);

/// HIP's name for one of CUDA's, which may be the same. For `owner::member` it is the member's name alone.
/// Without a release, that of the newest which has one.
std::optional<StringRef> hipNameFor(StringRef cuda, std::optional<Version> release = std::nullopt);
ReleaseSet hipReleasesWithNameFor(StringRef cuda);
/// Whether the facts list which members of this structure of CUDA's HIP has.
bool knowsHipMembersOf(StringRef type);

/// What HIP's counterpart of a function takes, where that is less than CUDA's does.
struct HipCall {
  size_t fewest = 0;
  size_t most = 0;
  /// The arguments, by position, that CUDA takes as any pointer and HIP only as this type.
  std::vector<std::pair<size_t, StringRef>> casts;
};

std::optional<HipCall> hipCallFor(StringRef cuda, Version release);

/// HIP's header for one of the toolkit's.
std::optional<std::string> hipHeaderFor(StringRef cuda, std::optional<Version> release = std::nullopt);
/// The include guard of HIP's header, for that of one of the toolkit's; otherwise empty.
std::string hipGuardFor(StringRef cuda);

/// Whether it is a function by which the lanes of a warp exchange values, such as `__shfl` or `__any_sync`.
bool isWarpExchange(StringRef name);
/// Whether it is one of those that take a mask of lanes.
bool takesLaneMask(StringRef name);
/// The macro by which code asks for those that take a mask, where a HIP has them on request.
constexpr StringRef kLaneMaskOptIn = "HIP_ENABLE_WARP_SYNC_BUILTINS";
bool hipHasLaneMasks(Version hip, bool optsIn);
/// The lanes in a warp of an AMD GPU, such as "gfx90a".
int warpSizeOn(StringRef gfx);
/// The major version of the Clang on which this release's compiler is based.
Version clangOfRocm(Version release);
/// The macros that hipcc and CMake's `hip::host` define for every source.
Strings hipPlatformFlags(Version release);

/// `float4` and its like, which both vendors have.
bool isVectorType(StringRef name);
/// Whether the text of an `asm` statement is NVIDIA's PTX rather than the host's assembly.
bool looksLikePtx(StringRef assembly);
/// Whether a constant of this name holds the number of lanes in a warp.
bool namesWarpSize(StringRef name);

}  // namespace cuvet
