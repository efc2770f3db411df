#pragma once

#include "model/ledger.h"
#include "support/staging.h"

namespace cuvet {

/// Collects what port would write, and writes all of it or none. A record in the folder tells port's own files from
/// those that a person wrote or edited.
class OutputFolder {
 public:
  static constexpr const char* kRecordName = ".cuvet-port.json";

  /// `path` has no link in it.
  OutputFolder(std::string path, bool force) : path_(std::move(path)), force_(force) {}

  /// From here on the record is consulted, and is written with the files.
  Error openRecord();
  bool isRecorded(StringRef path) const;
  /// `isGenerated` tells port's own file by its contents, where there is no record.
  Error put(const std::string& name, std::string bytes, llvm::function_ref<bool(StringRef)> isGenerated = nullptr);
  /// Returns how many files changed, besides the record.
  Expected<size_t> write();

  /// The files that are out of date, and were not replaced.
  const std::vector<Unanalyzed>& refused() const { return refused_; }
  /// Those that a person has edited, and whose sources have not changed since.
  const Strings& edited() const { return edited_; }

 private:
  Error checkPlace(const std::string& path) const;

  std::string path_;
  bool force_;
  bool keepsRecord_ = false;
  llvm::json::Object digests_;
  std::vector<FileContents> pending_;
  std::vector<Unanalyzed> refused_;
  Strings edited_;
};

}  // namespace cuvet
