#include "project/changes.h"

#include "project/git.h"
#include "project/project.h"
#include "support/files.h"

namespace cuvet {
namespace {

Expected<Strings> commandForTrackedChanges(const Git& git, const std::string& revision) {
  auto base = git.run({"merge-base", "--end-of-options", revision, "HEAD"});
  if (base)
    return Strings{"diff",
                   "--name-only",
                   "--no-renames",
                   "--no-ext-diff",
                   "--ignore-submodules=dirty",
                   "-z",
                   StringRef(*base).trim().str(),
                   "--"};
  const std::string problem = toString(base.takeError());
  // Before the first commit, every file is new.
  if (revision == "HEAD" && llvm::errorToBool(git.run({"rev-parse", "--verify", "HEAD"}).takeError()))
    return Strings{"ls-files", "--cached", "-z"};
  return failure("Git finds no commit that '{0}' and HEAD share; a shallow clone must fetch it first. {1}", revision,
                 problem);
}

}  // namespace

bool affectsEverySource(const std::string& path) {
  return isBuildFile(path) || path.ends_with("/cuvet.toml") || isFolder(path);
}

Expected<std::optional<std::set<std::string>>> filesChangedSince(const std::string& folder,
                                                                 const std::string& revision) {
  auto git = Git::open(folder);
  if (!git) return failure("--changed-since needs a Git work tree: {0}", toString(git.takeError()));
  if (Error error = git->turnOffFilters()) return failure("--changed-since {0}", toString(std::move(error)));
  auto tracked = commandForTrackedChanges(*git, revision);
  if (!tracked) return tracked.takeError();
  std::set<std::string> changed;
  const Strings untracked = {"ls-files", "--others", "--exclude-standard", "-z"};
  for (const Strings& listing : {*tracked, untracked}) {
    auto names = git->run(listing);
    if (!names) return names.takeError();
    for (const StringRef name : splitOn(*names, '\0')) {
      const std::string path = realPath(joinPath(git->top(), name));
      if ((listing != untracked && affectsEverySource(path)) || (isHeaderFile(path) && !isFile(path)))
        return std::nullopt;
      changed.insert(path);
    }
  }
  return changed;
}

}  // namespace cuvet
