#pragma once

#include "engine/run_options.h"
#include "project/settings.h"

namespace cuvet {

/// Which versions of a library have one name or header.
struct LibraryEntry {
  std::string name;
  std::string library;
  std::vector<Version> having;
  std::vector<Version> lacking;
  /// Those whose headers could not be had.
  std::vector<Version> unread;
  /// The headers in which a name was sought.
  Strings headers;
};

/// The library that a name or header belongs to by its look; empty if none.
std::string libraryOfName(StringRef name);

/// `library` is a target's part, such as `torch` or `torch@2.4..`. The name is sought in `headers`, or else in the
/// library's main ones.
Expected<LibraryEntry> lookUpInLibrary(StringRef name, StringRef library, const Strings& headers,
                                       const Settings& settings, const RunOptions& options);

}  // namespace cuvet
