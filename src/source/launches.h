#pragma once

#include <string>

namespace cuvet {

/// Visual Studio formats a launch as `kernel << <1, 2 >> > ()`, which nvcc accepts and Clang does not.
/// This joins the brackets, and every other byte keeps its offset.
void joinLaunchBrackets(std::string& text);

}  // namespace cuvet
