#include "engine/planner.h"

#include "facts/libraries.h"
#include "facts/limits.h"

namespace cuvet {
namespace {

/// The device pass with the oldest architecture, for which the libraries declare the least.
size_t oldestDevicePass(const Passes& passes, const PassSet& members) {
  size_t oldest = members.first();
  for (const size_t pass : members) {
    const auto rank = [&](size_t index) { return std::pair(passes[index].target->windows, passes[index].arch); };
    if (rank(pass) < rank(oldest)) oldest = pass;
  }
  return oldest;
}

/// An environment that stands in for another may not have the pass's architecture.
Arch archIn(const Environment& environment, const Pass& pass) {
  return std::max(pass.arch.value_or(Arch()), limitsOf(environment.release).archs.front());
}

bool suitsLibraries(const Subject& subject, Version release) {
  return llvm::all_of(subject.unit.command.libraries,
                      [&](const SuppliedLibrary& library) { return isKnownToSuit(library.part, release); });
}

/// Whether a parse with the headers of one release speaks for another.
bool areAlike(const Subject& subject, const Kinship& kinship, Version parsed, Version other) {
  return kinship.haveAlikeToolkits(parsed, other) && (parsed == other || suitsLibraries(subject, other));
}

/// Whether the cohort is a released pair with whatever host compiler suits it. A parse of torch costs as much as twenty
/// others, and its versions go with old and new standard libraries anyway.
bool takesAnyStandardLibrary(const Subject& subject, const Cohort& cohort) {
  const auto isPair = [&](const SuppliedLibrary& library) { return isReleasedPair(library.part, cohort.key.release); };
  const auto namesGcc = [&](size_t index) {
    return subject.targets[index].hostVersionNamed && !subject.targets[index].windows;
  };
  return llvm::any_of(subject.unit.command.libraries, isPair) && !cohort.key.standardLibrary.isLibcxx &&
         llvm::none_of(cohort.targets, namesGcc);
}

/// The targets that have no environment of their own, such as HIP, and whose code the first analysis could not read in
/// full because its headers lack a name.
TargetSet derailedTargetsWithoutEnvironment(const Job& first) {
  TargetSet derailed;
  for (const auto& entry : first.analysis.explained) {
    if (entry.explainer == Explainer::Cascade) derailed |= entry.targets;
  }
  return derailed & first.subject->targetsWhere([](const Target& target) { return !target.cuda; });
}

/// The oldest and the newest libstdc++, since the facts speak for those between them, and every libc++.
std::set<const Cohort*> cohortsForStandardLibraries(const Subject& subject, ArrayRef<Cohort> cohorts) {
  std::map<StandardLibrary, const Cohort*> withLibcxx;
  std::vector<const Cohort*> withLibstdcxx;
  for (const Cohort& cohort : cohorts) {
    if (cohort.key.standardLibrary.isLibcxx) {
      withLibcxx[cohort.key.standardLibrary] = &cohort;
    } else if (!takesAnyStandardLibrary(subject, cohort)) {
      withLibstdcxx.push_back(&cohort);
    }
  }
  std::set<const Cohort*> chosen;
  for (const Cohort* cohort : llvm::make_second_range(withLibcxx)) chosen.insert(cohort);
  if (withLibstdcxx.empty()) return chosen;
  const auto age = [](const Cohort* cohort) { return std::pair(cohort->key.standardLibrary, cohort->key.release); };
  chosen.insert(std::ranges::min(withLibstdcxx, {}, age));
  chosen.insert(std::ranges::max(withLibstdcxx, {}, age));
  return chosen;
}

/// Plans the parses of some targets in one environment.
class JobList {
 public:
  JobList(const Subject& subject, const Job* first)
      : subject_(subject),
        passes_(subject.passes),
        first_(first),
        isThorough_(first == nullptr || needsEveryParse(*first)) {}

  void add(const Environment& environment, int standard, const TargetSet& targets) {
    const Job pattern{&subject_, &environment, subject_.standardIn(environment.release, standard)};
    const bool hasHostParse = isLikeFirst(pattern);
    const PassSet scope = passes_.where([&](const Pass& pass) { return targets.contains(pass.targetIndex); });
    const PassSet bystanders = isThorough_ ? PassSet() : bystandersAmong(scope);
    for (const PassSet& kin : subject_.classes) {
      const PassSet members = (kin & scope) - bystanders;
      const PassSet device = members & passes_.device;
      const PassSet host = members - device;
      // A device pass reads the host's code too. Only the host branches of libraries are then left to the first
      // analysis.
      if (!device.empty()) addDeviceJob(pattern, isThorough_ ? device : members, bystanders);
      if (!host.empty() && !hasHostParse && (device.empty() || isThorough_)) addHostJob(pattern, host, bystanders);
    }
  }

  std::vector<Job> jobs;

 private:
  bool isLikeFirst(const Job& job) const {
    return first_ != nullptr && first_->environment == job.environment && first_->standard == job.standard &&
           first_->arch == job.arch;
  }

  /// The passes that need no further parse of their own. The first analysis has read their code, and a further parse
  /// only tests the libraries. Windows would get Linux's libraries anyway, and a device pass reads the host code too.
  PassSet bystandersAmong(const PassSet& scope) const {
    const bool hasLinux = !scope.isSubsetOf(passes_.windows);
    const bool needsHost = !scope.intersects(passes_.device) || first_->analysis.kinship.usesTemplatesOnHostAlone();
    PassSet bystanders;
    for (const PassSet& kin : subject_.classes) {
      const PassSet members = kin & scope;
      if ((hasLinux && members.isSubsetOf(passes_.windows)) || (!needsHost && !members.intersects(passes_.device)))
        bystanders |= members;
    }
    return bystanders;
  }

  void addDeviceJob(Job job, const PassSet& members, const PassSet& bystanders) {
    const size_t pass = oldestDevicePass(passes_, members & passes_.device);

    job.arch = archIn(*job.environment, passes_[pass]);
    job.assignment = {.members = members, .pass = pass, .bystanders = bystanders};
    if (!isLikeFirst(job)) push(std::move(job));
  }

  void addHostJob(Job job, const PassSet& members, const PassSet& bystanders) {
    const PassSet onLinux = members - passes_.windows;
    job.assignment = {.members = members,
                      .pass = (onLinux.empty() ? members : onLinux).first(),
                      .bystanders = bystanders - passes_.device};
    push(std::move(job));
  }

  void push(Job job) {
    if (first_ != nullptr) job.assignment.suppliedHeaders = first_->analysis.kinship.forgottenHeaders();
    jobs.push_back(std::move(job));
  }

  const Subject& subject_;
  const Passes& passes_;
  const Job* first_;
  bool isThorough_;
};

}  // namespace

std::vector<Cohort> cohortsOf(const Subject& subject) {
  std::map<std::tuple<EnvironmentKey, int, std::vector<Arch>>, TargetSet> byNeeds;
  for (const size_t index : subject.unit.targets) {
    const Target& target = subject.targets[index];
    if (!target.isNvcc() && target.compiler != Compiler::Clang) continue;
    const CompileCommand& command = subject.unit.command;
    byNeeds[{environmentKeyOf(target, command), standardOf(command, target), target.archs}].insert(index);
  }
  std::vector<Cohort> cohorts;
  for (const auto& [needs, targets] : byNeeds) {
    const auto& [key, standard, archs] = needs;
    cohorts.push_back({key, standard, archs, targets});
  }
  return cohorts;
}

std::vector<Cohort> takeNeededCohorts(std::vector<Cohort>& cohorts, const Job& first) {
  if (cohorts.empty()) return {};
  const Subject& subject = *first.subject;
  // Its own libraries cannot account for these errors, so each release must.
  if (!subject.unit.command.libraries.empty() && needsEveryParse(first)) return std::exchange(cohorts, {});
  const Kinship& kinship = first.analysis.kinship;
  const auto byStandard = [](const Cohort& a, const Cohort& b) { return a.standard < b.standard; };
  std::set<const Cohort*> chosen = cohortsForStandardLibraries(subject, cohorts);
  // The newest release is the likeliest to have the name that the first environment lacked.
  if (const TargetSet derailed = derailedTargetsWithoutEnvironment(first); !derailed.empty()) {
    cohorts.back().targets |= derailed;
    chosen.insert(&cohorts.back());
  }
  if (const Cohort& oldest = *llvm::min_element(cohorts, byStandard);
      std::max(oldest.standard, subject.leastStandard) < first.standard)
    chosen.insert(&oldest);
  // The newest libstdc++ of a release goes first, since that is what its default targets have.
  for (const Cohort& cohort : llvm::reverse(cohorts)) {
    const auto isAlike = [&](Version release) { return areAlike(subject, kinship, release, cohort.key.release); };
    // As a host pass, the first analysis has not seen the device branches of the libraries.
    const bool isCoveredByFirst = (!kinship.usesTemplates() || first.arch) && isAlike(first.environment->release);
    if (!isCoveredByFirst && llvm::none_of(chosen, [&](const Cohort* other) { return isAlike(other->key.release); }))
      chosen.insert(&cohort);
  }
  std::vector<Cohort> needed;
  std::vector<Cohort> left;
  std::ranges::partition_copy(cohorts, std::back_inserter(needed), std::back_inserter(left),
                              [&](const Cohort& cohort) { return chosen.contains(&cohort); });
  cohorts = std::move(left);
  return needed;
}

bool needsEveryParse(const Job& first) {
  return llvm::any_of(first.analysis.errors, [&](const OpenError& error) {
    const auto isOnLinux = [&](size_t index) {
      const Target& target = first.subject->targets[index];
      return target.cuda && !target.windows;
    };
    if (error.party == OpenError::Party::Part) return false;
    return error.party == OpenError::Party::Toolkit || llvm::any_of(error.entry.targets, isOnLinux);
  });
}

Job firstJob(const Subject& subject, const Environment& environment, const RunOptions& options) {
  int standard = 0;
  for (const size_t index : subject.unit.targets)
    standard = std::max(standard, standardOf(subject.unit.command, subject.targets[index]));
  Job job{.subject = &subject,
          .environment = &environment,
          .standard = subject.standardIn(environment.release, standard),
          .assignment = {.parsesEveryClass = !options.quick, .detail = options.detail}};
  // A large library is read once, as the device pass sees it, since that pass reads the host's code too.
  const Passes& passes = subject.passes;
  if (!subject.unit.command.libraries.empty() && !subject.unit.command.isNative() && !passes.device.empty())
    job.arch = archIn(environment, passes[oldestDevicePass(passes, passes.device)]);
  return job;
}

Expected<std::vector<Job>> jobsFor(const Subject& subject, ArrayRef<Cohort> cohorts, Environments& environments,
                                   const Job* first) {
  // Offline, one environment stands in for several.
  using Needs = std::tuple<const Environment*, int, std::vector<Arch>>;
  llvm::MapVector<Needs, TargetSet, std::map<Needs, unsigned>> merged;
  for (const Cohort& cohort : cohorts) {
    auto environment = environments.get(cohort.key);
    if (!environment) return environment.takeError();
    merged[{&*environment, cohort.standard, cohort.archs}] |= cohort.targets;
  }
  JobList list(subject, first);
  for (const auto& [needs, targets] : merged) list.add(*std::get<0>(needs), std::get<1>(needs), targets);
  return std::move(list.jobs);
}

TargetSet targetsJudgedByHeaders(const Subject& subject, const Kinship& kinship,
                                 ArrayRef<const Environment*> environments) {
  if (subject.unit.command.isNative()) return subject.unit.targets;
  return subject.targetsWhere([&](const Target& target) {
    if (!target.cuda || target.windows || target.compiler == Compiler::Dpcpp) return false;
    return llvm::any_of(environments, [&](const Environment* environment) {
      return areAlike(subject, kinship, environment->release, *target.cuda) &&
             kinship.haveAlikeLibraries(*target.cuda, environment->libraryRelease);
    });
  });
}

}  // namespace cuvet
