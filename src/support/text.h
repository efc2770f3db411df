#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FormatVariadic.h>

namespace cuvet {

using llvm::ArrayRef;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using Strings = std::vector<std::string>;

template <class... Args>
std::string fmt(const char* pattern, Args&&... args) {
  return llvm::formatv(pattern, std::forward<Args>(args)...).str();
}

template <class... Args>
Error failure(const char* pattern, Args&&... args) {
  return llvm::createStringError(cuvet::fmt(pattern, std::forward<Args>(args)...));
}

/// The non-empty pieces of `text`.
std::vector<StringRef> splitOn(StringRef text, char separator);

bool isOneOf(StringRef text, std::initializer_list<StringRef> choices);
bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes);
bool containsAny(StringRef text, std::initializer_list<StringRef> parts);

/// The candidates that `word` may be a misspelling of, nearest first.
Strings nearNames(StringRef word, ArrayRef<std::string> candidates, size_t limit);

/// "; did you mean 'x'?" or nothing.
std::string didYouMean(StringRef word, ArrayRef<std::string> candidates);

/// "1 file", "2 files".
std::string plural(size_t count, StringRef noun);

/// "a, b and c".
std::string joinProse(ArrayRef<std::string> items, StringRef conjunction = "and");

/// The first group of the first match of an RE2 pattern.
std::optional<std::string> firstMatch(StringRef text, StringRef pattern);

/// Valid UTF-8 with no control characters, so that a user's text cannot drive the terminal.
std::string printable(StringRef text);

/// `text` with `%XX` for each byte that `needsEscape`.
std::string percentEncoded(StringRef text, llvm::function_ref<bool(char)> needsEscape);

/// A command line that a POSIX shell reads back as `arguments`. For display only.
std::string shellQuoted(ArrayRef<std::string> arguments);

/// The line end that `text` uses.
StringRef newlineOf(StringRef text);

/// 32 hexadecimal digits that identify `text`.
std::string digest(StringRef text);

template <class Container, class Value>
void appendUnique(Container& container, const Value& value) {
  if (!llvm::is_contained(container, value)) container.emplace_back(value);
}

}  // namespace cuvet
