#pragma once

#include "support/text.h"

namespace cuvet {

/// How a file spells its text, as its byte-order mark tells. With no mark it is UTF-8.
class Encoding {
 public:
  /// `start` is the first bytes of the file.
  static Encoding of(StringRef start);

  StringRef mark() const { return mark_; }
  bool isUtf16() const;

  /// As UTF-8. `bytes` are whole characters from after the mark.
  Expected<std::string> decode(StringRef bytes) const;
  /// A whole file, with the mark.
  std::string encode(StringRef text) const;
  /// The longest start of `bytes` that `decode` can take, where more are to come.
  StringRef decodableStart(StringRef bytes) const;

 private:
  StringRef mark_;
};

/// A whole file as UTF-8 with no mark.
Expected<std::string> decodeText(StringRef bytes);

/// Whether decoded text begins with more null bytes than `tolerated`, as a program does, or UTF-16 with no mark.
bool looksBinary(StringRef text, size_t tolerated = 0);
constexpr const char* kNotText = "is not text, or is UTF-16 with no byte-order mark";

}  // namespace cuvet
