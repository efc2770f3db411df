#pragma once

#include <map>
#include <memory>
#include <vector>

#include <llvm/ADT/MapVector.h>

#include "guards/header_search.h"
#include "guards/macro_table.h"

namespace cuvet {

// Preprocesses a file for all its passes at once. Where an ordinary preprocessor is either inside an arm or outside
// it, this one holds the set of passes that are inside, and a macro has a definition for each set of passes.
//
//   #include <cuda.h>                   every pass now sees CUDA_VERSION, each with its own release's value
//   #if CUDA_VERSION >= 13000           splits them into {13.0, 13.1, ...} and the rest
//   #define NEW_API                     defined for the first set alone
//   #endif
//   #ifdef NEW_API                      splits them the same way again
//
// A condition is evaluated for one pass while noting which others would have got the same answer to every question
// that it asked. Those are settled together, so the cost follows the number of distinct answers, not of targets.
// Toolkit and standard headers are not read: what they define and include in each release is in the facts.

/// How the passes that reached a condition decided it.
struct Decision {
  PassSet whenTrue;
  PassSet whenFalse;
  PassSet undecided;
  /// Whether it asks about the target, and so cannot be left to the environment's headers.
  bool targeted = false;
  /// The version macros that it tests, each with the passes that have not included its header.
  llvm::SmallDenseMap<StringRef, PassSet, 1> withoutVersionHeader;

  PassSet& passesWhere(Truth truth);
};

struct Inclusion {
  const SourceFile* from = nullptr;
  /// Null for -include.
  const Directive* directive = nullptr;
  HeaderName written;
  FoundHeader found;
  /// The file that was entered, if it is the project's or external.
  const SourceFile* file = nullptr;
  PassSet passes;
};

struct FileTrace {
  const SourceFile* source = nullptr;
  bool external = false;
  /// The passes that read the text before each directive, and last the text after them all.
  std::vector<PassSet> live;
  /// Those of `live` that are there only because a condition could not be decided.
  std::vector<PassSet> doubtful;
  /// Whether each of those stretches is inside an arm that asks about the target, here or around the #include.
  std::vector<bool> targeted;
  std::map<unsigned, Decision> decisions;
  /// The path by which it was first opened. Its quoted includes are looked for beside that, even if it is a link.
  std::string openedAs;

  const PassSet& liveAt(unsigned offset) const { return live[source->directivesBefore(offset)]; }
  /// The passes that surely reach `directive`.
  PassSet reaching(const Directive& directive) const;
};

struct Trace {
  explicit Trace(const Passes& passes) : passes(passes), visibility(passes), macros(passes, visibility) {}

  const Passes& passes;
  /// As they stand at the end of the file.
  Visibility visibility;
  MacroTable macros;
  /// In the order first entered, from the source file on.
  llvm::MapVector<const SourceFile*, FileTrace> files;
  std::vector<Inclusion> inclusions;

  const SourceFile& mainFile() const { return *files.front().first; }
  const FileTrace* find(const SourceFile* file) const;
  /// The project's files, without the external ones.
  auto projectFiles() const {
    return llvm::make_filter_range(llvm::make_second_range(files),
                                   [](const FileTrace& file) { return !file.external; });
  }
  /// The passes for which the project includes a header that they should have and that is nowhere to be found.
  PassSet passesMissing(const Inclusion& inclusion) const;
  /// The #include lines that lead from the source file to `file`, innermost first.
  std::vector<Note> includeChain(const SourceFile* file, const PassSet& passes) const;
};

Expected<std::unique_ptr<Trace>> traceFile(const Passes& passes, const HeaderSearch& search, SourceFiles& files);

}  // namespace cuvet
