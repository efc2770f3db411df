#pragma once

#include "guards/units.h"
#include "jobs/prune/support.h"
#include "source/condition.h"

namespace cuvet::prune {

/// The macros whose values tell which release, compiler or architecture is in use.
ArrayRef<StringRef> versionMacros();

/// Whether the language keeps the name for compilers and their libraries.
bool isReservedName(StringRef name);
/// Whether the toolkit or the standard library has a macro of this name.
bool isLibraryMacro(StringRef name);

/// The macro as it is defined for some version in `span`, which is of whatever the macro counts: CUDA for Thrust's.
const Macro* versionMacroFor(StringRef name, const VersionSpan& span);
/// The library that a target can name and whose version the macro gives; empty if there is none.
StringRef libraryOfMacro(StringRef name);
std::vector<StringRef> versionMacrosOf(StringRef library);
/// Such a macro as it is defined for some version of its library in `span`.
const Macro* partMacroFor(StringRef name, const VersionSpan& span);
bool definesVersionOf(StringRef header, StringRef library);

/// A macro that stands for any number from `low` to `high`.
const Macro* rangedMacro(StringRef name, int64_t low, int64_t high);

/// A comparison in the wrong units, unless it comes out the same as written and as meant: 9200 for CUDA 9.2 is below
/// every supported release either way.
std::optional<UnitMistake> findHarmfulMistake(ArrayRef<Token> condition, const Support& support);

/// Whether including the vendor's `header` defines the version macro in every release of `span`.
bool headerDefines(StringRef header, StringRef name, const VersionSpan& span);

}  // namespace cuvet::prune
