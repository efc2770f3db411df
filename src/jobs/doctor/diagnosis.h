#pragma once

#include <map>

#include "jobs/doctor/combination.h"
#include "model/version.h"

namespace cuvet {

struct DoctorRequest {
  std::string build;
  std::string binary;
  /// A GPU and a driver's CUDA release to judge by, in place of this machine's.
  std::optional<Arch> gpu;
  std::optional<Version> driver;
};

/// Named values, such as "nvcc.version", that describe a machine and a build.
using Survey = std::map<std::string, std::string>;

struct Diagnosis {
  struct Problem {
    /// Empty where no knowledge entry describes it.
    std::string rule;
    std::string message;
    std::string help;
    bool isError = true;
  };

  Survey survey;
  std::vector<Problem> problems;
  /// The nearest set of versions that go together here.
  std::optional<Combination> combination;
};

Expected<Diagnosis> diagnose(const DoctorRequest& request);

/// Asks the driver, compilers and tools on this machine about themselves, each within a time limit.
Survey surveyMachine();

}  // namespace cuvet
