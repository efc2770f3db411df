#pragma once

#include "build/command.h"

namespace cuvet {

/// Adds what torch's extension builder does in this version. The command's own flags keep the last word.
void addTorchBuilderFlags(CompileCommand& command, Version torch);

/// The standard that it chooses where the extension names none.
int standardOfTorchBuilder(Version torch);

}  // namespace cuvet
