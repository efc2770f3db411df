#pragma once

#include <map>
#include <set>
#include <string>

#include "parse/dialect.h"

namespace cuvet {

/// Every identifier that some headers declare, with no more than is needed to tell it from a misspelling.
struct Identifiers {
  struct Traits {
    /// A type or a class template, or a macro that stands for a type.
    bool isType = false;
    bool isMacro = false;
    /// Whether it is ever declared outside a class, scoped enumeration or namespace.
    bool isGlobal = false;
  };

  /// What a namespace holds is here both bare and qualified.
  std::map<std::string, Traits> names;
  /// The macros that stand for nothing, a calling convention or an attribute, as `NAME` or `NAME(...)`.
  std::set<std::string> annotations;

  /// Adds what `headers` and the files that they include declare, as far as those lie in `folders`.
  Error read(const Dialect& dialect, const Strings& folders, const Strings& headers);
};

/// The words for the table `identifiers`.
Strings spellTraits(const Identifiers::Traits& traits);

}  // namespace cuvet
