#pragma once

#include "jobs/port/own_declarations.h"

namespace cuvet {

/// Which spellings of the toolkit's names are the project's own, so that each is spelt alike where it is declared and
/// where it is used.
///
/// A declaration keeps its name if every use can be told from the toolkit's: by its scope, by a qualifier or by a
/// parse. If one cannot, or if the declaration only stands in for the toolkit's in some builds, the name is translated
/// in all places, members too. That keeps the meaning whichever each place meant. Where it cannot be done, since HIP
/// has no such name or the project uses that too, the place is doubtful.
class OwnNames {
 public:
  enum class Owner : uint8_t {
    Toolkit,
    Project,
    /// It is translated, though it may be the project's.
    Both,
    Doubtful
  };

  explicit OwnNames(const PortSources& sources);

  /// Of the name at `index` in the file's outline.
  Owner ownerAt(const PortFile& file, size_t index) const;
  /// Whether something that is compiled with `file` declares the name, and it is not translated.
  bool isKept(const PortFile& file, StringRef name) const;

 private:
  struct Entry {
    OwnDeclaration declaration;
    bool standsIn = false;
  };
  using Entries = std::vector<const Entry*>;

  void markScopes(const PortFile& file, ArrayRef<OwnDeclaration> declarations);
  void addEntries(ArrayRef<OwnDeclaration> declarations);
  void findSharedNames(const PortFile& file);
  void findRenamedNames();
  Entries visibleIn(const PortFile& file, StringRef name) const;
  bool isPlainlyToolkits(const PortFile& file, size_t index, const Entries& visible) const;
  bool mayBeToolkits(const PortFile& file, size_t index, const Entries& visible) const;

  const PortSources& sources_;
  std::deque<Entry> entries_;
  /// Those that are not local. A file's many declarations of one name in one kind of scope are here once.
  llvm::StringMap<Entries> byName_;
  /// The names with a declaration that stands in for the toolkit's, or a use that may mean either.
  llvm::StringSet<> shared_;
  /// Those of them that are translated in all places.
  llvm::StringSet<> renamed_;
  /// The declared names that some file uses with no declaration of the project's in sight.
  llvm::StringSet<> usedAsToolkits_;
  /// For each file, the tokens that are declarations, that mean a local one, and that stand in the scope of another.
  std::vector<llvm::BitVector> declaring_;
  std::vector<llvm::BitVector> local_;
  std::vector<llvm::BitVector> inScope_;
};

/// Whether the name at `index` follows `.`, `->` or the name of a class or namespace.
bool isQualified(const TokenOutline& tokens, size_t index);

}  // namespace cuvet
