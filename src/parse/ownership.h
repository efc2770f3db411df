#pragma once

#include "guards/trace.h"
#include "parse/dialect.h"

namespace cuvet {

/// By file and offset, whether a token means the toolkit's name or the project's own of the same spelling.
using Ownership = std::map<std::pair<std::string, unsigned>, bool>;

/// Parses the first pass, and settles the tokens that spell one of `names`. Those that it does not read are left out.
Expected<Ownership> settleOwnership(const Trace& trace, const Dialect& dialect, const std::set<std::string>& names);

}  // namespace cuvet
