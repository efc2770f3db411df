#include "jobs/doctor/binary.h"

#include <set>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

constexpr unsigned kUnpackSeconds = 600;

Error addFile(GpuBinary& binary, const std::string& path, const std::string& member) {
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  if (!buffer) return failure("cannot read {0}: {1}", path, buffer.getError().message());
  const std::vector<GpuObject> objects = gpuObjectsIn((*buffer)->getBuffer());
  if (!objects.empty()) binary.toolkit = std::max(binary.toolkit, toolkitOf((*buffer)->getBuffer(), objects));
  for (const GpuObject& object : objects) binary.objects.push_back({member, object});
  return Error::success();
}

Error addWheel(GpuBinary& binary, const std::string& path) {
  namespace fs = llvm::sys::fs;
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  const std::string root = *scratch / "wheel";
  if (auto output = outputOf({"python3", "-I", "-m", "zipfile", "-e", absolutePath(path), root}, kUnpackSeconds);
      !output)
    return failure("cannot unpack {0}: {1}", path, StringRef(toString(output.takeError())).trim().rsplit('\n').second);
  std::error_code code;
  std::set<std::string> files;
  for (fs::recursive_directory_iterator entry(root, code), end; !code && entry != end; entry.increment(code)) {
    if (isFile(entry->path())) files.insert(entry->path());
  }
  if (code) return failure("cannot read {0}: {1}", path, code.message());
  for (const std::string& file : files) {
    if (Error error = addFile(binary, file, file.substr(root.size() + 1))) return error;
  }
  return Error::success();
}

}  // namespace

Expected<GpuBinary> GpuBinary::read(const std::string& path) {
  GpuBinary binary;
  const bool isWheel = StringRef(path).ends_with_insensitive(".whl") && isFile(path);
  if (Error error = isWheel ? addWheel(binary, path) : addFile(binary, path, "")) return error;
  if (binary.objects.empty()) return failure("{0} holds no CUDA device code", path);
  return binary;
}

std::vector<GpuImage> GpuBinary::images() const {
  std::vector<GpuImage> all;
  for (const Object& object : objects) {
    for (const GpuImage& image : object.images) appendUnique(all, image);
  }
  return all;
}

Launch GpuBinary::launchOn(Arch gpu, std::optional<Version> driver) const {
  Launch whole = predictLaunch(images(), gpu, driver);
  if (whole.rule == "no-kernel-image") return whole;
  if (driver && toolkit > driver->major)
    return {"driver-too-old",
            fmt("it was built with CUDA {0}, and the driver runs CUDA {1} at most", *toolkit, driver->str())};
  if (!whole.rule.empty()) return whole;
  const auto isForOneGpu = [](const Object& object) {
    return llvm::all_of(object.images, [](const GpuImage& image) { return image.arch.suffix != 0; });
  };
  std::vector<const Object*> failing;
  for (const Object& object : objects) {
    if (!predictLaunch(object.images, gpu, driver).rule.empty()) failing.push_back(&object);
  }
  if (failing.empty()) return whole;
  std::ranges::stable_partition(failing, [&](const Object* object) { return !isForOneGpu(*object); });
  const Object& worst = *failing.front();
  Launch launch = predictLaunch(worst.images, gpu, driver);
  launch.mayBeMeant = isForOneGpu(worst);
  launch.explanation =
      fmt("{0} of its {1} objects cannot run, such as one{2} with only {3}: {4}", failing.size(), objects.size(),
          worst.member.empty() ? "" : " in " + worst.member,
          llvm::join(llvm::map_range(worst.images, std::mem_fn(&GpuImage::describe)), ", "), launch.explanation);
  return launch;
}

}  // namespace cuvet
