#pragma once

#include "engine/environments.h"
#include "engine/scheduler.h"

namespace cuvet {

// After a unit's first analysis, the planner picks the further parses that it needs:
//
//  - one environment for each group of releases that declare different things for the file. If it uses Thrust, CUB or
//    another C++ library of the toolkit's, that is every release;
//  - those of the oldest and the newest libstdc++, of each libc++, and of the oldest standard, among its targets.
//
// Should these not agree, every target is parsed in its own environment.
//
// Targets with other libraries have other units. Such a unit is first read in an environment of its own, and each
// release that its libraries are not known to suit gets a parse.

/// Targets that read the same headers in the same way.
struct Cohort {
  EnvironmentKey key;
  int standard = 0;
  std::vector<Arch> archs;
  TargetSet targets;
};

/// The subject's targets that have a CUDA environment, oldest release first.
std::vector<Cohort> cohortsOf(const Subject& subject);

/// Takes from `cohorts` those that must be parsed even if `first` found nothing.
std::vector<Cohort> takeNeededCohorts(std::vector<Cohort>& cohorts, const Job& first);

/// Whether `first` has errors that the targets' own environments must confirm or refute, class by class and on each
/// side.
bool needsEveryParse(const Job& first);

/// The analysis of all the subject's passes.
Job firstJob(const Subject& subject, const Environment& environment, const RunOptions& options);

/// The parses of `cohorts` that `first` has not done. Without `first`, all of them.
Expected<std::vector<Job>> jobsFor(const Subject& subject, ArrayRef<Cohort> cohorts, Environments& environments,
                                   const Job* first);

/// The targets on Linux for which one of `environments` has their release's headers, or ones that declare the same.
TargetSet targetsJudgedByHeaders(const Subject& subject, const Kinship& kinship,
                                 ArrayRef<const Environment*> environments);

}  // namespace cuvet
