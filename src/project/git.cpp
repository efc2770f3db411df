#include "project/git.h"

#include "support/files.h"
#include "support/process.h"

namespace cuvet {

Expected<Git> Git::open(const std::string& folder) {
  auto top = Git(folder).run({"rev-parse", "--show-toplevel"});
  if (!top) return top.takeError();
  return Git(StringRef(*top).rtrim('\n').str());
}

Expected<std::string> Git::run(const Strings& arguments) const {
  constexpr unsigned kSeconds = 120;
  Strings command = {"git", "-C", top_};
  for (const std::string& setting : settings_) llvm::append_values(command, "-c", setting);
  llvm::append_range(command, arguments);
  return outputOf(command, kSeconds);
}

Error Git::turnOffFilters() {
  auto keys = run({"config", "--list", "--name-only", "-z"});
  if (!keys) return keys.takeError();
  for (const StringRef key : splitOn(*keys, '\0')) {
    if (!key.starts_with("filter.")) continue;
    if (key.contains('=')) return failure("cannot turn off Git's {0}, which may run a program", key);
    settings_.push_back(key.str() + "=");
  }
  return Error::success();
}

Strings ignoredFolders(const std::string& folder) {
  const auto git = llvm::expectedToOptional(Git::open(folder));
  if (!git) return {};
  // The user's own list of exclusions is left out, since it would make findings differ between machines.
  const auto listing = llvm::expectedToOptional(
      git->run({"ls-files", "--others", "--ignored", "--exclude-per-directory=.gitignore", "--directory", "-z"}));
  if (!listing) return {};
  const std::string selected = realPath(folder);
  Strings folders;
  for (StringRef name : splitOn(*listing, '\0')) {
    if (!name.consume_back("/")) continue;
    const std::string path = joinPath(git->top(), name);
    if (path != selected && isWithin(path, selected)) folders.push_back(path);
  }
  return folders;
}

}  // namespace cuvet
