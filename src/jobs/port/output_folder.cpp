#include "jobs/port/output_folder.h"

#include <llvm/Support/FileSystem.h>

#include "support/files.h"

namespace cuvet {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char* kNotOurs = "cuvet did not write it as it is now, so it was not replaced; --force replaces it";

bool isRecord(const llvm::json::Value& value) {
  const llvm::json::Object* entries = value.getAsObject();
  const size_t digestSize = digest("").size();
  return entries != nullptr && llvm::all_of(*entries, [&](const auto& entry) {
           const StringRef text = entry.second.getAsString().value_or("");
           return text.size() == digestSize && llvm::all_of(text, llvm::isHexDigit);
         });
}

}  // namespace

Error OutputFolder::checkPlace(const std::string& path) const {
  for (std::string part = path; part.size() > path_.size(); part = parentPath(part)) {
    if (fs::get_file_type(part, /*Follow=*/false) == fs::file_type::symlink_file)
      return failure("{0} is a symbolic link, and port never writes through one; nothing was written",
                     displayPath(part));
  }
  if (fs::exists(path) && !isFile(path))
    return failure("cannot write {0}: it is not a regular file; nothing was written", displayPath(path));
  return Error::success();
}

Error OutputFolder::openRecord() {
  keepsRecord_ = true;
  const std::string path = joinPath(path_, kRecordName);
  if (Error error = checkPlace(path)) return error;
  if (!isFile(path)) return Error::success();
  const auto saved = llvm::expectedToOptional(readJson(path));
  if (saved && isRecord(*saved)) {
    digests_ = *saved->getAsObject();
  } else if (!force_) {
    return failure("{0} is not a record that port wrote, so nothing was written; --force replaces it",
                   displayPath(path));
  }
  return Error::success();
}

bool OutputFolder::isRecorded(StringRef path) const {
  return digests_.get(llvm::json::fixUTF8(path.drop_front(path_.size()).ltrim('/'))) != nullptr;
}

Error OutputFolder::put(const std::string& name, std::string bytes, llvm::function_ref<bool(StringRef)> isGenerated) {
  const std::string path = joinPath(path_, name);
  if (!isWithin(path, path_)) return failure("{0} would lie outside the output folder", displayPath(path));
  const std::string key = llvm::json::fixUTF8(name);
  const std::string wanted = digest(bytes);
  const std::string present = isFile(path) ? fileDigest(path) : "";
  if (present == wanted) {
    digests_[key] = wanted;
    return Error::success();
  }
  if (Error error = checkPlace(path)) return error;
  const bool isOurs = present.empty() || digests_.getString(key) == present ||
                      (isGenerated && isGenerated(llvm::expectedToOptional(readBytes(path)).value_or("")));
  if (isOurs || force_) {
    digests_[key] = wanted;
    pending_.push_back({path, std::move(bytes)});
  } else if (digests_.getString(key) == wanted) {
    edited_.push_back(path);
  } else {
    refused_.push_back({path, kNotOurs, TargetSet::of(0)});
  }
  return Error::success();
}

Expected<size_t> OutputFolder::write() {
  const size_t count = pending_.size();
  if (keepsRecord_) {
    const std::string path = joinPath(path_, kRecordName);
    std::string record = fmt("{0:2}\n", llvm::json::Value(llvm::json::Object(digests_)));
    if (fileDigest(path) != digest(record)) pending_.push_back({path, std::move(record)});
  }
  if (Error error = writeAllOrNone(pending_)) return error;
  return count;
}

}  // namespace cuvet
