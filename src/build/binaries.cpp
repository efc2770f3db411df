#include "build/binaries.h"

namespace cuvet {

std::string linkNameOf(StringRef library) {
  return firstMatch(library, R"(/lib([^/.]+)\.[^/]*$)").value_or(library.str());
}

const Binary& binaryAt(ArrayRef<Binary> binaries, StringRef path) {
  return *llvm::find_if(binaries, [&](const Binary& binary) { return binary.path == path; });
}

std::vector<const Binary*> withArchives(ArrayRef<Binary> binaries, const Binary& binary) {
  std::vector<const Binary*> whole = {&binary};
  for (size_t next = 0; next < whole.size(); ++next) {
    for (const std::string& path : whole[next]->parts) {
      const Binary& part = binaryAt(binaries, path);
      if (part.kind == Binary::Kind::Archive) appendUnique(whole, &part);
    }
  }
  return whole;
}

}  // namespace cuvet
