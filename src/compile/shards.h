#pragma once

#include "compile/compiler_pool.h"

namespace cuvet {

/// Part `index` of `count`, from 1.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;

  static Expected<Shard> parse(StringRef text);
};

struct MatrixResults {
  std::vector<Cell> cells;
  Shard shard;
  /// Identifies the whole list of cells, so that shards of different runs are not merged.
  std::string plan;
  /// After a merge: the shards, as "2/4", that had no results.
  Strings missingShards;

  size_t count(Cell::Result result) const;
};

/// Deals the cells out in turn, which spreads each target and each slow file over the shards.
/// A run that `links` deals out whole targets.
Expected<MatrixResults> runShard(CompilerPool& pool, const Project& project, Shard shard, bool links);

llvm::json::Object toJsonDocument(const MatrixResults& results);

/// Joins the saved results of a run's shards.
Expected<MatrixResults> mergeShards(ArrayRef<std::string> paths);

}  // namespace cuvet
