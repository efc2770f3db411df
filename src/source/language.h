#pragma once

#include <cstdint>
#include <optional>

#include "support/text.h"

namespace cuvet {

enum class Language : uint8_t { Cuda, Cxx, C };

/// By the file's extension; nothing for a file that is not a source.
std::optional<Language> languageOf(StringRef path);
bool isHeaderFile(StringRef path);
/// Whether it is a script of CMake, Make, setuptools or their like.
bool isBuildFile(StringRef path);

}  // namespace cuvet
