#include "hip_facts.h"

#include <llvm/Support/Path.h>

#include "facts/family.h"
#include "facts/libraries.h"
#include "hip_calls.h"
#include "hip_names.h"
#include "identifiers.h"
#include "parse/dialect.h"
#include "source/source_file.h"
#include "support/files.h"
#include "toolchains/header_sets.h"

namespace cuvet {
namespace {

/// The rounding modes other than `_rn` need a macro and a device library that ROCm does not ship.
std::vector<Token> tokensOnByDefault(const SourceFile& file) {
  std::vector<Token> tokens = lex(file.text);
  for (const Directive& directive : file.directives) {
    if (directive.kind != Directive::Kind::If || directive.tokens.size() != 2 ||
        !directive.tokens[1].is("OCML_BASIC_ROUNDED_OPERATIONS"))
      continue;
    llvm::erase_if(tokens, [&](const Token& token) {
      return token.offset >= directive.begin && token.offset < file.directives[directive.next].begin;
    });
  }
  return tokens;
}

Expected<std::string> fetchRocm(Version release) {
  const std::vector<const HeaderSet*> sets = pinnedSetsOf({"rocm", release});
  if (sets.empty()) return failure("the headers of ROCm {0} cannot be had", release.str());
  if (Error error = fetchHeaderSet(*sets.front())) return error;
  return sets.front()->includeFolders().front();
}

bool isForNvidia(StringRef header) { return containsAny(header, {"nvidia", "nvcc", "backend/cub/"}); }

Strings headersIn(const std::string& root) {
  Strings paths =
      listFiles(root, [](StringRef folder) { return !containsAny(folder, {"/hcc_detail", "/nvcc_detail"}); });
  llvm::erase_if(paths, [](const std::string& path) { return !isHeaderFile(path); });
  return paths;
}

/// Parses the headers at the top of each library's folder, as the host and the device pass do.
Error readIdentifiers(Version release, const std::string& root, Identifiers& found) {
  const Strings folders = {resourceFolder() + "/include", root};
  for (const std::string& library : listFolder(root)) {
    if (!isFolder(library) || library.ends_with("/origami")) continue;
    // Some of a library's headers compile only after its main one.
    Strings headers = {"hip/hip_runtime.h", fmt("{0}/{0}.h", llvm::sys::path::filename(library))};
    for (const std::string& path : listFolder(library)) {
      if (isHeaderFile(path)) headers.push_back(path.substr(root.size() + 1));
    }
    for (const bool isDeviceSide : {false, true}) {
      Dialect dialect{
          .cuda = false, .libraryFolders = {root}, .rocm = release, .gfx = "gfx90a", .isDeviceSide = isDeviceSide};
      if (Error error = found.read(dialect, folders, headers)) return error;
    }
  }
  if (release.major >= 7) return Error::success();
  for (const char* macro : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
    found.names[macro] = {.isMacro = true, .isGlobal = true};
  return Error::success();
}

/// Only the oldest release is packaged with its back end for NVIDIA, whose pairs hold for the later ones too.
Error readPairs(HipNames& names) {
  auto root = fetchRocm(libraryVersions("rocm").front());
  if (!root) return root.takeError();
  for (const std::string& path : headersIn(*root)) {
    if (!isForNvidia(path.substr(root->size()))) continue;
    auto file = SourceFile::read(path);
    if (!file) return file.takeError();
    names.readPairs(**file);
  }
  return Error::success();
}

}  // namespace

Expected<Tables> readRocm(Version release) {
  auto root = fetchRocm(release);
  if (!root) return root.takeError();
  Identifiers identifiers;
  if (Error error = readIdentifiers(release, *root, identifiers)) return error;
  HipNames names(identifiers);
  if (Error error = readPairs(names)) return error;
  HipCalls calls;
  Tables tables;
  Strings paths = headersIn(*root);
  // The math functions and most intrinsics are in Clang's own headers.
  llvm::copy_if(listFolder(resourceFolder() + "/include"), std::back_inserter(paths),
                [](StringRef path) { return path.contains("/__clang_hip_"); });
  for (const std::string& path : paths) {
    const std::string name = isWithin(path, *root) ? path.substr(root->size() + 1) : "";
    if (isForNvidia(name)) continue;
    if (!name.empty() && !containsAny(name, {"detail", "backend", "internal"}))
      tables["headers"].insert(name + "\tpublic");
    if (startsWithAny(name, {"rocblas", "rocprim", "origami"})) continue;
    auto file = SourceFile::read(path);
    if (!file) return file.takeError();
    const std::vector<Token> tokens = tokensOnByDefault(**file);
    names.read(name, tokens);
    if (!startsWithAny(name, {"thrust/", "hipcub/"})) calls.read(tokens);
  }
  for (const auto& [name, traits] : identifiers.names)
    tables["identifiers"].insert(fmt("{0}\t{1}", name, llvm::join(spellTraits(traits), " ")));
  for (const std::string& name : cudaFacts().allNames()) {
    const auto counterpart = names.counterpart(name);
    if (!counterpart) continue;
    tables["counterparts"].insert(name + "\t" + *counterpart);
    if (const auto row = calls.difference(name, *counterpart)) tables["calls"].insert(*row);
  }
  return tables;
}

}  // namespace cuvet
