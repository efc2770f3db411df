#pragma once

#include <optional>

#include "support/text.h"

namespace cuvet {

/// An identifier that the commonly used headers of Windows, or Microsoft's compiler, declare.
struct WindowsName {
  /// Also true of a macro that stands for a type.
  bool isType = false;
  bool isMacro = false;
  /// Only a class, a scoped enumeration or a namespace declares it.
  bool isMemberOnly = false;
  /// False for the names of the C runtime and the compiler's intrinsics.
  bool needsSdkHeader = false;
};

std::optional<WindowsName> windowsName(StringRef name);

/// Whether it is a header of POSIX, Linux or GCC that Microsoft does not ship.
bool isAbsentOnWindows(StringRef header);

/// The macros that stand for nothing, a calling convention, a SAL annotation or a `__declspec`. Each is an empty
/// definition for Macro::fromText: "WINAPI", "_Out_writes_(...)".
ArrayRef<StringRef> windowsAnnotations();
std::optional<StringRef> windowsAnnotation(StringRef name);

}  // namespace cuvet
