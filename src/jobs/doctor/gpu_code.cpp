#include "jobs/doctor/gpu_code.h"

#include <llvm/Support/Endian.h>

#include "facts/family.h"

namespace cuvet {
namespace {

// NVIDIA does not document this layout. The tests hold it against what nvcc writes.
constexpr StringRef kMagic("\x50\xED\x55\xBA\x01\x00\x10\x00", 8);
constexpr size_t kContainerHeader = 16;
constexpr size_t kImageHeader = 48;
constexpr uint64_t kArchSpecific = 0x100000;
constexpr uint64_t kFamilySpecific = 0x200000;

template <class Number>
Number numberAt(StringRef bytes, size_t offset) {
  return llvm::support::endian::read<Number>(bytes.data() + offset, llvm::endianness::little);
}

std::optional<Version> newestPtxOf(Version release) {
  const Family& facts = cudaFacts();
  if (release > facts.releases().back()) return std::nullopt;
  // Before the facts begin, PTX 7.n came with CUDA 11.n.
  if (release < facts.releases().front()) return Version{release.major - 4, release.minor};
  std::optional<Version> newest;
  for (const Row& row : facts.rows("compiler", "ptx")) {
    if (row.releases.intersects(facts.around(release))) newest = std::max(newest, Version::parse(row.fields[1]));
  }
  return newest;
}

bool suits(const GpuImage& image, Arch gpu) {
  if (image.arch.suffix == 'a') return image.arch.number == gpu.number;
  return image.arch.number <= gpu.number &&
         ((image.ptx && image.arch.suffix == 0) || image.arch.number / 10 == gpu.number / 10);
}

}  // namespace

std::string GpuImage::describe() const {
  return ptx ? fmt("compute_{0} (PTX {1})", arch.str(), ptx->str()) : "sm_" + arch.str();
}

std::vector<GpuImage> gpuImagesIn(StringRef bytes) {
  std::vector<GpuImage> images;
  for (size_t start = bytes.find(kMagic); start != StringRef::npos && start + kContainerHeader <= bytes.size();
       start = bytes.find(kMagic, start + 1)) {
    StringRef rest = bytes.substr(start + kContainerHeader, numberAt<uint64_t>(bytes, start + 8));
    while (rest.size() >= kImageHeader) {
      const auto kind = numberAt<uint16_t>(rest, 0);
      const auto header = numberAt<uint32_t>(rest, 4);
      const auto payload = numberAt<uint64_t>(rest, 8);
      const auto flags = numberAt<uint64_t>(rest, 40);
      if (header < kImageHeader || payload > rest.size()) break;
      GpuImage image{{numberAt<uint16_t>(rest, 28),
                      (flags & kArchSpecific) != 0 ? 'a' : ((flags & kFamilySpecific) != 0 ? 'f' : '\0')}};
      if (kind == 1) image.ptx = Version{numberAt<uint16_t>(rest, 26), numberAt<uint16_t>(rest, 24)};
      // nvcc's device link adds a stub with no kernel, for its default architecture.
      const bool isStub = kind == 2 && payload < 2048 && !rest.substr(header, payload).contains(".text.") &&
                          rest.substr(header).starts_with(
                              "\x7F"
                              "ELF");
      if ((kind == 1 || kind == 2) && !isStub) appendUnique(images, image);
      rest = rest.substr(header + payload);
    }
  }
  return images;
}

Launch predictLaunch(ArrayRef<GpuImage> images, Arch gpu, std::optional<Version> driver) {
  const GpuImage* ptx = nullptr;
  for (const GpuImage& image : images) {
    if (!suits(image, gpu)) continue;
    if (!image.ptx) return {"", fmt("it has machine code for sm_{0}", image.arch.str())};
    if (ptx == nullptr || image.arch > ptx->arch) ptx = &image;
  }
  if (ptx == nullptr)
    return {"no-kernel-image",
            fmt("it has no code that sm_{0} can run, so launches fail with \"no kernel image\"", gpu.str())};
  const auto newest = driver ? newestPtxOf(*driver) : std::nullopt;
  if (newest && ptx->ptx > newest) {
    return {"ptx-newer-than-driver",
            fmt("its {0} is newer than a driver for CUDA {1} reads, so launches fail with \"unsupported toolchain\"",
                ptx->describe(), driver->str())};
  }
  return {"",
          fmt("the driver compiles its {0} at start-up{1}", ptx->describe(), driver ? "" : ", if it is new enough")};
}

}  // namespace cuvet
