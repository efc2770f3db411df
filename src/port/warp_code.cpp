#include "facts/hip.h"
#include "port/translation.h"

namespace cuvet {

const char* const kSyncWarpShim = R"(#if defined(__HIP_PLATFORM_AMD__) && !defined(__syncwarp)
#define __syncwarp(...) (__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront"), __builtin_amdgcn_wave_barrier())
#endif)";

namespace {

using Span = Translation::Span;

class WarpRepair {
 public:
  explicit WarpRepair(Translation& file)
      : file_(file),
        hasSyncForms_(file.target.version.major >= 7),
        isWide_(!StringRef(file.target.gfx).starts_with("gfx1")) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      const StringRef word = file_[index].text;
      if (!word.starts_with("__") || !file_[index + 1].is("(") || file_.isOwnName(index)) continue;
      file_.usesLanes |= startsWithAny(word, {"__shfl", "__ballot", "__any", "__all", "__syncwarp", "__activemask"});
      if (isOneOf(word, {"__ballot", "__ballot_sync", "__activemask"})) widenResult(index);
      if (isOneOf(word, {"__popc", "__ffs"}) && wide_.contains(file_[index + 2].text) &&
          file_.argumentsAt(index + 1).size() == 1)
        file_.replace(index, word.str() + "ll");
      if (word == "__syncwarp" && !hasSyncForms_) appendUnique(file_.prelude, kSyncWarpShim);
      if (word == "__activemask" && !hasSyncForms_)
        file_.replace(file_[index].offset, file_[index + 1].end, "__ballot(1");
      if (word.ends_with("_sync") && startsWithAny(word, {"__shfl", "__ballot", "__any", "__all"}))
        translateSyncCall(index);
    }
    for (size_t index = 0; index < file_.tokens.size() && isWide_; ++index) checkWarpOf32(index);
  }

 private:
  bool isAllLanes(Span mask) const {
    const StringRef first = file_[mask.first].text;
    const size_t length = mask.second + 1 - mask.first;
    return (length == 1 && (isFullMask(first) || file_.sources.fullMasks.contains(first))) ||
           (length == 2 && ((first == "~" && file_[mask.second].text.rtrim("uU") == "0") ||
                            (first == "-" && file_[mask.second].is("1"))));
  }

  void translateSyncCall(size_t index) {
    const StringRef name = file_[index].text;
    const std::vector<Span> arguments = file_.argumentsAt(index + 1);
    if (arguments.size() < 2) return;
    const Span mask = arguments.front();
    const bool isKnown = isAllLanes(mask) || file_[mask.first].is("__activemask");
    if (hasSyncForms_) {
      if (isAllLanes(mask)) file_.replace(file_[mask.first].offset, file_[mask.second].end, "0xffffffffffffffffULL");
      if (!isKnown && !wide_.contains(file_[mask.first].text))
        file_.report("hip-lane-mask", index, Severity::Error, fmt("HIP's `{0}` needs a 64-bit lane mask", name));
      return;
    }
    // A wavefront runs in step, so a shuffle needs no mask. A vote's mask also says who is counted.
    const bool hasEffects = llvm::any_of(ArrayRef(file_.tokens).slice(mask.first, mask.second + 1 - mask.first),
                                         [](const Token& one) { return isOneOf(one.text, {"(", "=", "++", "--"}); });
    if (!isKnown && hasEffects) {
      file_.report("hip-sync-builtins", index, Severity::Error,
                   fmt("HIP has `{0}` from ROCm 7.0, and its mask here is too involved to drop", name));
      return;
    }
    file_.replace(file_[index].offset, file_[arguments[1].first].offset, name.drop_back(5).str() + "(");
    if (!isKnown && !name.starts_with("__shfl"))
      file_.report("hip-lane-mask", index, Severity::Warning,
                   fmt("the mask of `{0}` was dropped, so every active lane now votes", name));
  }

  /// `unsigned lanes = __ballot(...)` would lose the upper half.
  void widenResult(size_t index) {
    wide_.insert(file_[index].text);
    if (isOneOf(file_[index - 2].text, {"__popc", "__ffs"}))
      return file_.replace(index - 2, file_[index - 2].text.str() + "ll");
    const size_t last = index - 3;
    const size_t first = file_[last - 1].is("unsigned") ? last - 1 : last;
    const bool declares = file_[index - 1].is("=") &&
                          isOneOf(file_[last].text, {"unsigned", "int", "uint32_t", "uint", "auto"}) &&
                          !file_[first - 1].is("::");
    if (declares) wide_.insert(file_[index - 2].text);
    if (declares && !file_[last].is("auto")) file_.replace(file_[first].offset, file_[last].end, "unsigned long long");
    if (isWide_ && !file_[index - 2].text.ends_with("_sync"))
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
  bool isWide_;
  /// The variables and functions that now give 64 lanes.
  llvm::StringSet<> wide_;
};

}  // namespace

void translateWarpCode(Translation& file) { WarpRepair(file).run(); }

}  // namespace cuvet
