#pragma once

#include "toolchains/toolchain.h"

namespace cuvet {

/// A part of the CUDA toolkit that is packaged apart from the compiler.
struct CudaLibrary {
  std::string name;
  std::string condaPackage;
  Strings headerPrefixes;
};

ArrayRef<CudaLibrary> cudaLibraries();
const CudaLibrary* libraryWithHeader(StringRef header);
/// What `-l` takes for the libraries of the toolkit and the driver that cuvet does not install.
const Strings& toolkitLibraryNames();

/// Installs conda-forge packages into `prefix`, which it creates if need be.
Error installCondaPackages(const std::string& prefix, const Strings& specs);
/// The same, without the packages that they depend on.
Error unpackCondaPackages(const std::string& prefix, Strings specs);

/// Unpacks one folder of a package's wheel, to the same path under `prefix`.
Error unpackWheelFolder(const std::string& prefix, const std::string& package, const std::string& version,
                        const std::string& folder);

/// The same for Debian's packages, each written `name=6.4`, from the first of `suites` that has it.
Error unpackDebianFolder(const std::string& prefix, const Strings& suites, const Strings& packages,
                         const std::string& folder);

enum class WheelContents : uint8_t { Headers, Programs, ProgramsForWindows };

/// Unpacks parts of a CUDA release from NVIDIA's wheels as `root`/bin, `root`/include and `root`/nvvm.
/// Libraries to link against are left out: cuvet only compiles. `version` is pip's, such as "12.9.*".
Error installCudaWheels(const std::string& root, StringRef version, const Strings& parts, WheelContents contents);

}  // namespace cuvet
