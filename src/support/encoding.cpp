#include "support/encoding.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Endian.h>

namespace cuvet {
namespace {

constexpr StringRef kUtf8Mark = "\xEF\xBB\xBF";
constexpr StringRef kLittleEndianMark = "\xFF\xFE";
constexpr StringRef kBigEndianMark = "\xFE\xFF";
constexpr size_t kUnitSize = sizeof(llvm::UTF16);

llvm::endianness byteOrderOf(StringRef mark) {
  return mark == kBigEndianMark ? llvm::endianness::big : llvm::endianness::little;
}

bool startsSurrogatePair(llvm::UTF16 unit) { return unit >= 0xD800 && unit <= 0xDBFF; }

}  // namespace

Encoding Encoding::of(StringRef start) {
  Encoding encoding;
  for (const StringRef mark : {kUtf8Mark, kLittleEndianMark, kBigEndianMark}) {
    if (start.starts_with(mark)) encoding.mark_ = mark;
  }
  return encoding;
}

bool Encoding::isUtf16() const { return mark_ == kLittleEndianMark || mark_ == kBigEndianMark; }

Expected<std::string> Encoding::decode(StringRef bytes) const {
  if (!isUtf16()) return bytes.str();
  // LLVM takes the byte order from the mark.
  const std::string marked = mark_.str() + bytes.str();
  std::string text;
  if (!llvm::convertUTF16ToUTF8String(ArrayRef(marked.data(), marked.size()), text))
    return failure("it starts as UTF-16 but is not valid UTF-16");
  return text;
}

std::string Encoding::encode(StringRef text) const {
  if (!isUtf16()) return mark_.str() + text.str();
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string bytes(units.size() * kUnitSize, '\0');
  for (const auto [index, unit] : llvm::enumerate(units))
    llvm::support::endian::write16(&bytes[index * kUnitSize], unit, byteOrderOf(mark_));
  return mark_.str() + bytes;
}

StringRef Encoding::decodableStart(StringRef bytes) const {
  if (!isUtf16()) return bytes;
  const StringRef units = bytes.drop_back(bytes.size() % kUnitSize);
  if (units.empty()) return units;
  const llvm::UTF16 last = llvm::support::endian::read16(units.end() - kUnitSize, byteOrderOf(mark_));
  return startsSurrogatePair(last) ? units.drop_back(kUnitSize) : units;
}

Expected<std::string> decodeText(StringRef bytes) {
  const Encoding encoding = Encoding::of(bytes);
  return encoding.decode(bytes.drop_front(encoding.mark().size()));
}

bool looksBinary(StringRef text, size_t tolerated) {
  constexpr size_t kSample = 4096;
  return text.take_front(kSample).count('\0') > tolerated;
}

}  // namespace cuvet
