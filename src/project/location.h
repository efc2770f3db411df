#pragma once

#include "support/text.h"

namespace cuvet {

/// The paths that the user typed, or the working folder if there are none.
inline Strings pathsOrHere(const Strings& typed) { return typed.empty() ? Strings{"."} : typed; }

/// Whether the folder has a cuvet.toml or is the top of a Git work tree.
bool isProjectTop(StringRef folder);

/// The folder from which a CI service takes the paths of a report: the top of the Git work tree around a project.
std::string repositoryAround(const std::string& project);

/// `path` made absolute, with the links resolved that lead to a project. A link that lies in a project, and any link
/// to a file, is kept: it belongs where it is, wherever it points.
std::string placeOf(StringRef path);

/// The real folder that holds the first link of placeOf(path); without one, the path or the file's folder.
std::string homeFolderOf(StringRef path);

/// The real path of a file that a command is to write. It is refused if a link leads it out of the project.
Expected<std::string> pathToWrite(StringRef path, StringRef projectRoot);

/// From now on no program is run from the projects that these files and folders lie in, nor from the current folder's
/// if there are none. A home or system folder is no project, and only the programs directly in it are refused.
void distrustProjects(const Strings& paths);

}  // namespace cuvet
