#include "parse/severities.h"

#include <array>

#include <clang/Basic/AllDiagnostics.h>

#include "facts/family.h"

namespace cuvet {
namespace {

namespace diag = clang::diag;

/// The words that Clang's lists use.
// NOLINTNEXTLINE(readability-identifier-naming)
enum DiagnosticClass : uint8_t { CLASS_NOTE, CLASS_REMARK, CLASS_WARNING, CLASS_EXTENSION, CLASS_ERROR, CLASS_TRAP };

struct Listed {
  const char* name;
  unsigned id;
  DiagnosticClass kind;
  unsigned severity;
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): too long for deduction.
constexpr Listed kListed[] = {
#define DIAG(NAME, CLASS, SEVERITY, ...) {#NAME, diag::NAME, CLASS, SEVERITY},
#include <clang/Basic/DiagnosticASTKinds.inc>
#include <clang/Basic/DiagnosticCommonKinds.inc>
#include <clang/Basic/DiagnosticLexKinds.inc>
#include <clang/Basic/DiagnosticParseKinds.inc>
#include <clang/Basic/DiagnosticSemaKinds.inc>
#undef DIAG
};

const Family& factsOf(Reader reader) {
  static const std::array kFamilies = {Family("data/severities/cuda"), Family("data/severities/gcc"),
                                       Family("data/severities/clang"), Family("data/severities/cuda-windows")};
  return kFamilies[static_cast<size_t>(reader)];
}

/// The releases for which a table has `word` after `key`.
ReleaseSet releasesListing(const Family& facts, StringRef table, StringRef key, StringRef word) {
  ReleaseSet releases;
  for (const Row& row : facts.rows(table, key)) {
    if (llvm::is_contained(splitOn(row.fields[1], ' '), word)) releases |= row.releases;
  }
  return releases;
}

}  // namespace

ArrayRef<ClangWarning> clangWarnings() {
  static const std::vector<ClangWarning> kWarnings = [] {
    std::vector<ClangWarning> warnings;
    for (const Listed& one : kListed) {
      if (one.kind == CLASS_WARNING || one.kind == CLASS_EXTENSION)
        warnings.push_back({one.name, one.id, one.severity >= static_cast<unsigned>(diag::Severity::Error)});
    }
    std::ranges::sort(warnings, {}, &ClangWarning::id);
    return warnings;
  }();
  return kWarnings;
}

std::string contextName(int standard, bool inDeviceCode) {
  if (standard == 0) return "c";
  const int probed = standard == 98 ? 14 : std::clamp(standard, 14, 20);
  return fmt("{0}c++{1}", inDeviceCode ? "device-" : "", probed);
}

ArrayRef<unsigned> diagnosticsThatMayBeErrors() {
  static const std::vector<unsigned> kIds = [] {
    llvm::StringSet<> refused;
    for (const Reader reader : {Reader::Nvcc, Reader::Gcc, Reader::Clang, Reader::NvccOnWindows}) {
      for (const Row& row : factsOf(reader).rowsStartingWith("refused", "")) refused.insert(row.fields[0]);
    }
    std::vector<unsigned> ids;
    for (const ClangWarning& warning : clangWarnings()) {
      if (warning.isErrorByDefault || refused.contains(warning.name)) ids.push_back(warning.id);
    }
    return ids;
  }();
  return kIds;
}

bool refuses(Reader reader, unsigned id, int standard, bool inDeviceCode, std::optional<Version> release) {
  // nvcc hands C to the host compiler.
  const bool isNvcc = reader == Reader::Nvcc || reader == Reader::NvccOnWindows;
  if (isNvcc && standard == 0) return refuses(Reader::Gcc, id, standard, false);
  const ArrayRef<ClangWarning> warnings = clangWarnings();
  const auto* warning = std::ranges::lower_bound(warnings, id, {}, &ClangWarning::id);
  if (warning == warnings.end() || warning->id != id) return false;
  const Family& facts = factsOf(reader);
  const std::string context = contextName(standard, inDeviceCode && isNvcc);
  ReleaseSet asked = releasesListing(facts, "probed", "context", context);
  if (release) asked = facts.around(*release, asked);
  if (warning->isErrorByDefault) return !asked.intersects(releasesListing(facts, "tolerated", warning->name, context));
  return asked.isSubsetOf(releasesListing(facts, "refused", warning->name, context));
}

}  // namespace cuvet
