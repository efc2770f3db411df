#pragma once

#include <clang/Lex/Preprocessor.h>

#include "parse/parsed_unit.h"

namespace cuvet {

/// Records in `unit` what rules and the ledger need from the preprocessor, and gives the project the target's macros.
void watchPreprocessor(ParsedUnit& unit, clang::Preprocessor& preprocessor);

}  // namespace cuvet
