#pragma once

#include "model/explainer.h"
#include "model/finding.h"

namespace cuvet {

enum class Verdict : uint8_t { Ok, Fails, Unknown };
StringRef spelling(Verdict verdict);

/// An open entry: why some targets' verdicts cannot be `ok`.
struct Unanalyzed {
  /// The source file, or whatever else could not be read.
  std::string file;
  std::string reason;
  TargetSet targets;
  /// Where in the project it arose, if at one place.
  Location place;
  /// What it is, in words that stay the same when lines move: for an error, its diagnostic and the name at fault.
  /// Empty where `reason` is that already.
  std::string identity;
  /// Of a file's errors only the first for each target is worth showing, since the others may follow from it.
  bool isParseError = false;

  StringRef what() const { return identity.empty() ? reason : identity; }
};

/// Something that was set aside, and by what.
struct Explained {
  Explainer explainer = Explainer::Rule;
  /// The source file.
  std::string file;
  /// Where it first arose.
  Location place;
  std::string subject;
  TargetSet targets;
  size_t count = 1;
  /// Whether the user's own word hides an error by it.
  bool hidesError = false;
};

/// One parse of a source file, and the targets that it speaks for.
struct ParseRecord {
  std::string file;
  std::string description;
  TargetSet targets;
};

/// Where everything ends that bears on a verdict: it is reported, explained away or open.
struct Ledger {
  std::vector<Finding> findings;
  std::vector<Unanalyzed> unanalyzed;
  std::vector<Explained> explained;
  std::vector<ParseRecord> parses;
  /// What a baseline took out of the first two. It counts for the verdicts, and not for the exit status.
  std::vector<Finding> acceptedFindings;
  std::vector<Unanalyzed> acceptedUnanalyzed;

  /// The only place where a verdict is made.
  Verdict verdict(size_t target) const;
  size_t count(Severity severity) const;
  size_t errorsOn(size_t target) const;
  /// The errors that suppressions, cuvet.toml and the baseline keep out of `findings`.
  size_t hiddenErrorsOn(size_t target) const;
  /// Records that `finding` does not stand as it was found on `targets`.
  void setAside(Explainer explainer, const Finding& finding, const TargetSet& targets);
  /// Moves the findings that `applies` to from the reported ones to those explained away.
  void setAsideIf(Explainer explainer, llvm::function_ref<bool(const Finding&)> applies);
};

/// Joins the entries that say the same, and sorts them by file. Errors keep their order within a file.
void mergeUnanalyzed(std::vector<Unanalyzed>& entries);
/// Leaves of each file's errors the first for each target.
void keepFirstErrors(std::vector<Unanalyzed>& entries);

// The form in which workers and the cache hold a ledger. It is not the published JSON.
llvm::json::Value toJSON(const Ledger& ledger);
bool fromJSON(const llvm::json::Value& value, Ledger& ledger, llvm::json::Path path);
llvm::json::Value toJSON(const Unanalyzed& entry);
bool fromJSON(const llvm::json::Value& value, Unanalyzed& entry, llvm::json::Path path);

}  // namespace cuvet
