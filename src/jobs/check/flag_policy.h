#pragma once

#include <map>

#include "project/project.h"

namespace cuvet {

/// A build's commands were written for one toolchain, and its scripts may choose other flags for another. This
/// decides, for a fault in such flags, on which targets it is an error, on which a warning, and where it is dropped.
class FlagPolicy {
 public:
  explicit FlagPolicy(Project& project) : project_(project) {}

  /// What is left of the finding. The rest is entered in `ledger`.
  std::vector<Finding> apply(Finding finding, const Unit& unit, Ledger& ledger);
  /// Whether the build scripts visibly choose this flag by toolchain.
  bool buildFilesHandle(const FlagFault& flag);

  /// The targets with the very toolchain that the command was written for.
  TargetSet targetsLikeTheBuild(const CompileCommand& command);
  /// The paths of the build scripts. The top one, which is the likeliest to count, is first.
  const Strings& buildFiles();

 private:
  Project& project_;
  std::map<std::string, std::optional<Version>> releases_;
  std::optional<Strings> buildFiles_;
  std::map<FlagFault, bool> handled_;
};

/// Joins the findings about flags that say the same thing, so that each stands once for the project.
void joinFlagFindings(std::vector<Finding>& findings);

}  // namespace cuvet
