#pragma once

#include "engine/scheduler.h"

namespace cuvet {

// cuvet has one parser, and it is not nvcc's. So an error that it gives for every target may be its own doing, and
// stays open. But if it refuses a line in one target's own environment and accepts the file in another's, the code or
// the headers make the difference, and the error is a finding.

/// Holds the parses of one unit against each other.
class ErrorJudge {
 public:
  /// `first` is the analysis of all passes, and `further` are the parses in the targets' own environments, of which
  /// those `onWindows` have the stand-ins for Microsoft's headers.
  ErrorJudge(const Job& first, ArrayRef<Job> further, ArrayRef<Job> onWindows);

  /// Whether the targets differ in their errors, so that none can speak for another.
  bool targetsDisagree() const;
  /// Who has a part in the errors that all targets share, and that only a further target could show to be real.
  std::set<OpenError::Party> partiesWithoutWitness() const;
  /// Adds a target that the user did not ask for, with all of its parses.
  void addWitness(std::string name, ArrayRef<const Job*> jobs);

  /// The unit's whole ledger.
  Analysis finish() &&;

 private:
  using Line = std::pair<std::string, unsigned>;
  struct ComparedError {
    OpenError error;
    const Job* job = nullptr;
  };
  struct Witness {
    std::string name;
    std::set<Line> faults;
    /// Whether its parses include one that the libraries see as a device pass.
    bool hasFurtherParse = false;
  };

  void addFirst(const Job& first, const TargetSet& superseded);
  void addFurther(const Job& job);
  void addNewFindings(const Job& job);
  void addWindows(ArrayRef<Job> jobs);
  void settleOnWindows(OpenError error);
  void explain(Explainer explainer, const Unanalyzed& entry, const TargetSet& targets);
  void dropWhatRulesReport();
  void listWitnesses(const TargetSet& parsedFurther);
  std::set<Line> errorLinesOf(size_t target) const;
  TargetSet targetsProvenBy(const ComparedError& seen) const;
  const Witness* witnessAgainst(const ComparedError& seen) const;

  const Subject& subject_;
  TargetSet windows_;
  /// nvcc and Clang on x86 Linux, whose code a parse reads with no allowances.
  TargetSet native_;
  Analysis merged_;
  size_t firstFindings_ = 0;
  /// Those after them come from the parses for Windows.
  size_t linuxFindings_ = 0;
  std::vector<ComparedError> errors_;
  std::vector<Witness> witnesses_;
};

}  // namespace cuvet
