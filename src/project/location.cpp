#include "project/location.h"

#include <pwd.h>
#include <unistd.h>

#include <filesystem>

#include <llvm/Support/FileSystem.h>

#include "support/distrust.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// The projects at or above `folder`, innermost first, as far as the Git work tree.
Strings projectsAround(std::string folder) {
  Strings tops;
  for (; !folder.empty(); folder = parentPath(folder)) {
    if (isProjectTop(folder)) tops.push_back(folder);
    if (llvm::sys::fs::exists(joinPath(folder, ".git"))) break;
  }
  return tops;
}

/// Whether the machine's own programs are kept below the folder.
bool isWiderThanAProject(const std::string& folder) {
  Strings shared = {"/usr/bin", "/usr/local/bin", "/opt", "/tmp"};
  if (const passwd* user = getpwuid(getuid())) shared.emplace_back(user->pw_dir);
  // Containers often point HOME at the checkout.
  if (const auto home = environment("HOME"); home && !isProjectTop(*home)) shared.push_back(*home);
  return llvm::any_of(shared, [&](const std::string& path) { return isWithin(realPath(path), folder); });
}

bool isWithinWorkingFolder(StringRef folder) {
  const std::string here = realPath(".");
  return here != "/" && isWithin(folder, here);
}

/// Splits the path at the first link that placeOf keeps: into the real folder that holds the link, and the rest. With
/// no such link the rest is empty.
std::pair<std::string, std::string> splitAtKeptLink(StringRef path) {
  const std::string absolute = resolveDots(absolutePath("."), path);
  std::string current = "/";
  for (StringRef rest = StringRef(absolute).ltrim('/'); !rest.empty(); rest = rest.split('/').second) {
    const std::string next = joinPath(current, rest.split('/').first);
    if (!llvm::sys::fs::is_symlink_file(next)) {
      current = next;
      continue;
    }
    const std::string target = realPath(next);
    const bool liesInProject = !llvm::all_of(projectsAround(current), isWiderThanAProject) ||
                               (isWithinWorkingFolder(current) && projectsAround(target).empty());
    if (!isFolder(next) || liesInProject) return {current, rest.str()};
    current = target;
  }
  return {current, ""};
}

}  // namespace

bool isProjectTop(StringRef folder) {
  return isFile(joinPath(folder, "cuvet.toml")) || llvm::sys::fs::exists(joinPath(folder, ".git"));
}

std::string repositoryAround(const std::string& project) {
  const Strings tops = projectsAround(project);
  const bool isInGit = !tops.empty() && llvm::sys::fs::exists(joinPath(tops.back(), ".git"));
  // Without Git in its container, a job gets the files alone.
  for (const char* variable : {"GITHUB_WORKSPACE", "CI_PROJECT_DIR"}) {
    const auto value = environment(variable);
    if (!value) continue;
    std::string workspace = realPath(*value);
    if (isWithin(project, workspace) && (!isInGit || isWithin(workspace, tops.back()))) return workspace;
  }
  return isInGit ? tops.back() : project;
}

std::string placeOf(StringRef path) {
  const auto [folder, rest] = splitAtKeptLink(path);
  return joinPath(folder, rest);
}

std::string homeFolderOf(StringRef path) {
  const std::string real = splitAtKeptLink(path).first;
  return isFolder(real) ? real : parentPath(real);
}

Expected<std::string> pathToWrite(StringRef path, StringRef projectRoot) {
  const std::string place = placeOf(path);
  std::error_code error;
  const std::string real = std::filesystem::weakly_canonical(place, error);
  if (error) return failure("cannot write {0}: {1}", displayPath(place), error.message());
  if (real != place && !isWithin(real, projectRoot)) {
    return failure("a link leads {0} out of the project, to {1}; nothing was written", displayPath(place), real);
  }
  return real;
}

void distrustProjects(const Strings& paths) {
  Strings folders;
  for (const std::string& path : pathsOrHere(paths)) {
    appendUnique(folders, homeFolderOf(path));
    appendUnique(folders, homeFolderOf(realPath(path)));
  }
  for (const std::string& folder : folders) {
    Strings tops = projectsAround(folder);
    tops.push_back(folder);
    if (isWithinWorkingFolder(folder)) tops.push_back(realPath("."));
    for (const std::string& top : tops) {
      if (isWiderThanAProject(top)) {
        distrustFolder(top);
      } else {
        distrustTree(top);
      }
    }
  }
}

}  // namespace cuvet
