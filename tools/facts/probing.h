#pragma once

#include "support/text.h"

namespace cuvet {

/// A sample of code, from one line of a file of probes.
struct Probe {
  size_t line = 0;
  std::string sample;

  /// Code whose errors are reported in the file `probe-LINE`.
  std::string code(bool inDeviceCode) const;
};

using Batch = std::vector<const Probe*>;

/// One way to compile a file of probes.
struct Trial {
  Strings command;
  int standard = 0;
  bool inDeviceCode = false;
};

/// The probes that do not compile. Many share a file, so this takes few runs of the compiler.
Expected<Batch> refusedBy(const Trial& trial, const Batch& probes);

}  // namespace cuvet
