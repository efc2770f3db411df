#pragma once

#include <cstdint>
#include <optional>

#include "model/version.h"

namespace cuvet {

// Clang only warns of some code that other compilers refuse, and refuses by default some that they accept. What each
// does was recorded by giving it the samples of tools/facts/severity-probes.txt.

/// Nvcc is its front end, with GCC behind it for host code. On Windows it is the front end alone.
enum class Reader : uint8_t { Nvcc, Gcc, Clang, NvccOnWindows };

/// The warnings and extensions that are errors by default in Clang, or that some reader refuses. Sorted.
ArrayRef<unsigned> diagnosticsThatMayBeErrors();

/// Whether the reader refuses all code that draws this warning. `standard` is 0 for C. Device code is what nvcc keeps
/// from the host compiler. With no `release`, every release must refuse it.
bool refuses(Reader reader, unsigned id, int standard, bool inDeviceCode, std::optional<Version> release = {});

/// A warning or extension of Clang's.
struct ClangWarning {
  /// As in Clang's source: "ext_return_has_expr".
  StringRef name;
  unsigned id;
  bool isErrorByDefault;
};

/// Sorted by ID.
ArrayRef<ClangWarning> clangWarnings();

/// How the tables name a language and side: "c", "c++17", "device-c++20".
std::string contextName(int standard, bool inDeviceCode);

}  // namespace cuvet
