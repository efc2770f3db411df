#include "project/changes.h"

#include "project/project.h"
#include "support/files.h"
#include "support/process.h"

namespace cuvet {

Expected<std::optional<std::set<std::string>>> filesChangedSince(const std::string& folder,
                                                                 const std::string& revision) {
  std::string top = folder;
  // A repository's own configuration must not get programs run, nor warnings mixed into the list.
  Strings overrides = {"core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never",
                       "core.safecrlf=false"};
  const auto git = [&](const Strings& arguments) {
    Strings command = {"git", "-C", top};
    for (const std::string& setting : overrides) llvm::append_values(command, "-c", setting);
    llvm::append_range(command, arguments);
    return outputOf(command, 120);
  };
  auto answer = git({"rev-parse", "--show-toplevel"});
  if (!answer) return failure("--changed-since needs a Git work tree: {0}", toString(answer.takeError()));
  top = StringRef(*answer).rtrim('\n').str();
  auto keys = git({"config", "--list", "--name-only", "-z"});
  if (!keys) return keys.takeError();
  for (const StringRef key : splitOn(*keys, '\0')) {
    if (!key.starts_with("filter.")) continue;
    if (key.contains('=')) return failure("--changed-since cannot turn off Git's {0}, which may run a program", key);
    overrides.push_back(key.str() + "=");
  }
  auto base = git({"merge-base", "--end-of-options", revision, "HEAD"});
  if (!base)
    return failure("Git finds no commit that '{0}' and HEAD share; a shallow clone must fetch it first. {1}", revision,
                   toString(base.takeError()));
  std::set<std::string> changed;
  for (const Strings& listing : {Strings{"diff", "--name-only", "--no-renames", "--no-ext-diff",
                                         "--ignore-submodules=dirty", "-z", StringRef(*base).trim().str(), "--"},
                                 Strings{"ls-files", "--others", "--exclude-standard", "-z"}}) {
    auto names = git(listing);
    if (!names) return names.takeError();
    for (const StringRef name : splitOn(*names, '\0')) {
      const std::string path = realPath(joinPath(top, name));
      const bool isUntracked = listing.front() == "ls-files";
      if ((!isUntracked && (isBuildFile(path) || path.ends_with("/cuvet.toml") || isFolder(path))) ||
          (isHeaderFile(path) && !isFile(path)))
        return std::nullopt;
      changed.insert(path);
    }
  }
  return changed;
}

}  // namespace cuvet
