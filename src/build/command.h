#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/target.h"
#include "model/version.h"
#include "source/language.h"

namespace cuvet {

/// A library of the target, which takes the place of any copy that the flags name.
struct SuppliedLibrary {
  LibraryPart part;
  /// Empty if nobody knows where to get this version.
  Strings folders;

  bool operator==(const SuppliedLibrary&) const = default;
};

/// How one source file is compiled, whichever compiler's spelling it was written in. Paths are absolute.
struct CompileCommand {
  enum class Origin : uint8_t {
    /// A build wrote it for one toolchain, and may choose other flags for another.
    Build,
    /// The user gave these flags for these targets.
    Given,
    /// Nobody said: the flags are guesses.
    Inferred,
  };
  struct Define {
    std::string name;
    /// Nothing for -U.
    std::optional<std::string> value;
    bool operator==(const Define&) const = default;
  };
  /// An option of nvcc's that has no field of its own, under its long name.
  struct Option {
    std::string name;
    std::string value;
    bool operator==(const Option&) const = default;
  };

  /// With links resolved.
  std::string file;
  /// The path by which the build or the user names `file`, if a link is a part of it.
  std::string link;
  std::string directory;
  Origin origin = Origin::Given;
  /// The compile database or log that it came from.
  std::string source;
  /// As written; it need not exist here.
  std::string compiler;
  bool usesNvcc = true;
  bool writtenOnWindows = false;
  Language language = Language::Cuda;

  std::vector<Define> defines;
  Strings includeFolders;
  Strings systemFolders;
  Strings forcedIncludes;
  std::vector<SuppliedLibrary> libraries;
  /// Whether torch's extension builder runs the command, and so adds flags of its own.
  bool isBuiltByTorch = false;
  /// 3, 11, 17 and so on; 0 if not given.
  int standard = 0;
  /// One device pass each.
  std::vector<Arch> virtualArchs;
  /// Machine code to generate.
  std::vector<Arch> realArchs;
  /// "all", "all-major" or "native", in place of a list.
  std::string archKeyword;
  /// What `-arch=sm_XX` named with no `-code`. nvcc expands that form by rules of its own.
  std::optional<Arch> shorthandArch;
  /// The flags by which nvcc was given its architectures, each joined to its value.
  Strings architectureFlags;
  /// AMD's architectures, such as "gfx90a", without their features.
  Strings gfxArchs;
  std::vector<Option> options;
  /// For the host compiler, or the flags of a compiler other than nvcc that have no field.
  Strings hostFlags;
  /// Given to nvcc itself, which has no such option.
  Strings unknownFlags;
  /// Options of nvcc's with a value that no release takes.
  std::vector<Option> refusedOptions;

  /// What the compiler is given. It looks for quoted includes beside this path, not beside the real one.
  const std::string& namedPath() const { return link.empty() ? file : link; }
  /// Sets `file` and `link` from the absolute path by which the source is named.
  void setFile(std::string named);
  bool isCuda() const { return language == Language::Cuda; }
  bool hasLibrary(StringRef name) const;
  /// Whether it is read with the headers of ROCm or DPC++. Both compilers are Clang, so the parse speaks for them.
  bool isNative() const { return hasLibrary("rocm") || hasLibrary("sycl"); }
  const SuppliedLibrary* libraryHolding(StringRef path) const;
  bool has(StringRef option) const { return valueOf(option).has_value(); }
  std::optional<std::string> valueOf(StringRef option) const;
  /// Spelt without its `-` or `/`, in any letter case.
  bool hasHostFlag(StringRef flag) const;
  bool definesMacro(StringRef name) const;
  int effectiveStandard() const { return standard == 0 ? 17 : standard; }
  /// Whether nvcc's -Werror makes an error of this kind of warning, such as "deprecated-declarations".
  bool promotesWarning(StringRef kind) const;
  bool hasExtendedLambda() const { return has("extended-lambda") || has("expt-extended-lambda"); }
  bool hasRelocatableDeviceCode() const;
  bool hasLinkTimeOptimization() const { return has("dlink-time-opt") || has("lto"); }
  bool hasOpenMp() const;
  bool forwardsUnknownFlags() const { return has("forward-unknown-to-host-compiler") || has("forward-unknown-opts"); }

  bool operator==(const CompileCommand&) const = default;
};

}  // namespace cuvet
