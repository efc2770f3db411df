#include "project/changes.h"

#include "project/git.h"
#include "project/project.h"
#include "support/files.h"

namespace cuvet {

Expected<std::optional<std::set<std::string>>> filesChangedSince(const std::string& folder,
                                                                 const std::string& revision) {
  auto git = Git::open(folder);
  if (!git) return failure("--changed-since needs a Git work tree: {0}", toString(git.takeError()));
  if (Error error = git->turnOffFilters()) return failure("--changed-since {0}", toString(std::move(error)));
  auto base = git->run({"merge-base", "--end-of-options", revision, "HEAD"});
  if (!base)
    return failure("Git finds no commit that '{0}' and HEAD share; a shallow clone must fetch it first. {1}", revision,
                   toString(base.takeError()));
  std::set<std::string> changed;
  for (const Strings& listing : {Strings{"diff", "--name-only", "--no-renames", "--no-ext-diff",
                                         "--ignore-submodules=dirty", "-z", StringRef(*base).trim().str(), "--"},
                                 Strings{"ls-files", "--others", "--exclude-standard", "-z"}}) {
    auto names = git->run(listing);
    if (!names) return names.takeError();
    for (const StringRef name : splitOn(*names, '\0')) {
      const std::string path = realPath(joinPath(git->top(), name));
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
