#include "toolchains/toolchain.h"

#include "support/files.h"

namespace cuvet {
namespace {
const Strings kKinds = {"cuda", "gcc", "clang", "hip", "dpcpp", "cuda-windows"};
}

StringRef spelling(ToolchainKind kind) { return kKinds[static_cast<size_t>(kind)]; }

std::string Toolchain::name() const { return ToolchainRequest{kind, version}.name(); }

std::optional<std::string> Toolchain::findHeader(StringRef name) const {
  for (const std::string& folder : includeFolders) {
    if (std::string path = joinPath(folder, name); isFile(path)) return path;
  }
  return std::nullopt;
}

Expected<ToolchainRequest> ToolchainRequest::parse(StringRef text) {
  const auto [typed, number] = text.split('@');
  const std::string name = typed.equals_insensitive("nvcc") ? "cuda" : typed.lower();
  const auto kind = llvm::find(kKinds, name);
  if (name == "msvc")
    return failure(
        "MSVC runs only on Windows; cuda-windows@13.0 installs nvcc's front end for it, which runs under Wine");
  if (kind == kKinds.end()) {
    return failure("'{0}' is not one of {1}{2}", typed, joinProse(kKinds, "or"), didYouMean(name, kKinds));
  }
  const auto version = Version::parse(number);
  const bool isCuda = name.starts_with("cuda");
  if (!version || (isCuda && version->parts != 2)) {
    return failure("'{0}' needs a version, as in {1}", text, isCuda ? name + "@13.0" : "gcc@12 or clang@19");
  }
  return ToolchainRequest{static_cast<ToolchainKind>(kind - kKinds.begin()), *version};
}

std::string ToolchainRequest::name() const { return fmt("{0}@{1}", spelling(kind), version.str()); }

}  // namespace cuvet
