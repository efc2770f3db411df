#pragma once

#include "jobs/doctor/gpu_code.h"

namespace cuvet {

/// The device code of a program, library, object, cubin or wheel.
struct GpuBinary {
  struct Object {
    /// Its file within a wheel; empty otherwise.
    std::string member;
    GpuObject images;
  };
  std::vector<Object> objects;
  /// The newest major release of CUDA that built a part of it, where that shows.
  std::optional<int> toolkit;

  static Expected<GpuBinary> read(const std::string& path);

  /// Each once.
  std::vector<GpuImage> images() const;
  /// The worst outcome among its objects.
  Launch launchOn(Arch gpu, std::optional<Version> driver) const;
};

}  // namespace cuvet
