#pragma once

#include "build/command_line.h"

namespace cuvet {

/// One program that a script runs.
struct ShellCommand {
  /// Expanded and without redirections. Assignments to its environment come first.
  Strings words;
  std::string folder;
  /// The positions of the words that hold a variable or a command whose value is not known. It stays as written.
  std::vector<size_t> unexpanded;
};

/// The commands that a script may run, from every arm of its conditions and every turn of its loops. Nothing is run.
std::vector<ShellCommand> readShell(StringRef script, const std::string& folder,
                                    const PathResolver& resolve = resolveLocally);
/// The same for words that have been split already.
std::vector<ShellCommand> readShellWords(const Strings& words, const std::string& folder, const PathResolver& resolve);

/// Whether the word is NAME=value.
bool isAssignment(StringRef word);

}  // namespace cuvet
