#include "support/distrust.h"

#include <unistd.h>

#include <filesystem>

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {
namespace {

namespace fs = llvm::sys::fs;

/// Linux's own limit.
constexpr unsigned kLinkLimit = 40;

struct Distrust {
  Strings trees;
  Strings folders;
  /// For the real path of each folder of programs, whether one of them is distrusted.
  llvm::StringMap<bool> scanned;

  bool covers(StringRef path) const {
    return llvm::any_of(trees, [&](StringRef tree) { return isWithin(path, tree); }) ||
           (llvm::is_contained(folders, parentPath(path)) && isFile(path));
  }
};

Distrust& distrust() {
  static Distrust state;
  return state;
}

/// Follows `path` from the real folder `current` as the system would, one link at a time.
bool leadsIntoDistrust(std::string current, std::string path) {
  for (unsigned links = 0; !path.empty() && links <= kLinkLimit;) {
    if (path.starts_with("/")) current = "/";
    const auto [name, rest] = StringRef(path).ltrim('/').split('/');
    const std::string next = joinPath(current, name);
    std::error_code isNoLink;
    const std::string target = std::filesystem::read_symlink(next, isNoLink);
    if (isNoLink) {
      current = next;
      path = rest.ltrim('/').str();
      continue;
    }
    if (distrust().covers(next)) return true;
    path = fmt("{0}/{1}", target, rest);
    ++links;
  }
  return distrust().covers(current);
}

bool holdsDistrusted(const std::string& folder) {
  if (!distrustsAnything()) return false;
  const std::string real = realPath(folder);
  if (llvm::is_contained(distrust().folders, real)) return true;
  const auto [known, isNew] = distrust().scanned.try_emplace(real, false);
  if (!isNew) return known->second;
  std::error_code error;
  for (fs::directory_iterator entry(real, error, /*follow_symlinks=*/false), end; !error && entry != end;
       entry.increment(error)) {
    if (entry->type() != fs::file_type::regular_file)
      known->second |= leadsIntoDistrust(real, llvm::sys::path::filename(entry->path()).str()) && isFile(entry->path());
  }
  return known->second;
}

Expected<std::string> trustedPartOf(const std::string& folder, const std::string& scratch) {
  if (!holdsDistrusted(folder)) return folder;
  const std::string standIn = joinPath(scratch, digest(folder));
  if (Error error = createFolder(standIn)) return error;
  for (const std::string& program : listFolder(folder)) {
    if (!isFile(program) || isDistrusted(program)) continue;
    const auto code = fs::create_link(program, joinPath(standIn, llvm::sys::path::filename(program)));
    if (code && code != std::errc::file_exists) return failure("cannot create {0}: {1}", standIn, code.message());
  }
  return standIn;
}

Strings trustedEntries(StringRef list) {
  Strings entries;
  for (const StringRef entry : splitOn(list, ':')) {
    if (entry.starts_with("/") && !isDistrusted(entry)) entries.push_back(entry.str());
  }
  return entries;
}

/// A bare name is looked for on PATH. The driver of a compiler also takes the folder of one.
bool namesDistrusted(StringRef program) {
  if (!program.contains('/') && !isFolder(program)) return false;
  return !program.starts_with("/") || isDistrusted(program) || (isFolder(program) && holdsDistrusted(program.str()));
}

/// `flags` without those that choose a distrusted program for a compiler's driver to run.
std::string trustedFlags(StringRef flags) {
  static const RE2 kChoice(
      R"(((?:(?:-Xcompiler|--compiler-options)[= ]+)?(?:-ccbin[= ]+|--compiler-bindir[= ]+|-B *)("[^"]*"|\S+)))",
      RE2::Latin1);
  std::string kept = flags.str();
  re2::StringPiece rest(flags.data(), flags.size());
  for (std::string flag, program; RE2::FindAndConsume(&rest, kChoice, &flag, &program);) {
    if (namesDistrusted(StringRef(program).trim("\"'"))) kept.erase(kept.find(flag), flag.size());
  }
  return kept;
}

/// Nothing if the variable is to be unset.
Expected<std::optional<std::string>> trustedValue(StringRef name, StringRef value, const std::string& scratch) {
  if (isOneOf(name, {"PATH", "COMPILER_PATH", "CCACHE_PATH"})) {
    Strings folders;
    for (const std::string& folder : trustedEntries(value)) {
      if (Error error = trustedPartOf(folder, scratch).moveInto(folders.emplace_back())) return error;
    }
    // A shell takes an empty PATH for the working folder.
    if (folders.empty()) return name == "PATH" ? std::optional<std::string>("/usr/bin:/bin") : std::nullopt;
    return llvm::join(folders, ":");
  }
  if (!distrustsAnything()) return value.str();
  if (isOneOf(name, {"LD_LIBRARY_PATH", "PYTHONPATH"})) return llvm::join(trustedEntries(value), ":");
  if (name.ends_with("FLAGS")) return trustedFlags(value);
  const bool namesProgram = isOneOf(name, {"NVCC_CCBIN", "GCC_EXEC_PREFIX", "GIT_EXEC_PATH", "CCACHE_COMPILER",
                                           "CCACHE_PREFIX", "CC", "CXX", "BASH_ENV", "ENV"});
  if (namesProgram && namesDistrusted(value)) return std::nullopt;
  return value.str();
}

}  // namespace

void distrustTree(const std::string& folder) {
  appendUnique(distrust().trees, folder);
  distrust().scanned.clear();
}

void distrustFolder(const std::string& folder) {
  appendUnique(distrust().folders, folder);
  distrust().scanned.clear();
}

bool distrustsAnything() { return !distrust().trees.empty() || !distrust().folders.empty(); }

bool isDistrusted(StringRef path) { return distrustsAnything() && leadsIntoDistrust(absolutePath("."), path.str()); }

Expected<Strings> trustedEnvironment(const std::string& scratch) {
  Strings variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const auto [name, value] = StringRef(*variable).split('=');
    auto trusted = trustedValue(name, value, scratch);
    if (!trusted) return trusted.takeError();
    if (*trusted) variables.push_back(fmt("{0}={1}", name, **trusted));
  }
  return variables;
}

}  // namespace cuvet
