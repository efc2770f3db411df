#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "source/tokens.h"

namespace cuvet {

enum class Truth : uint8_t { False, True, Unknown };

struct Macro {
  StringRef name;
  bool isFunction = false;
  /// The last parameter of a variadic macro is `__VA_ARGS__` or its GNU name.
  bool isVariadic = false;
  std::vector<StringRef> parameters;
  std::vector<Token> body;

  /// From the tokens after `#define`.
  static std::optional<Macro> parse(ArrayRef<Token> tokens);
  /// From text such as "MAX(a, b) a", "DEBUG 1" or, for any number in a range, "MAJOR 12..13". The result lives as long
  /// as the process.
  static const Macro* fromText(StringRef definition);
};

struct MacroState {
  Truth defined = Truth::False;
  /// Null if it is not known what the macro stands for.
  const Macro* definition = nullptr;
  bool operator==(const MacroState&) const = default;
};

struct HeaderName {
  std::string name;
  bool angled = false;

  static std::optional<HeaderName> parse(ArrayRef<Token> tokens);
};

/// What a condition can ask about the place where it stands.
class MacroScope {
 public:
  virtual ~MacroScope() = default;
  virtual MacroState lookup(StringRef name) = 0;
  virtual Truth hasInclude(const HeaderName& /*header*/) { return Truth::Unknown; }
};

/// Replaces macros, `defined` and `__has_include`. What is not known becomes a token of kind Unknown.
std::vector<Token> expand(ArrayRef<Token> tokens, MacroScope& scope);

/// The value of an #if expression, unless it depends on something unknown or is malformed.
std::optional<int64_t> valueOf(ArrayRef<Token> tokens, MacroScope& scope);
Truth evaluate(ArrayRef<Token> tokens, MacroScope& scope);

}  // namespace cuvet
