#include "jobs/doctor/gpu_code.h"

#include <llvm/BinaryFormat/ELF.h>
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

bool isJetson(Arch arch) { return llvm::is_contained({53, 62, 72, 87, 101, 110}, arch.number); }

std::optional<GpuImage> plainCubin(StringRef bytes) {
  namespace elf = llvm::ELF;
  if (bytes.size() < sizeof(elf::Elf64_Ehdr) || !bytes.starts_with(elf::ElfMagic) ||
      numberAt<uint16_t>(bytes, offsetof(elf::Elf64_Ehdr, e_machine)) != elf::EM_CUDA)
    return std::nullopt;
  const auto flags = numberAt<uint32_t>(bytes, offsetof(elf::Elf64_Ehdr, e_flags));
  // Version 8 of the ABI moved the architecture up a byte, and left its suffix to ptxas's note.
  const bool isNewLayout = bytes[elf::EI_ABIVERSION] >= 8;
  const int number = static_cast<int>((isNewLayout ? flags >> 8 : flags) & 0xFF);
  const bool isSpecific = isNewLayout ? bytes.contains(fmt("sm_{0}a", number)) : (flags & 0x800) != 0;
  return GpuImage{{number, isSpecific ? 'a' : '\0'}};
}

bool suits(const GpuImage& image, Arch gpu) {
  if (image.arch.suffix == 'a') return image.arch.number == gpu.number;
  // Machine code is not compatible among Jetson's GPUs, nor between them and others.
  if (!image.ptx && (isJetson(gpu) || isJetson(image.arch))) return image.arch.number == gpu.number;
  return image.arch.number <= gpu.number &&
         ((image.ptx && image.arch.suffix == 0) || image.arch.number / 10 == gpu.number / 10);
}

}  // namespace

std::string GpuImage::describe() const {
  return ptx ? fmt("compute_{0} (PTX {1})", arch.str(), ptx->str()) : "sm_" + arch.str();
}

std::vector<GpuObject> gpuObjectsIn(StringRef bytes) {
  if (const auto cubin = plainCubin(bytes)) return {{*cubin}};
  std::vector<GpuObject> objects;
  for (size_t start = bytes.find(kMagic); start != StringRef::npos && start + kContainerHeader <= bytes.size();
       start = bytes.find(kMagic, start + 1)) {
    StringRef rest = bytes.substr(start + kContainerHeader, numberAt<uint64_t>(bytes, start + 8));
    GpuObject images;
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
    if (!images.empty()) objects.push_back(std::move(images));
  }
  return objects;
}

std::optional<int> toolkitOf(StringRef bytes, ArrayRef<GpuObject> objects) {
  // PTX 9 came with CUDA 13.
  constexpr int kReleaseOverPtx = 4;
  std::optional<int> newest;
  for (const GpuObject& object : objects) {
    for (const GpuImage& image : object) {
      if (image.ptx) newest = std::max(newest, std::optional(image.ptx->major + kReleaseOverPtx));
    }
  }
  for (const StringRef mark : {"Cuda compilation tools, release ", "libcudart.so."}) {
    const size_t start = bytes.find(mark);
    int major = 0;
    if (start != StringRef::npos && !bytes.substr(start + mark.size(), 2).getAsInteger(10, major))
      newest = std::max(newest, std::optional(major));
  }
  return newest;
}

Launch predictLaunch(ArrayRef<GpuImage> images, Arch gpu, std::optional<Version> driver) {
  const GpuImage* ptx = nullptr;
  for (const GpuImage& image : images) {
    if (!suits(image, gpu)) continue;
    if (!image.ptx) return {"", fmt("it has machine code for sm_{0}", image.arch.str())};
    if (ptx == nullptr || image.arch > ptx->arch) ptx = &image;
  }
  if (ptx == nullptr)
    return {"no-kernel-image", fmt("it has no code that sm_{0} can run{1}, so launches fail with \"no kernel image\"",
                                   gpu.str(), isJetson(gpu) ? " (Jetson takes only its own machine code)" : "")};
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
