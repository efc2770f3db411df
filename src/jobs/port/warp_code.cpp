#include "facts/hip.h"
#include "jobs/port/translation.h"

namespace cuvet {

const char* const kSyncWarpShim = R"(#if defined(__HIP_PLATFORM_AMD__) && !defined(__syncwarp)
#define __syncwarp(...) (__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"), __builtin_amdgcn_wave_barrier())
#endif)";

namespace {

using Span = Translation::Span;

/// Only a flag is sure to come before HIP's headers.
bool isOptedIn(const PortSources& sources) {
  const auto isFlag = [](const MacroDefinition& definition) { return definition.file == nullptr; };
  return llvm::any_of(sources.macros.lookup(kLaneMaskOptIn), isFlag);
}

class WarpRepair {
 public:
  explicit WarpRepair(Translation& file)
      : file_(file),
        hasSyncForms_(hipHasLaneMasks(file.target.version, isOptedIn(file.sources))),
        hasWarpHelpers_(hipHasLaneMasks(file.target.version, /*optsIn=*/false)),
        hasWideWarps_(warpSizeOn(file.target.gfx) > 32) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      const StringRef word = file_[index].text;
      if (!word.starts_with("__") || !file_[index + 1].is("(") || !isBuiltIn(index)) continue;
      file_.usesLanes |= isWarpExchange(word) || isOneOf(word, {"__syncwarp", "__activemask"});
      if (isOneOf(word, {"__ballot", "__ballot_sync", "__activemask"})) widenResult(index);
      if (isOneOf(word, {"__popc", "__ffs"}) && isWide(index + 2) && file_.argumentsAt(index + 1).size() == 1)
        file_.replace(index, word.str() + "ll");
      if (word == "__syncwarp" && !hasWarpHelpers_) appendUnique(file_.prelude, kSyncWarpShim);
      if (word == "__activemask" && !hasWarpHelpers_)
        file_.map(file_[index].offset, file_[index + 1].end, "__ballot(1");
      if (hasFormWithoutMask(word)) translateSyncCall(index);
    }
    for (size_t index = 0; index < file_.tokens.size() && hasWideWarps_; ++index) checkWarpOf32(index);
  }

 private:
  /// The project's stand-ins for these serve older releases or the CPU, so a doubtful call means the toolkit's.
  bool isBuiltIn(size_t index) const {
    if (file_.isSettled(index) || isQualified(file_.file.outline, file_.inOutline(index))) return false;
    const OwnNames::Owner owner = file_.ownerOf(index);
    return owner == OwnNames::Owner::Toolkit || owner == OwnNames::Owner::Doubtful;
  }

  /// Whether the token names a function or a variable that now gives 64 lanes.
  bool isWide(size_t index) const {
    if (isOneOf(file_[index].text, {"__ballot", "__ballot_sync", "__activemask"})) return true;
    const auto found = wideUntil_.find(file_[index].text);
    return found != wideUntil_.end() && file_.inOutline(index) <= found->second;
  }

  /// Whether the mask is such a variable or call, and no more.
  bool isWideValue(Span mask) const {
    return isWide(mask.first) &&
           (mask.first == mask.second || closingBracket(file_.tokens, mask.first + 1) == mask.second);
  }

  void translateSyncCall(size_t index) {
    const StringRef name = file_[index].text;
    const std::vector<Span> arguments = file_.argumentsAt(index + 1);
    if (arguments.size() < 2) return keepSyncCall(index, "its arguments here come from a macro");
    const Span mask = arguments.front();
    const bool isFull = file_.context.masks.isFull(file_.file, file_.tokensOf(mask));
    if (hasSyncForms_) {
      if (isFull) {
        file_.replace(file_[mask.first].offset, file_[mask.second].end, "0xffffffffffffffffULL");
      } else if (!isWideValue(mask)) {
        file_.report("hip-lane-mask", index, Severity::Error, fmt("HIP's `{0}` needs a 64-bit lane mask", name));
      }
      return;
    }
    // A wavefront runs in step, so a shuffle needs no mask. A vote's mask also says who is counted.
    const bool isKnown = isFull || (file_[mask.first].is("__activemask") && isWideValue(mask));
    if (!isKnown && llvm::any_of(file_.tokensOf(mask), mayHaveEffect))
      return keepSyncCall(index, "its mask here is too involved to drop");
    if (file_[arguments[1].first].is("#")) return keepSyncCall(index, "an #if divides its arguments here");
    file_.map(file_[index].offset, file_[arguments[1].first].offset, name.drop_back(5).str() + "(");
    if (!isKnown && !name.starts_with("__shfl"))
      file_.report("hip-lane-mask", index, Severity::Warning,
                   fmt("the mask of `{0}` was dropped, so every active lane now votes", name),
                   "see that the lanes outside the mask do not reach this, or add the mask to the predicate");
  }

  static bool mayHaveEffect(const Token& token) {
    const bool assigns = token.text.ends_with("=") && !isOneOf(token.text, {"==", "!=", "<=", ">="});
    return assigns || isOneOf(token.text, {"(", "++", "--", "#"});
  }

  void keepSyncCall(size_t index, StringRef reason) {
    if (hasSyncForms_) return;
    file_.report("hip-sync-builtins", index, Severity::Error,
                 fmt("HIP has `{0}` from ROCm 7.0, and {1}", file_[index].text, reason));
  }

  /// `unsigned lanes = __ballot(...)` would lose the upper half.
  void widenResult(size_t index) {
    const size_t close = closingBracket(file_.tokens, index + 1);
    const bool isCounted = isOneOf(file_[index - 2].text, {"__popc", "__ffs"}) && file_[index - 1].is("(");
    if (isCounted && file_[close + 1].is(")")) return;
    const size_t last = index - 3;
    const size_t first = file_[last - 1].is("unsigned") ? last - 1 : last;
    const bool declares = file_[index - 1].is("=") &&
                          isOneOf(file_[last].text, {"unsigned", "int", "uint32_t", "uint", "auto"}) &&
                          !isOneOf(file_[first - 1].text, {"::", "long", "short", "signed"});
    if (declares) wideUntil_[file_[index - 2].text] = file_.scopeOf(index).last;
    if (declares && !file_[last].is("auto")) file_.replace(file_[first].offset, file_[last].end, "unsigned long long");
    const bool isWholeMask = file_[index - 2].text.ends_with("_sync") && file_[close + 1].is(",");
    if ((hasWideWarps_ || declares) && !isWholeMask)
      file_.report("hip-lane-mask", index, Severity::Warning,
                   "this gives 64 bits on AMD; see that all which uses it does too");
  }

  void checkWarpOf32(size_t index) {
    const StringRef word = file_[index].text;
    const StringRef before = file_[index - 1].text;
    const bool isConstant = word == "32" && namesWarpSize(file_[index - (before == "=" ? 2 : 1)].text);
    const bool isArithmetic = (word == "32" && isOneOf(before, {"%", "/"})) ||
                              (isOneOf(word.lower(), {"31", "0x1f"}) && before == "&") ||
                              (word == "5" && before == ">>");
    const bool startsHalving = word == "16" && before == "=" && file_[index + 1].is(";") && file_[index - 4].is("(") &&
                               file_[index - 5].is("for");
    if (isConstant || (file_.usesLanes && (isArithmetic || startsHalving)))
      file_.report("warp-size-assumed", index, Severity::Warning,
                   "this takes a warp to be 32 lanes, and AMD's data-centre GPUs have 64");
  }

  Translation& file_;
  bool hasSyncForms_;
  /// `__syncwarp` and `__activemask`, which are not counted on to come with the opt-in.
  bool hasWarpHelpers_;
  bool hasWideWarps_;
  /// The variables that now hold 64 lanes, each with the end of its scope in the outline.
  llvm::StringMap<size_t> wideUntil_;
};

}  // namespace

void translateWarpCode(Translation& file) { WarpRepair(file).run(); }

}  // namespace cuvet
