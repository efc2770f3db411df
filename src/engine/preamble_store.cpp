#include "engine/preamble_store.h"

#include "support/progress.h"

namespace cuvet {

namespace json = llvm::json;

std::string PreambleStore::join(const Preamble& preamble, StringRef environment) {
  std::string key = environment.str() + sharingKey(preamble);
  Group& group = groups_.try_emplace(key, Group{preamble}).first->second;
  if (group.isClosed) return key;
  group.preamble.headers.insert(preamble.headers.begin(), preamble.headers.end());
  group.preamble.inputs.insert(preamble.inputs.begin(), preamble.inputs.end());
  return key;
}

bool PreambleStore::adopt(Group& group, const json::Value& record, const std::string& path) const {
  json::Path::Root root;
  json::ObjectMapper fields(record, root);
  std::string checksum;
  BuiltPreamble built{path};
  if (!fields || !fields.map("checksum", checksum) || !fields.map("contents", built) || checksum != fileDigest(path))
    return false;
  group.built = std::move(built);
  return true;
}

Error PreambleStore::prepare(WorkerLimits limits) {
  struct Missing {
    Group* group;
    std::string key;
    std::string path;
  };
  std::vector<Missing> missing;
  for (auto& [sharing, group] : groups_) {
    group.isClosed = true;
    if (group.built || group.parses == 0 || environment("CUVET_NO_PREAMBLE")) continue;
    if (!cache_.enabled() && !scratch_) {
      auto folder = TemporaryFolder::create();
      if (!folder) return folder.takeError();
      scratch_.emplace(std::move(*folder));
    }
    const std::string key =
        sharing + llvm::join(group.preamble.headers, "\n") + llvm::join(group.preamble.inputs, "\n");
    const std::string path = cache_.enabled() ? cache_.pathFor("preamble " + key) : *scratch_ / digest(key);
    const auto record = cache_.get(key);
    // Building one costs about as much as two parses, or little more than one that is nearly all a large library's.
    const size_t breakEven = group.preamble.dialect.libraryFolders.empty() ? 2 : 1;
    if ((!record || !adopt(group, *record, path)) && group.parses > breakEven) missing.push_back({&group, key, path});
  }
  Progress progress("reading the toolkit's headers", missing.size());
  runWorkers(
      missing.size(), limits,
      [&](size_t index) -> Expected<std::string> {
        auto built = buildPreamble(missing[index].group->preamble, missing[index].path);
        if (!built) return built.takeError();
        return fmt("{0}", json::Value(json::Object{{"checksum", fileDigest(built->path)}, {"contents", *built}}));
      },
      [&](size_t index, Expected<std::string> output) {
        const auto& [group, key, path] = missing[index];
        progress.advance("");
        group->parses = 0;
        auto record = output ? json::parse(*output) : output.takeError();
        if (!record)
          return notify("continuing without shared headers, which is slower: " + toString(record.takeError()));
        if (adopt(*group, *record, path)) cache_.put(key, *record);
      });
  return Error::success();
}

const BuiltPreamble* PreambleStore::find(const std::string& key) const {
  const std::optional<BuiltPreamble>& built = groups_.at(key).built;
  return built && isFile(built->path) ? &*built : nullptr;
}

}  // namespace cuvet
