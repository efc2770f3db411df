#pragma once

#include "build/command.h"

namespace cuvet {

/// Turns a path as a command spells it into the absolute path of that file on this machine.
using PathResolver = std::function<std::string(StringRef written, StringRef directory)>;

/// Resolves against the directory, and reads backslashes as separators.
std::string resolveLocally(StringRef written, StringRef directory);

/// Splits an options file or a list of flags into words, as its system would. Nothing in it is an operator.
Strings splitCommandLine(StringRef line);
Strings splitWindowsCommandLine(StringRef line);
/// In lower case, without its folder and `.exe`.
std::string programName(StringRef path);
/// Where the compiler stands: after variable assignments and launchers such as ccache or `cmake -E env`.
size_t compilerPosition(ArrayRef<std::string> arguments);
bool isWindowsPath(StringRef path);
/// Whether the program is nvcc, GCC, Clang, MSVC or one of their usual wrappers.
bool isCompilerName(StringRef program);
/// Whether the flag shows that a command is in nvcc's spelling.
bool isNvccFlag(StringRef flag);

/// Applies flags in the spelling that `command.usesNvcc` says. Returns the source files among them.
Expected<Strings> applyFlags(CompileCommand& command, ArrayRef<std::string> flags,
                             const PathResolver& resolve = resolveLocally);

/// The commands for each source that a whole command line compiles: launcher, compiler, flags and files.
Expected<std::vector<CompileCommand>> parseCommandLine(ArrayRef<std::string> arguments, const std::string& directory,
                                                       const PathResolver& resolve = resolveLocally);

}  // namespace cuvet
