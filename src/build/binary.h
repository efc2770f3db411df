#pragma once

#include "support/text.h"

namespace cuvet {

/// A program or library that a build links.
struct Binary {
  enum class Kind : uint8_t { Program, SharedLibrary, Archive };

  /// Absolute. The file need not exist.
  std::string path;
  Kind kind = Kind::Program;
  /// The real paths of the sources whose objects it holds.
  Strings sources;
  /// The paths of the build's other binaries that it is linked with, in order.
  Strings parts;
  /// Other libraries: the names that `-l` takes, or absolute paths.
  Strings libraries;
  Strings libraryFolders;
  /// The objects that it holds and that no compile command was found for.
  Strings unknownObjects;
  /// Whether the device code of its objects is linked too.
  bool linksDeviceCode = false;

  bool operator==(const Binary&) const = default;
};

}  // namespace cuvet
