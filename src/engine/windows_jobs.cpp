#include "engine/windows_jobs.h"

#include "facts/limits.h"

namespace cuvet {
namespace {

ArrayRef<PassSet> classesToParse(const Subject& subject) {
  // The headers of torch and Python are configured for Linux.
  if (subject.dialect.standard == 0 || subject.unit.command.hasLibrary("torch")) return {};
  return subject.classesOnWindows;
}

/// A device pass reads the host's code too.
size_t passToParse(const Job& first, const PassSet& members) {
  const Passes& passes = first.subject->passes;
  const auto merit = [&](size_t index) {
    const Version release = environmentKeyOf(*passes[index].target).release;
    return std::tuple(passes[index].device, release == first.environment->release, release);
  };
  size_t best = members.first();
  for (const size_t pass : members) best = merit(pass) > merit(best) ? pass : best;
  return best;
}

EnvironmentKey keyOf(const Pass& pass) { return {environmentKeyOf(*pass.target).release, {.isWindows = true}}; }

}  // namespace

std::set<EnvironmentKey> windowsKeysFor(const Job& first) {
  std::set<EnvironmentKey> keys;
  for (const PassSet& members : classesToParse(*first.subject))
    keys.insert(keyOf(first.subject->passes[passToParse(first, members)]));
  return keys;
}

std::vector<Job> windowsJobsFor(const Job& first, Environments& environments) {
  const Subject& subject = *first.subject;
  PassSet bystanders = subject.passes.msvc;
  for (const PassSet& members : classesToParse(subject)) bystanders -= members;
  std::vector<Job> jobs;
  for (const PassSet& members : classesToParse(subject)) {
    const size_t index = passToParse(first, members);
    const Pass& pass = subject.passes[index];
    auto environment = environments.get(keyOf(pass));
    if (llvm::errorToBool(environment.takeError())) return {};
    Job job{&subject, &*environment,
            subject.standardIn(environment->release, standardOf(subject.unit.command, *pass.target))};
    if (pass.arch) job.arch = std::max(*pass.arch, limitsOf(environment->release).archs.front());
    job.assignment = {.members = members,
                      .pass = index,
                      .bystanders = bystanders,
                      .suppliedHeaders = first.analysis.kinship.forgottenHeaders()};
    jobs.push_back(std::move(job));
  }
  return jobs;
}

}  // namespace cuvet
