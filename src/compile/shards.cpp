#include "compile/shards.h"

#include "compile/linking.h"
#include "support/files.h"

namespace cuvet {
namespace json = llvm::json;

namespace {

constexpr unsigned kShardLimit = 10'000;

Expected<MatrixResults> readSaved(const std::string& path) {
  auto document = readJson(path);
  if (!document) return document.takeError();
  MatrixResults saved;
  std::string shard = "1/1";
  int schema = 0;
  json::Path::Root root;
  json::ObjectMapper fields(*document, root);
  if (!fields || !fields.map("schema", schema) || !fields.map("cells", saved.cells) ||
      !fields.mapOptional("shard", shard) || !fields.mapOptional("plan", saved.plan) ||
      !fields.mapOptional("missing_shards", saved.missingShards)) {
    return failure("{0} is not the output of `cuvet matrix --format json`: {1}", path, toString(root.getError()));
  }
  if (schema != 1) return failure("{0} has schema {1}, which needs a newer cuvet", path, schema);
  if (Error error = Shard::parse(shard).moveInto(saved.shard)) return error;
  return saved;
}

}  // namespace

Expected<Shard> Shard::parse(StringRef text) {
  Shard shard;
  const auto [index, count] = text.split('/');
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) || shard.index < 1 ||
      shard.index > shard.count || shard.count > kShardLimit) {
    return failure("bad shard '{0}': write I/N with I from 1 to N, and N at most {1}", text, kShardLimit);
  }
  return shard;
}

size_t MatrixResults::count(Cell::Result result) const {
  return llvm::count_if(cells, [&](const Cell& cell) { return cell.result == result; });
}

Expected<MatrixResults> runShard(CompilerPool& pool, const Project& project, Shard shard, bool links) {
  std::vector<CellRequest> requests;
  std::string plan = links ? "link\n" : "";
  for (const auto [position, request] : llvm::enumerate(pool.allCells())) {
    plan += fmt("{0} {1}\n", project.targets[request.target].name, displayPath(request.unit->command.file));
    if ((links ? request.target : position) % shard.count == shard.index - 1) requests.push_back(request);
  }
  auto cells = links ? compileAndLink(pool, project, requests) : pool.compile(requests);
  if (!cells) return cells.takeError();
  MatrixResults results{std::move(*cells), shard, digest(plan)};
  if (shard.index != 1) return results;
  for (const Finding& stop : project.scriptFailures) {
    const LogPlace place{displayPath(stop.location.file), stop.location.line};
    for (const size_t target : stop.targets) {
      Cell cell{.target = project.targets[target].name, .file = place.file, .reason = stop.message};
      // A setup.py was not run.
      if (stop.evidence == Evidence::Compiled)
        cell = {cell.target, cell.file, Cell::Result::Fail, false, {{stop.message, place, place}}};
      results.cells.push_back(std::move(cell));
    }
  }
  for (const Unanalyzed& entry : project.unreadable) {
    for (const size_t target : entry.targets)
      results.cells.push_back(
          {.target = project.targets[target].name, .file = displayPath(entry.file), .reason = entry.reason});
  }
  return results;
}

json::Object toJsonDocument(const MatrixResults& results) {
  return json::Object{{"cells", results.cells},
                      {"shard", fmt("{0}/{1}", results.shard.index, results.shard.count)},
                      {"plan", results.plan},
                      {"missing_shards", results.missingShards}};
}

Expected<MatrixResults> mergeShards(ArrayRef<std::string> paths) {
  std::map<unsigned, MatrixResults> shards;
  MatrixResults merged;
  unsigned count = 0;
  for (const std::string& path : paths) {
    auto saved = readSaved(path);
    if (!saved) return saved.takeError();
    if (!shards.empty() && (saved->plan != merged.plan || saved->shard.count != count)) {
      return failure("{0} and {1} are from runs with different files, targets or numbers of shards", paths.front(),
                     path);
    }
    merged.plan = saved->plan;
    count = saved->shard.count;
    llvm::append_range(merged.missingShards, saved->missingShards);
    if (const unsigned index = saved->shard.index; !shards.try_emplace(index, std::move(*saved)).second)
      return failure("shard {0}/{1} is given twice", index, count);
  }
  // Taking one cell from each shard in turn undoes the dealing.
  for (size_t round = 0, taken = 1; taken > 0; ++round) {
    taken = 0;
    for (const MatrixResults& shard : llvm::make_second_range(shards)) {
      if (round >= shard.cells.size()) continue;
      merged.cells.push_back(shard.cells[round]);
      ++taken;
    }
  }
  for (unsigned index = 1; index <= count; ++index) {
    if (!shards.contains(index)) merged.missingShards.push_back(fmt("{0}/{1}", index, count));
  }
  return merged;
}

}  // namespace cuvet
