#include "facts/constructs.h"

#include "facts/family.h"

namespace cuvet {
namespace {

const Family& nvccAnswers() {
  static const Family kAnswers("data/constructs/cuda");
  return kAnswers;
}

const Family& gccAnswers() {
  static const Family kAnswers("data/constructs/gcc");
  return kAnswers;
}

const Family& clangAnswers() {
  static const Family kAnswers("data/constructs/clang");
  return kAnswers;
}

bool refuses(const Family& answers, Version release, StringRef construct) {
  const std::vector<Row> rows = answers.rows("rejected", construct);
  // A release that is newer than the facts may have learnt it.
  return !rows.empty() && release <= answers.releases().back() &&
         answers.around(release).isSubsetOf(rows.front().releases);
}

}  // namespace

bool cudaCompilerRefuses(const Target& target, StringRef construct) {
  if (target.isNvcc()) return refuses(nvccAnswers(), target.version.release(), construct);
  return target.compiler == Compiler::Clang && refuses(clangAnswers(), {target.version.major}, construct);
}

bool hostCompilerRefuses(const Target& target, StringRef construct) {
  if (!target.isNvcc()) return cudaCompilerRefuses(target, construct);
  if (target.host == Host::Msvc) return false;
  return refuses(target.host == Host::Gcc ? gccAnswers() : clangAnswers(), {target.hostVersion.major}, construct);
}

std::string callOf(StringRef builtin) { return fmt("call-{0}", builtin); }

std::string compilingFor(Arch arch) { return "gpu-sm_" + arch.str(); }

}  // namespace cuvet
