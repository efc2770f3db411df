#pragma once

#include <vector>

#include "model/version.h"

namespace cuvet {

/// One image of device code inside a program, library or object.
struct GpuImage {
  Arch arch;
  /// Nothing for machine code.
  std::optional<Version> ptx;
  bool operator==(const GpuImage&) const = default;

  std::string describe() const;
};

/// The images that one source was compiled to. The driver chooses among them for each such object alone.
using GpuObject = std::vector<GpuImage>;

/// The objects in a cubin, or in the fat binaries that `bytes` holds, whatever the container's format.
std::vector<GpuObject> gpuObjectsIn(StringRef bytes);

/// The major release of CUDA that built these, where they show it.
std::optional<int> toolkitOf(StringRef bytes, ArrayRef<GpuObject> objects);

struct Launch {
  /// The knowledge entry of the failure; empty if it runs.
  std::string rule;
  std::string explanation;
  /// Whether only code that is meant for one GPU fails, which a program calls on that GPU alone.
  bool mayBeMeant = false;
};

/// What a kernel launch does on this GPU. `driver` is the newest CUDA release that the driver supports, if known.
Launch predictLaunch(ArrayRef<GpuImage> images, Arch gpu, std::optional<Version> driver);

}  // namespace cuvet
