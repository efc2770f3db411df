#include "support/cache.h"

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/files.h"
#include "support/progress.h"

namespace cuvet {
namespace {

/// These are pruned apart, or a few of them would push out every result.
constexpr const char* kLargeEntries = "/large";

/// LLVM's pruning touches only files with this prefix, so a mistaken CUVET_CACHE_DIR loses nothing.
std::string entryIn(StringRef folder, const std::string& version, StringRef key) {
  return joinPath(folder, "llvmcache-" + digest(version + key.str()));
}

}  // namespace

Cache::Cache(bool enabled, std::string version)
    : version_(version.empty() ? fileStamp(executablePath()) : std::move(version)) {
  if (!enabled) return;
  llvm::SmallString<256> base;
  llvm::sys::path::cache_directory(base);
  const std::string folder = absolutePath(environment("CUVET_CACHE_DIR").value_or(joinPath(base, "cuvet")));
  Error error = createFolder(folder + kLargeEntries);
  if (!error && !llvm::sys::fs::can_write(folder)) error = failure("{0} is not writable", folder);
  if (error) {
    notify("running without a cache: " + toString(std::move(error)));
    return;
  }
  folder_ = folder;
}

std::string Cache::pathFor(StringRef key) const { return entryIn(folder_ + kLargeEntries, version_, key); }

std::optional<llvm::json::Value> Cache::get(StringRef key) const {
  if (!enabled()) return std::nullopt;
  const auto entry = llvm::expectedToOptional(readBytes(entryIn(folder_, version_, key)));
  if (!entry) return std::nullopt;
  const auto [checksum, payload] = StringRef(*entry).split('\n');
  if (checksum != digest(payload)) return std::nullopt;
  return llvm::expectedToOptional(llvm::json::parse(payload));
}

void Cache::put(StringRef key, const llvm::json::Value& value) const {
  if (!enabled()) return;
  const std::string payload = fmt("{0}", value);
  llvm::consumeError(writeAtomically(entryIn(folder_, version_, key), digest(payload) + "\n" + payload));
}

void Cache::prune() const {
  if (!enabled()) return;
  const std::string size = environment("CUVET_CACHE_SIZE").value_or("2g");
  auto policy =
      llvm::parseCachePruningPolicy("prune_interval=0s:prune_after=720h:cache_size_bytes=" + StringRef(size).lower());
  if (!policy) {
    llvm::consumeError(policy.takeError());
    notify(fmt("CUVET_CACHE_SIZE is '{0}', not a size such as 500m or 2g; the cache was not pruned", size));
    return;
  }
  llvm::pruneCache(folder_, *policy);
  llvm::pruneCache(folder_ + kLargeEntries, *policy);
}

}  // namespace cuvet
