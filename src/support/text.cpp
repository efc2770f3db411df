#include "support/text.h"

#include <algorithm>

#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>
#include <re2/re2.h>

namespace cuvet {

std::vector<StringRef> splitOn(StringRef text, char separator) {
  llvm::SmallVector<StringRef, 8> pieces;
  text.split(pieces, separator, -1, /*KeepEmpty=*/false);
  return {pieces.begin(), pieces.end()};
}

bool isOneOf(StringRef text, std::initializer_list<StringRef> choices) { return llvm::is_contained(choices, text); }

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

bool containsAny(StringRef text, std::initializer_list<StringRef> parts) {
  return llvm::any_of(parts, [&](StringRef part) { return text.contains(part); });
}

Strings nearNames(StringRef word, ArrayRef<std::string> candidates, size_t limit) {
  const unsigned allowed = std::clamp<unsigned>(word.size() / 3, 2, 4);
  std::vector<std::pair<unsigned, std::string>> ranked;
  for (const std::string& candidate : candidates) {
    const unsigned distance = word.edit_distance_insensitive(candidate, true, allowed);
    if (distance <= allowed && distance < word.size()) ranked.emplace_back(distance, candidate);
  }
  llvm::sort(ranked);
  Strings names;
  for (const auto& entry : ArrayRef(ranked).take_front(limit)) names.push_back(entry.second);
  return names;
}

std::string didYouMean(StringRef word, ArrayRef<std::string> candidates) {
  const Strings names = nearNames(word, candidates, 1);
  return names.empty() ? "" : fmt("; did you mean '{0}'?", names.front());
}

std::string plural(size_t count, StringRef noun) { return fmt("{0} {1}{2}", count, noun, count == 1 ? "" : "s"); }

std::string joinProse(ArrayRef<std::string> items, StringRef conjunction) {
  if (items.size() < 2) return llvm::join(items, "");
  return fmt("{0} {1} {2}", llvm::join(items.drop_back(), ", "), conjunction, items.back());
}

std::optional<std::string> firstMatch(StringRef text, StringRef pattern) {
  std::string group;
  if (!RE2::PartialMatch({text.data(), text.size()}, RE2(pattern.str(), RE2::Latin1), &group)) return std::nullopt;
  return group;
}

std::string printable(StringRef text) {
  std::string result = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return result;
}

std::string percentEncoded(StringRef text, llvm::function_ref<bool(char)> needsEscape) {
  std::string encoded;
  for (const char c : text) encoded += needsEscape(c) ? "%" + llvm::toHex(StringRef(&c, 1)) : std::string(1, c);
  return encoded;
}

std::string shellQuoted(ArrayRef<std::string> arguments) {
  const auto isPlain = [](char c) { return llvm::isAlnum(c) || StringRef("@%+=:,./-_").contains(c); };
  Strings words;
  for (std::string word : arguments) {
    if (word.empty() || !llvm::all_of(word, isPlain)) {
      RE2::GlobalReplace(&word, "'", R"('\\'')");
      word = fmt("'{0}'", word);
    }
    words.push_back(std::move(word));
  }
  return llvm::join(words, " ");
}

StringRef newlineOf(StringRef text) { return text.split('\n').first.ends_with("\r") ? "\r\n" : "\n"; }

std::string digest(StringRef text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return fmt("{0:x-16}{1:x-16}", hash.high64, hash.low64);
}

}  // namespace cuvet
