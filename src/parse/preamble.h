#pragma once

#include <optional>
#include <set>
#include <string>

#include "guards/trace.h"
#include "parse/built_preamble.h"
#include "parse/dialect.h"

namespace cuvet {

// Most of a CUDA file's parse is spent in the toolkit and the standard library, so files share one precompiled header
// of every such header that any of them includes, and of dependencies such as torch. That shows each file more than it
// asked for, which must not change a finding. Three things see to it:
//
//  - Whether a name is included, and what a guard on a library macro yields, is decided by the facts, never by Clang.
//  - A file that defines a macro which those headers test, such as NDEBUG, gets no preamble. Such macros given as
//    flags are part of the preamble's identity instead.
//  - A parse with a preamble that has an error with no explanation, or that the preamble may have mended
//    (see preamble_effects.h), is thrown away and done again without.

struct Preamble {
  Dialect dialect;
  std::set<std::string> headers;
  /// The files of dependencies that may change between runs, each with a digest of its text.
  std::set<std::string> inputs;
};

/// Whether the headers of the toolkit or the standard library ask about this macro.
bool configuresLibraries(StringRef macro);

/// What this file would put in a preamble, or nothing if it cannot use one. `dialect` is the file's own.
std::optional<Preamble> preambleFor(const Trace& trace, const Dialect& dialect);

/// Files can share a preamble when this is equal.
std::string sharingKey(const Preamble& preamble);

Expected<BuiltPreamble> buildPreamble(const Preamble& preamble, const std::string& path);

}  // namespace cuvet
