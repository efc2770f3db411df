#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// A place where the project declares one of the toolkit's names for itself.
struct OwnDeclaration {
  enum class Kind : uint8_t { Macro, Type, Function, Value, Using };

  const PortFile* file = nullptr;
  size_t index = 0;
  Kind kind = Kind::Value;
  const TokenOutline::Scope* scope = nullptr;

  StringRef name() const { return file->outline[index].text; }
  /// Whether it is a parameter or stands in a function.
  bool isLocal() const;
  /// Whether it is outside every class and named namespace, as the toolkit's is.
  bool isGlobal() const;
  /// Whether it is a function with no body.
  bool isPrototype() const;
};

/// In order, as far as the neighbours of each name tell.
std::vector<OwnDeclaration> ownDeclarationsIn(const PortFile& file);

/// Whether it is a word that can end the type in a declaration.
bool canEndType(const Token& token);

}  // namespace cuvet
