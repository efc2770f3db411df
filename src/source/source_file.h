#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringMap.h>

#include "model/finding.h"
#include "source/directives.h"

namespace cuvet {

/// A source file and its directives, read once however many compile commands reach it.
class SourceFile {
 public:
  static constexpr size_t kSizeLimit = size_t{32} << 20;

  static Expected<std::unique_ptr<SourceFile>> read(const std::string& path);
  static Expected<std::unique_ptr<SourceFile>> fromText(std::string path, std::string text);

  std::string path;
  std::string text;
  std::string contentDigest;
  std::vector<Directive> directives;
  /// The identifiers outside directives.
  llvm::DenseSet<StringRef> identifiers;
  /// The macro of an include guard around the whole file.
  StringRef guard;

  Location locate(unsigned offset, unsigned length) const;
  Location locate(const Token& token) const { return locate(token.offset, token.end - token.offset); }
  Location locate(const Directive& directive) const { return locate(directive.begin, directive.end - directive.begin); }
  /// Without its line end. Lines count from 1.
  StringRef line(unsigned number) const;
  unsigned lineStart(unsigned number) const;
  /// How many directives begin at or before `offset`.
  unsigned directivesBefore(unsigned offset) const;
  /// The position of the #endif of the conditional that has an arm at `arm`.
  unsigned endifOf(unsigned arm) const;

 private:
  Error scan();
  Error linkArms();
  std::vector<unsigned> lineStarts_;
};

/// Source files by path. Links to one file give one object, under its real path. A copy is cheap, and keeps its own
/// overlay.
class SourceFiles {
 public:
  Expected<const SourceFile&> get(StringRef path);
  /// Without its line end; empty if there is no such line.
  std::string lineAt(const Location& location);
  /// isFile, remembered.
  bool exists(StringRef path);
  /// From now on the file reads as `text`. Nothing is written.
  Error overlay(StringRef path, std::string text);
  /// Frees the files within a real path. Nothing may point into them any more.
  void forget(StringRef folder);

 private:
  const std::string& resolve(StringRef path);

  llvm::StringMap<std::string> realPaths_;
  llvm::StringMap<std::shared_ptr<const SourceFile>> files_;
  llvm::StringMap<bool> existence_;
};

}  // namespace cuvet
