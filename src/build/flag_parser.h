#pragma once

#include <deque>

#include "build/command_line.h"
#include "build/nvcc_options.h"

namespace cuvet {

/// Reads the flags of nvcc, or of GCC, Clang and MSVC, into a compile command.
class FlagParser {
 public:
  FlagParser(CompileCommand& command, const PathResolver& resolve) : command_(command), resolve_(resolve) {}

  /// Returns the source files that were named.
  Expected<Strings> parse(ArrayRef<std::string> flags);
  /// What `-x` said.
  std::optional<Language> language() const { return language_; }

 private:
  using Words = std::deque<std::string>;

  Error parseNvccFlag(const std::string& flag, Words& rest);
  Error parseHostFlag(const std::string& flag, Words& rest);
  /// Handles the flags that cl reads otherwise than GCC would. Returns whether this is one.
  bool takeMsvcFlag(const std::string& flag, Words& rest);
  Error apply(NvccOption::Role role, StringRef name, StringRef value, Words& rest);
  Error applyArchitecture(StringRef option, StringRef value);
  Error applyStandard(StringRef value);
  Error readOptionsFile(StringRef path, Words& rest);

  CompileCommand& command_;
  const PathResolver& resolve_;
  Strings sources_;
  std::optional<Language> language_;
  /// The last `-arch`. As `sm_80` it also asks for machine code, unless `-code` says otherwise.
  std::optional<Arch> shorthandArch_;
  bool impliesCode_ = false;
  bool hasCodeOption_ = false;
  unsigned optionsFilesRead_ = 0;
};

}  // namespace cuvet
