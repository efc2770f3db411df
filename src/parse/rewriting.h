#pragma once

#include <string>

#include "guards/trace.h"
#include "parse/dialect.h"

namespace cuvet {

/// The file as Clang must read it to follow `pass` with the environment's headers. Conditions that ask about the target
/// become `#if 1` or `#if 0`, and includes that cannot be read here are blanked. Every byte keeps its offset.
std::string rewriteForPass(const Trace& trace, const FileTrace& file, size_t pass, const Dialect& dialect);

}  // namespace cuvet
