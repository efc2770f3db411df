#include "hip_names.h"

#include <re2/re2.h>

#include "facts/embedded_toml.h"
#include "facts/hip.h"

namespace cuvet {
namespace {

const toml::table& knowledge(const char* table) {
  static const toml::table kNames = embeddedToml("knowledge/hip-names.toml");
  return *kNames[table].as_table();
}

/// The names that HIP would give it, were it named by one of its usual patterns, likeliest first.
Strings likelyNames(const std::string& cuda) {
  static const auto kPatterns = [] {
    std::vector<std::pair<std::unique_ptr<RE2>, const char*>> patterns;
    for (const auto& [from, to] : {std::pair{"^cudaDevAttr", "hipDeviceAttribute"},
                                   {"^cuda", "hip"},
                                   {"^cu([A-Z].*?)(?:_v2)?$", R"(hipDrv\1)"},
                                   {"^cu(.*?)(?:_v2)?(_64)?$", R"(hip\1\2)"},
                                   {"^cuCtx([GS]et.*)", R"(hipDevice\1)"},
                                   {"^CUDA_?", "HIP_"},
                                   {"^CUDART_", "HIP_"},
                                   {"^CU_", "HIP_"},
                                   {"^CU_?", "HIP"},
                                   {"^CUcontext", "hipCtx"},
                                   {"^make_cu(?:da)?", "make_hip"},
                                   {"^__nv_", "__hip_"},
                                   {"^__NV_", "__HIP_"},
                                   {"^nvrtc", "hiprtc"},
                                   {"^NVRTC", "HIPRTC"},
                                   {"^nvtx", "roctx"}}) {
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

/// CU_MEM_ADVISE_SET_READ_MOSTLY and hipMemAdviseSetReadMostly differ only in what this drops: the prefix, the marks of
/// a type or a version, letter case and abbreviations.
std::string wordsOf(std::string name) {
  static const RE2 kAffixes("^(cuda|CUDA|cu|CU|hip|HIP)_?|(_(t|st|enum|v\\d))+$");
  static const RE2 kBoundary("([a-z0-9])([A-Z])");
  RE2::GlobalReplace(&name, kAffixes, "");
  RE2::GlobalReplace(&name, kBoundary, R"(\1_\2)");
  std::string words;
  const std::string lowered = StringRef(name).lower();
  for (const StringRef word : splitOn(lowered, '_')) {
    const std::string whole = textOf(knowledge("abbreviations"), word);
    words += whole.empty() ? word.str() : whole;
  }
  return words;
}

bool isHipName(StringRef name) { return startsWithAny(name, {"hip", "HIP", "make_hip"}); }

bool isOfKind(StringRef cuda, StringRef kind) {
  return llvm::any_of(cudaFacts().declarations(cuda), [&](const Declaration& one) { return one.kind == kind; });
}

}  // namespace

HipNames::HipNames(const Identifiers& identifiers) : identifiers_(identifiers) {
  for (const auto& [name, traits] : identifiers.names) {
    // Those are plain integers left from before hipError_t.
    if (isHipName(name) && traits.isGlobal && !StringRef(name).contains("::") && !name.starts_with("HIP_ERROR_"))
      byWords_[wordsOf(name)].push_back(name);
  }
}

void HipNames::read(StringRef header, ArrayRef<Token> tokens) {
  const StringRef folder = header.split('/').first;
  llvm::StringSet<>& words = isOneOf(folder, {"thrust", "hipcub"}) ? byScope_[folder] : mentioned_;
  readStructures(tokens);
  for (const Token& token : tokens) {
    if (!token.isIdentifier() || token.text.starts_with("HIP_ERROR_")) continue;
    words.insert(token.text);
    if (header.contains("cooperative_groups")) byScope_["cooperative_groups"].insert(token.text);
  }
}

bool HipNames::has(StringRef scope, StringRef word) const {
  return byScope_.contains(scope) && byScope_.find(scope)->second.contains(word);
}

/// A type must become a type, and nothing else may.
bool HipNames::suits(StringRef cuda, const std::string& hip) const {
  const auto found = identifiers_.names.find(hip);
  if (!mentioned_.contains(hip) || found == identifiers_.names.end() || !found->second.isGlobal) return false;
  return found->second.isMacro || isOfKind(cuda, "macro") || found->second.isType == isOfKind(cuda, "type");
}

std::optional<std::string> HipNames::counterpart(const std::string& cuda) const {
  std::string chosen = textOf(knowledge("names"), cuda);
  if (mentioned_.contains(chosen) || startsWithAny(chosen, {"__builtin_", "std::"})) return chosen;
  if (StringRef(cuda).contains("::")) return memberCounterpart(cuda);
  if (llvm::is_contained(textsOf(knowledge("unlike"), "names"), cuda)) return std::nullopt;
  if (cuda.starts_with("CUB_")) return has("hipcub", "HIP" + cuda) ? std::optional("HIP" + cuda) : std::nullopt;
  // The driver's header defines cuMemAlloc as cuMemAlloc_v2, and CUresult as CUresult_enum.
  const auto plain = firstMatch(cuda, R"(^((?:cu[A-Z]|CU)\w+?)_(?:v1|v2|enum)$)");
  if (plain && cudaFacts().declares(*plain) && (isOfKind(cuda, "type") || isOfKind(*plain, "macro")))
    return counterpart(*plain);
  // An atomic operation that holds for the whole GPU holds for a block.
  if (cuda.starts_with("atomic") && cuda.ends_with("_block")) return StringRef(cuda).rsplit('_').first.str();
  if (auto hip = byName(cuda)) return hip;
  if (auto hip = byWords(cuda)) return hip;
  // HIP makes its vector types by pasting. Its comments and shims mention CUDA's own names.
  StringRef type = cuda;
  type.consume_front("make_");
  const bool isShared =
      isVectorType(type) || (!startsWithAny(cuda, {"cu", "CU"}) &&
                             (mentioned_.contains(cuda) || (cuda.starts_with("THRUST_") && has("thrust", cuda))));
  return isShared ? std::optional(cuda) : std::nullopt;
}

std::optional<std::string> HipNames::byName(const std::string& cuda) const {
  const Strings likely = likelyNames(cuda);
  Strings paired = pairs_.lookup(cuda);
  llvm::erase_if(paired, [&](const std::string& name) { return !suits(cuda, name); });
  // hipGetErrorString wraps the runtime's function, so it is not the driver's, however alike their names.
  const auto isFree = [&](const std::string& name) {
    return suits(cuda, name) && (llvm::is_contained(paired, name) || !wrappers_.contains(name) || paired.empty());
  };
  if (const auto best = llvm::find_if(likely, isFree); best != likely.end()) return *best;
  if (paired.empty()) return std::nullopt;
  return *llvm::min_element(paired,
                            [&](StringRef a, StringRef b) { return a.edit_distance(cuda) < b.edit_distance(cuda); });
}

std::optional<std::string> HipNames::byWords(const std::string& cuda) const {
  if (!startsWithAny(cuda, {"CU", "cuda"}) || isOfKind(cuda, "function")) return std::nullopt;
  const std::string words = wordsOf(cuda);
  Strings candidates = byWords_.lookup(words);
  for (const auto& [start, replacement] : knowledge("families")) {
    if (candidates.empty() && words.starts_with(start.str()))
      candidates = byWords_.lookup(replacement.value_or(std::string()) + words.substr(start.length()));
  }
  llvm::erase_if(candidates, [&](const std::string& name) { return !suits(cuda, name); });
  if (candidates.empty()) return std::nullopt;
  // CUgraphExec is a handle, as hipGraphExec_t is. CUgraphExec_st is the structure behind it, as hipGraphExec is.
  const auto merit = [&](StringRef name) {
    return std::pair(name.ends_with("_t") != cuda.ends_with("_st"),
                     name.starts_with("HIP") == cuda.starts_with("CUDA_"));
  };
  return *llvm::max_element(candidates, [&](StringRef a, StringRef b) { return merit(a) < merit(b); });
}

std::optional<std::string> HipNames::memberCounterpart(StringRef name) const {
  const StringRef owner = name.split("::").first;
  const StringRef member = owner == "cooperative_groups" ? name.rsplit("::").second : name.split("::").second;
  const bool isNamespace = isOneOf(owner, {"cub", "thrust", "cooperative_groups"});
  Strings scopes = isNamespace ? Strings{owner == "cub" ? "hipcub" : owner.str()} : likelyNames(owner.str());
  if (!isNamespace) scopes.push_back(counterpart(owner.str()).value_or(""));
  const bool exists = llvm::any_of(scopes, [&](const std::string& scope) { return has(scope, member); });
  return exists ? std::optional(member.str()) : std::nullopt;
}

void HipNames::readStructures(ArrayRef<Token> tokens) {
  for (size_t index = 0; index + 2 < tokens.size(); ++index) {
    if (!tokens[index].is("struct") || !isHipName(tokens[index + 1].text) || !tokens[index + 2].is("{")) continue;
    for (const Token& token : tokens.take_front(closingBracket(tokens, index + 2)).drop_front(index + 2))
      byScope_[tokens[index + 1].text].insert(token.text);
  }
}

void HipNames::readPairs(const SourceFile& file) {
  const auto pair = [&](StringRef cuda, StringRef hip) {
    if (isHipName(hip) && startsWithAny(cuda, {"cu", "CU", "make_cu"})) appendUnique(pairs_[cuda], hip.str());
  };
  for (const Directive& directive : file.directives) {
    if (directive.macro && directive.macro->body.size() == 1)
      pair(directive.macro->body.front().text, directive.macro->name);
  }
  const std::vector<Token> tokens = lex(file.text);
  for (size_t index = 2; index + 5 < tokens.size(); ++index) {
    const auto at = [&](ptrdiff_t offset) { return tokens[index + offset].text; };
    if (isOneOf(at(-1), {"typedef", "enum", "struct"}) && at(2) == ";") pair(at(0), at(1));
    if (at(-1) == "case" && at(2) == "return" && at(4) == ";") pair(at(0), at(3));
    if (at(-1) == "case" && at(3) == "=" && at(5) == ";") pair(at(4), at(0));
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

}  // namespace cuvet
