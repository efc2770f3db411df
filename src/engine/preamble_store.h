#pragma once

#include "parse/preamble.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/workers.h"

namespace cuvet {

/// The precompiled headers of one run: one for each group of files that can share it.
class PreambleStore {
 public:
  explicit PreambleStore(const Cache& cache) : cache_(cache) {}

  /// Adds a file's headers to its group, and returns the group's key. `environment` is the identity of its own.
  std::string join(const Preamble& preamble, StringRef environment);
  void expectParses(const std::string& key, size_t count) { groups_.at(key).parses += count; }
  /// Loads the precompiled headers, and builds those that enough parses will use. A header that joins a group later is
  /// parsed with its file, so that no group is built twice.
  Error prepare(WorkerLimits limits);
  /// Null if the group has none.
  const BuiltPreamble* find(const std::string& key) const;

 private:
  struct Group {
    Preamble preamble;
    size_t parses = 0;
    bool isClosed = false;
    std::optional<BuiltPreamble> built;
  };

  bool adopt(Group& group, const llvm::json::Value& record, const std::string& path) const;

  const Cache& cache_;
  std::map<std::string, Group> groups_;
  std::optional<TemporaryFolder> scratch_;
};

}  // namespace cuvet
