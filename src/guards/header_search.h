#pragma once

#include <cstdint>

#include "build/command.h"
#include "facts/family.h"
#include "source/source_file.h"

namespace cuvet {

/// The folders that the environment adds to every compile command.
struct MachineHeaders {
  Strings toolkitFolders;
  Strings systemFolders;
  /// Whether the system's are the stand-ins for Microsoft's.
  bool isWindows = false;
};

struct FoundHeader {
  enum class Kind : uint8_t {
    Project,
    /// Someone else's, found through -isystem, on the system or in a copy of CCCL: read for its macros and includes,
    /// never reported on.
    External,
    /// These three are known from the facts, whether the environment has them or not.
    Toolkit,
    Standard,
    Windows,
    /// Comes with HIP or SYCL.
    OtherVendor,
    Missing,
  };

  Kind kind = Kind::Missing;
  /// Empty if the environment does not have it.
  std::string path;
  /// The name by which Linux finds it, which differs from the one written in letter case or slashes alone.
  std::string name;
};

/// Whether only Windows has a header of this name. Names such as share.h and GL/gl.h do not count, because projects and
/// Linux packages use them too.
bool isSurelyWindowsHeader(const HeaderName& header);
/// Whether, on Windows, this header of the SDK or the toolkit is windows.h or includes it.
bool bringsInWindowsH(StringRef name);

/// Finds #included files for one compile command.
class HeaderSearch {
 public:
  HeaderSearch(const CompileCommand& command, const MachineHeaders& machine, SourceFiles& files);

  /// `includer` is the path by which the including file was opened, links and all. It may be empty.
  FoundHeader find(const HeaderName& header, StringRef includer, bool next = false) const;

  /// The command's folders, without those of whichever toolkit it was written for.
  Strings projectFolders;
  Strings externalFolders;
  /// Those of the target's libraries, which come before the toolkit's.
  Strings libraryFolders;
  /// The parts of CCCL, such as "thrust", of which a project folder holds a copy.
  Strings copiedLibraries;

 private:
  std::optional<FoundHeader> findExactly(const HeaderName& header, StringRef includer, bool next) const;

  const CompileCommand& command_;
  const MachineHeaders& machine_;
  SourceFiles& files_;
};

}  // namespace cuvet
