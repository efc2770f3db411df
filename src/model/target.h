#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/version.h"

namespace cuvet {

enum class Compiler : uint8_t { Nvcc, Clang, Hip, Dpcpp };
enum class Host : uint8_t { Gcc, Msvc, Clang };

StringRef spelling(Compiler compiler);
StringRef spelling(Host host);

/// A library in one version, as a part of a target.
struct LibraryPart {
  std::string name;
  Version version;

  /// "torch 2.4".
  std::string str() const { return name + " " + version.str(); }
  auto operator<=>(const LibraryPart&) const = default;
};

/// The libraries that cuvet.toml adds, by name: the include folders of each version.
using OwnLibraries = std::map<std::string, std::map<Version, Strings>, std::less<>>;

/// Whether a part of this name is known without cuvet.toml.
bool isBuiltInPart(StringRef name);

/// One toolchain that the code should build with.
struct Target {
  std::string name;
  Compiler compiler = Compiler::Nvcc;
  Version version;
  /// The toolkit whose headers it uses. HIP has none.
  std::optional<Version> cuda;
  /// Whose standard library and host rules apply. For compilers other than nvcc it follows the system.
  Host host = Host::Gcc;
  Version hostVersion;
  /// False where cuvet chose the newest host compiler that the release supports.
  bool hostVersionNamed = false;
  bool windows = false;
  /// A 64-bit Arm host, such as Jetson or Grace.
  bool aarch64 = false;
  /// Empty where the compile command decides.
  std::vector<Arch> archs;
  /// The AMD architecture of a HIP target, such as "gfx90a".
  std::string gfx = "gfx90a";
  /// False where the compile command may choose others.
  bool gfxNamed = false;
  std::vector<LibraryPart> libraries;

  const LibraryPart* library(StringRef name) const;
  bool isNvcc() const { return compiler == Compiler::Nvcc; }
  bool isMsvc() const { return isNvcc() && host == Host::Msvc; }
  /// Clang in CUDA or HIP mode compiles the device code.
  bool isClangGpu() const { return compiler == Compiler::Clang || compiler == Compiler::Hip; }
};

/// A target as typed, whose versions may be ranges.
struct TargetPattern {
  struct Part {
    std::string name;
    VersionRange versions;
    /// What followed the `@`.
    std::string argument;
    bool isLibrary = false;
  };

  std::string text;
  /// The compiler first.
  std::vector<Part> parts;

  static Expected<TargetPattern> parse(StringRef text, const OwnLibraries& own = {});
  Compiler compiler() const;
  /// A part other than the compiler.
  const Part* find(StringRef name) const;
  size_t rangeCount() const;
  /// Whether every part here is true of `target`. Parts that are left out match anything.
  bool matches(const Target& target) const;
};

}  // namespace cuvet
