#include "hip_facts.h"

#include <llvm/ADT/StringSet.h>
#include <re2/re2.h>

#include "build/command.h"
#include "facts/embedded_toml.h"
#include "facts/family.h"
#include "facts/hip.h"
#include "hip_calls.h"
#include "identifiers.h"
#include "parse/dialect.h"
#include "source/source_file.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// The names that HIP would give it, were it named by one of its usual patterns.
Strings likelyNames(const std::string& cuda) {
  static const auto kPatterns = [] {
    std::vector<std::pair<std::unique_ptr<RE2>, const char*>> patterns;
    for (const auto& [from, to] : {std::pair{"^cudaDevAttr", "hipDeviceAttribute"},
                                   {"^cuda", "hip"},
                                   {"^cu(.*?)(?:_v2)?$", R"(hip\1)"},
                                   {"^CUDA_?", "HIP_"},
                                   {"^CU_?", "HIP"},
                                   {"^CUDART_", "HIP_"},
                                   {"^CUcontext", "hipCtx"},
                                   {"^make_cu(?:da)?", "make_hip"},
                                   {"^__nv_", "__hip_"},
                                   {"^nvrtc", "hiprtc"},
                                   {"^NVRTC", "HIPRTC"}}) {
      patterns.emplace_back(std::make_unique<RE2>(from), to);
    }
    return patterns;
  }();
  Strings names;
  for (const auto& [pattern, replacement] : kPatterns) {
    if (std::string name = cuda; RE2::Replace(&name, *pattern, replacement))
      llvm::append_values(names, name, name + "_t");
  }
  return names;
}

/// CU_STREAM_DEFAULT and hipStreamDefault differ, after their prefixes, only in what this drops.
std::string folded(StringRef name) {
  std::string text = name.lower();
  llvm::erase(text, '_');
  return text;
}

bool isHipName(StringRef name) { return startsWithAny(name, {"hip", "HIP", "make_hip"}); }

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

class HipHeaders {
 public:
  HipCalls calls;

  Error read(const std::string& path, StringRef name) {
    auto file = SourceFile::read(path);
    if (!file) return file.takeError();
    if (containsAny(name, {"nvidia", "nvcc", "backend/cub/"})) {
      readPairs(**file);
      return Error::success();
    }
    const StringRef folder = name.split('/').first;
    llvm::StringSet<>& words = folder == "thrust" || folder == "hipcub" ? byScope_[folder] : declared_;
    const std::vector<Token> tokens = tokensOnByDefault(**file);
    readStructures(tokens);
    if (&words == &declared_) calls.read(tokens);
    for (const Token& token : tokens) {
      // Those are plain integers left from before hipError_t.
      if (!token.isIdentifier() || token.text.starts_with("HIP_ERROR_")) continue;
      words.insert(token.text);
      if (name.contains("cooperative_groups")) byScope_["cooperative_groups"].insert(token.text);
      if (&words == &declared_ && isHipName(token.text)) byFolded_.try_emplace(folded(token.text), token.text.str());
    }
    return Error::success();
  }

  std::optional<std::string> counterpart(const std::string& cuda, const toml::table& exceptions) const {
    if (const std::string chosen = textOf(exceptions, cuda); !chosen.empty())
      return declared_.contains(chosen) || startsWithAny(chosen, {"__builtin_", "std::"}) ? std::optional(chosen)
                                                                                          : std::nullopt;
    if (StringRef(cuda).contains("::")) return memberCounterpart(cuda, exceptions);
    if (cuda.starts_with("CUB_")) return has("hipcub", "HIP" + cuda) ? std::optional("HIP" + cuda) : std::nullopt;
    const Strings likely = likelyNames(cuda);
    Strings paired = pairs_.lookup(cuda);
    llvm::erase_if(paired, [&](const std::string& name) { return !declared_.contains(name); });
    const auto isLikely = [&](const std::string& name) { return llvm::is_contained(likely, name); };
    // hipGetErrorString wraps the runtime's function, so it is not the driver's, however alike their names.
    const auto isFree = [&](const std::string& name) {
      return declared_.contains(name) &&
             (llvm::is_contained(paired, name) || !wrappers_.contains(name) || paired.empty());
    };
    if (const auto best = llvm::find_if(likely, isFree); best != likely.end()) return *best;
    if (!paired.empty())
      return *llvm::min_element(paired, [&](StringRef a, StringRef b) {
        return std::pair(!isLikely(a.str()), a.edit_distance(cuda)) <
               std::pair(!isLikely(b.str()), b.edit_distance(cuda));
      });
    if (startsWithAny(cuda, {"CU", "cudaDevAttr"})) {
      for (const std::string& name : likely) {
        if (const auto found = byFolded_.find(folded(name)); found != byFolded_.end()) return found->second;
      }
    }
    // HIP makes its vector types by pasting. Its comments and shims mention CUDA's own names.
    StringRef type = cuda;
    type.consume_front("make_");
    const bool isShared =
        isVectorType(type) || (!startsWithAny(cuda, {"cu", "CU"}) &&
                               (declared_.contains(cuda) || (cuda.starts_with("THRUST_") && has("thrust", cuda))));
    return isShared ? std::optional(cuda) : std::nullopt;
  }

 private:
  bool has(StringRef scope, StringRef word) const {
    return byScope_.contains(scope) && byScope_.find(scope)->second.contains(word);
  }

  std::optional<std::string> memberCounterpart(StringRef name, const toml::table& exceptions) const {
    const StringRef owner = name.split("::").first;
    const StringRef member = owner == "cooperative_groups" ? name.rsplit("::").second : name.split("::").second;
    const bool isNamespace = isOneOf(owner, {"cub", "thrust", "cooperative_groups"});
    Strings scopes = isNamespace ? Strings{owner == "cub" ? "hipcub" : owner.str()} : likelyNames(owner.str());
    if (!isNamespace) scopes.push_back(counterpart(owner.str(), exceptions).value_or(""));
    const bool exists = llvm::any_of(scopes, [&](const std::string& scope) { return has(scope, member); });
    return exists ? std::optional(member.str()) : std::nullopt;
  }

  void readStructures(ArrayRef<Token> tokens) {
    for (size_t index = 0; index + 2 < tokens.size(); ++index) {
      if (!tokens[index].is("struct") || !isHipName(tokens[index + 1].text) || !tokens[index + 2].is("{")) continue;
      for (const Token& token : tokens.take_front(closingBracket(tokens, index + 2)).drop_front(index + 2))
        byScope_[tokens[index + 1].text].insert(token.text);
    }
  }

  /// HIP's back end for NVIDIA spells out what each of its names stands for.
  void readPairs(const SourceFile& file) {
    const auto pair = [&](StringRef cuda, StringRef hip) {
      if (isHipName(hip) && startsWithAny(cuda, {"cu", "CU", "make_cu"})) appendUnique(pairs_[cuda], hip.str());
    };
    for (const Directive& directive : file.directives) {
      if (directive.macro && directive.macro->body.size() == 1)
        pair(directive.macro->body.front().text, directive.macro->name);
    }
    const std::vector<Token> tokens = lex(file.text);
    for (size_t index = 2; index + 4 < tokens.size(); ++index) {
      const auto at = [&](ptrdiff_t offset) { return tokens[index + offset].text; };
      if (isOneOf(at(-1), {"typedef", "enum", "struct"}) && at(2) == ";") pair(at(0), at(1));
      if (at(-1) == "case" && at(2) == "return" && at(4) == ";") pair(at(0), at(3));
      const size_t open = isHipName(at(0)) && at(1) == "(" ? closingBracket(tokens, index + 1) + 1 : tokens.size();
      if (open >= tokens.size() || !tokens[open].is("{")) continue;
      std::set<StringRef> called;
      for (size_t inner = open, close = closingBracket(tokens, open); inner + 1 < close; ++inner) {
        if (tokens[inner].text.starts_with("cu") && tokens[inner + 1].is("(")) called.insert(tokens[inner].text);
      }
      wrappers_.insert(at(0));
      if (called.size() == 1) pair(*called.begin(), at(0));
    }
  }

  /// The identifiers of the headers for AMD.
  llvm::StringSet<> declared_;
  llvm::StringMap<llvm::StringSet<>> byScope_;
  llvm::StringMap<std::string> byFolded_;
  llvm::StringMap<Strings> pairs_;
  llvm::StringSet<> wrappers_;
};

/// Parses the headers at the top of each library's folder, as the host and the device pass do.
Error addIdentifiers(const Toolchain& hip, Strings folders, Tables& tables) {
  const std::string& root = hip.includeFolders.front();
  llvm::erase_if(folders, [](StringRef folder) { return !folder.contains("/clang/"); });
  folders.push_back(root);
  Identifiers found;
  for (const std::string& library : listFolder(root)) {
    Strings headers = {"hip/hip_runtime.h"};
    for (const std::string& path : listFolder(library)) {
      if (isHeaderFile(path)) headers.push_back(path.substr(root.size() + 1));
    }
    for (const char* side : {"--offload-host-only", "--offload-device-only"}) {
      // HIP 5's headers need a macro that Clang no longer defines.
      const Dialect dialect{.toolkitFolders = {root},
                            .arguments = {"-x", "hip", side, "--offload-arch=gfx90a", "-nogpulib",
                                          "--rocm-path=" + hip.root, "--hip-version=" + hip.version.str(),
                                          "-D__HIP_PLATFORM_AMD__", "-D__AMDGCN_WAVEFRONT_SIZE=64"}};
      if (Error error = found.read(dialect, folders, headers)) return error;
    }
  }
  for (const char* macro : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
    found.names[macro] = {.isMacro = true, .isGlobal = true};
  for (const auto& [name, traits] : found.names)
    tables["identifiers"].insert(fmt("{0}\t{1}", name, llvm::join(spellTraits(traits), " ")));
  return Error::success();
}

}  // namespace

Expected<Tables> readHip(const Toolchain& hip) {
  const std::string& root = hip.includeFolders.front();
  HipHeaders headers;
  Tables tables;
  for (const std::string& path :
       listFiles(root, [](StringRef folder) { return !containsAny(folder, {"/hcc_detail", "/nvcc_detail"}); })) {
    const std::string name = path.substr(root.size() + 1);
    if (!isHeaderFile(path) || startsWithAny(name, {"rocblas", "rocprim"})) continue;
    if (Error error = headers.read(path, name)) return error;
    if (!containsAny(name, {"detail", "backend", "internal"})) tables["headers"].insert(name + "\tpublic");
  }
  // The math functions and most intrinsics are in Clang's own headers.
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  for (const std::string& folder : *system) {
    for (const std::string& path : listFolder(folder)) {
      if (!StringRef(path).contains("/__clang_hip_")) continue;
      if (Error error = headers.read(path, "clang")) return error;
    }
  }
  if (Error error = addIdentifiers(hip, *system, tables)) return error;
  const toml::table exceptions = embeddedToml("knowledge/hip-names.toml");
  for (const std::string& name : cudaFacts().allNames()) {
    const auto counterpart = headers.counterpart(name, *exceptions["names"].as_table());
    if (!counterpart) continue;
    tables["counterparts"].insert(name + "\t" + *counterpart);
    if (const auto row = headers.calls.difference(name, *counterpart)) tables["calls"].insert(*row);
  }
  return tables;
}

}  // namespace cuvet
