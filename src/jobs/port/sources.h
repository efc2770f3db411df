#pragma once

#include <deque>

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringSet.h>

#include "jobs/port/token_outline.h"
#include "parse/ownership.h"
#include "project/project.h"
#include "source/directives.h"
#include "source/include_paths.h"
#include "support/encoding.h"

namespace cuvet {

/// A file to translate. It is read as tokens alone, so it need not parse or even balance its #ifs.
struct PortFile {
  struct Include {
    HeaderName header;
    /// The position of its `#`.
    size_t index = 0;
  };

  PortFile(size_t number, std::string path, Encoding encoding, std::string decoded);
  PortFile(const PortFile&) = delete;

  /// Its position among the files.
  size_t number;
  std::string path;
  /// Below the output folder.
  std::string name;
  Encoding encoding;
  std::string text;
  TokenOutline outline;
  std::vector<Directive> directives;

  /// Those of every arm. One that is computed is here once for each file that it may name.
  std::vector<Include> includes;
  /// The files that include it, directly or not, and itself.
  llvm::BitVector readers;
  /// Whether it is included, and only ever under an #if or in place of a header of the toolkit.
  bool isOptional = false;
  /// Thrust's headers that it or the project's headers which it reads include.
  std::set<std::string> thrustHeaders;
  /// Whether <cuda.h> is included, and whether symbols are looked up by name, by anything that is compiled with it.
  bool seesDriverHeader = false;
  bool seesSymbolLookup = false;

  bool reads(const PortFile& header) const { return header.readers.test(number); }
  bool isCompiledWith(const PortFile& other) const { return readers.anyCommon(other.readers); }
};

/// Whether the #include finds its file before any folder of the path is searched.
bool isBeside(const HeaderName& header, const PortFile& file);

struct MacroDefinition {
  /// Null for one from the flags.
  const PortFile* file = nullptr;
  Macro macro;
};

/// Until the includes have been followed, any definition may.
bool mayHoldIn(const MacroDefinition& definition, const PortFile& file);

/// What is to be ported, and what can be told of it before any one file is translated.
struct PortSources {
  std::string root;
  /// The release to port to.
  Version hip;
  std::deque<PortFile> files;
  /// Files that are not source, to be copied: pairs of path and name.
  std::vector<std::pair<std::string, std::string>> others;
  std::vector<Unanalyzed> unreadable;
  /// The sources that were passed over since the output folder, which holds them, is inside the input.
  Strings withinOutput;
  Strings includeFolders;

  /// Every #define and -D.
  llvm::StringMap<std::vector<MacroDefinition>> macros;
  /// The macros that some #include names its file by.
  llvm::StringSet<> headerMacros;
  /// Each alias of a namespace, such as `cg`, with what it stands for.
  llvm::StringMap<std::string> aliases;
  /// Each alias of a type that is one word long: where it is declared, and that word.
  llvm::StringMap<std::vector<std::pair<const PortFile*, StringRef>>> typeAliases;
  /// The paths of `files`, in the same order.
  FileIndex paths;
  Ownership ownership;

  /// The definitions of a macro that may hold in `file`.
  std::vector<const Macro*> definitionsOf(StringRef name, const PortFile& file) const;
  /// No include path need be known: a name stands for the file beside `from`, or else for every one that ends in it.
  std::vector<const PortFile*> filesNamed(StringRef name, const PortFile& from) const;
};

/// Finds the files under `selection`'s folders, or its files, with those that they include. Nothing under `output`.
Error gatherSources(const Selection& selection, const std::string& output, PortSources& sources);

/// Notes the file's macros and aliases.
void survey(const PortFile& file, PortSources& sources);
/// What `file` includes, in any arm, by the macros that are known so far.
std::vector<PortFile::Include> includesOf(const PortFile& file, PortSources& sources);
/// Works out which files read which, and what follows from that.
void followIncludes(PortSources& sources);

/// Where a toolkit is installed, parses the files in which a name may be the toolkit's or the project's.
void settleDoubtfulNames(const Selection& selection, PortSources& sources);

}  // namespace cuvet
