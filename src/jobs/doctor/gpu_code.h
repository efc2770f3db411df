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

/// The distinct images in the fat binaries that `bytes` holds, whatever the container's format.
std::vector<GpuImage> gpuImagesIn(StringRef bytes);

struct Launch {
  /// The knowledge entry of the failure; empty if it runs.
  std::string rule;
  std::string explanation;
};

/// What a kernel launch does on this GPU. `driver` is the newest CUDA release that the driver supports, if known.
Launch predictLaunch(ArrayRef<GpuImage> images, Arch gpu, std::optional<Version> driver);

}  // namespace cuvet
