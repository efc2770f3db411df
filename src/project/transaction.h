#pragma once

#include "source/edits.h"
#include "source/source_file.h"

namespace cuvet {

/// Edits that stand or fall together.
using Change = std::vector<Edit>;

/// Some changes, tried in memory.
struct Attempt {
  /// The project with the changes made.
  SourceFiles files;
  /// The changes, against the project as the transaction had it before.
  EditSet edits;
  /// Their positions in the proposal.
  std::vector<size_t> changes;
};

/// What a proof holds against an attempt.
struct Objection {
  std::string reason;
  /// The positions of the changes that may be to blame; empty if any may. Among several, the transaction finds out.
  std::vector<size_t> suspects;
};

using Proof = llvm::function_ref<Expected<std::vector<Objection>>(Attempt&)>;

/// What became of a change.
struct Outcome {
  /// A change that overlaps another must be worked out again from the new text.
  enum class Kind : uint8_t { Kept, Dropped, Overlapping };
  Kind kind = Kind::Kept;
  /// Why it was dropped.
  std::string reason;
};

/// The one way in which a user's sources are edited. Changes go into an overlay and stay only if a proof has nothing
/// against them. Then all files are written at once, or none.
class Transaction {
 public:
  /// Only what lies within `boundary`, a list of real paths, may be edited.
  Transaction(SourceFiles files, Strings boundary) : files_(std::move(files)), boundary_(std::move(boundary)) {}

  /// Keeps as many of `changes` as pass `proof` together. Their offsets are those of files().
  Expected<std::vector<Outcome>> propose(ArrayRef<Change> changes, Proof proof);

  /// The project with the changes that were kept.
  SourceFiles& files() { return files_; }
  Strings editedFiles() const;
  /// All the changes as one patch. What a patch cannot carry is left out, and named in `remarks`.
  Expected<std::string> patch(Strings& remarks) const;
  /// Writes each file in its own encoding. If any has changed since it was read, writes none.
  Error commit() const;

 private:
  struct EditedFile {
    std::unique_ptr<SourceFile> original;
    /// Against the original.
    clang::tooling::Replacements replacements;
  };

  std::optional<std::string> whyNotEditable(const Change& change);
  Error keep(const EditSet& edits);

  SourceFiles files_;
  Strings boundary_;
  std::map<std::string, EditedFile> edited_;
};

}  // namespace cuvet
