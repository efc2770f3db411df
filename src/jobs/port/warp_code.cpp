#include "facts/hip.h"
#include "jobs/port/portable_forms.h"
#include "jobs/port/translation.h"

namespace cuvet {
namespace {

using Span = Translation::Span;

// A warp keeps its 32 lanes: see port-support/warp32.h. So masks, and code that computes with 32, stay as they are.

class WarpRepair {
 public:
  explicit WarpRepair(Translation& file) : file_(file) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      const StringRef word = file_[index].text;
      if (!file_[index].isIdentifier() || file_.isSettled(index)) continue;
      if (word.starts_with("__") && file_[index + 1].is("(") && isBuiltIn(index)) translateCall(index);
      if (file_[index - 1].is("::") && file_[index - 2].is("cub")) translateCub(index);
      if (word == "CUB_PTX_WARP_THREADS") write(index, "warp32::size");
      if (!file_.context.hasWarpCode) continue;
      if (word == "warpSize") translateWarpSize(index);
      checkOtherWidth(index);
    }
  }

 private:
  /// The project's stand-ins for these serve older releases or the CPU, so a doubtful call means the toolkit's.
  bool isBuiltIn(size_t index) const {
    if (isQualified(file_.file.outline, file_.inOutline(index))) return false;
    const OwnNames::Owner owner = file_.ownerOf(index);
    return owner == OwnNames::Owner::Toolkit || owner == OwnNames::Owner::Doubtful;
  }

  void write(size_t index, StringRef code) {
    file_.replace(index, code);
    file_.needSupportFor(code);
  }

  /// Whether commas alone tell the call's arguments apart.
  bool hasPlainArguments(ArrayRef<Span> arguments) const {
    return !arguments.empty() &&
           llvm::none_of(file_.tokensOf({arguments.front().first, arguments.back().second}),
                         [](const Token& token) { return isOneOf(token.text, {"<", "#", "__VA_ARGS__"}); });
  }

  bool isEveryLane(Span mask) const {
    std::string text;
    for (const Token& token : file_.tokensOf(mask)) text += token.text.lower();
    return isOneOf(StringRef(text).rtrim("ul"), {"0xffffffff", "~0", "-1"});
  }

  void translateCall(size_t index) {
    const StringRef name = file_[index].text;
    const std::vector<Span> arguments = file_.argumentsAt(index + 1);
    const bool isShuffle = name.starts_with("__shfl");
    const auto portable = portableNameFor(name);
    if (!isShuffle && !(portable && portable->starts_with("warp32::"))) return;
    file_.noteLanes(index);
    if (!portable) return giveWidth(index, arguments);
    if (isShuffle && !file_.context.keepsSources && hasPlainArguments(arguments) && arguments.size() >= 3 &&
        isEveryLane(arguments.front())) {
      file_.map(file_[index].offset, file_[arguments[1].first].offset, name.drop_back(5).str() + "(");
      return giveWidth(index, ArrayRef(arguments).drop_front());
    }
    file_.rename(index, *portable);
    file_.needSupportFor(*portable);
  }

  /// Without a width, HIP's shuffles take the whole wavefront.
  void giveWidth(size_t call, ArrayRef<Span> arguments) {
    if (!hasPlainArguments(arguments) || arguments.size() < 2)
      return warn(call, "this shuffle was not given a width", "make its last argument 32");
    if (arguments.size() == 2) file_.insert(file_[arguments.back().second].end, ", 32");
  }

  void translateCub(size_t index) {
    const StringRef word = file_[index].text;
    static const std::map<StringRef, StringRef> kLaneFunctions = {{"LaneId", "warp32::lane"},
                                                                  {"WarpId", "warp32::index"},
                                                                  {"LaneMaskLt", "warp32::lanemask_lt"},
                                                                  {"LaneMaskLe", "warp32::lanemask_le"},
                                                                  {"LaneMaskGt", "warp32::lanemask_gt"},
                                                                  {"LaneMaskGe", "warp32::lanemask_ge"}};
    if (const auto function = kLaneFunctions.find(word); function != kLaneFunctions.end()) {
      file_.replace(file_[index - 2].offset, file_[index].end, function->second);
      file_.needSupportFor(function->second);
      return file_.noteLanes(index);
    }
    if (!word.starts_with("Warp") || !file_[index + 1].is("<")) return;
    file_.noteLanes(index);
    size_t end = index + 2;
    while (file_[end].isIdentifier() || file_[end].is("::")) ++end;
    const bool takesWidthSecond = isOneOf(word, {"WarpReduce", "WarpScan"});
    if (takesWidthSecond && file_[end].text.starts_with(">")) return file_.insert(file_[end].offset, ", 32");
    if (!takesWidthSecond || !file_[end].is(","))
      warn(index, fmt("hipCUB's `{0}` takes the whole wavefront unless it is given a width", word),
           "give it 32 threads");
  }

  void translateWarpSize(size_t index) {
    const StringRef before = file_[index - 1].text;
    if (!isOneOf(before, {".", "->"})) {
      if (before == "::" && canEndType(file_[index - 2])) return;
      if (before == "::" || file_.context.declaresWarpSize(file_.file))
        return warn(index, "`warpSize` may be the project's here, and was left as it is",
                    "if it is the built-in one, write 32");
      return write(index, "warp32::size");
    }
    const bool isPlainRead = file_[index - 2].isIdentifier() &&
                             !isOneOf(file_[index - 3].text, {".", "->", "::", "&"}) && !file_[index + 1].is("=");
    if (isPlainRead && isProperties(index - 2)) return file_.replace(file_[index - 2].offset, file_[index].end, "32");
    warnOfHardwareWidth(index);
  }

  /// Whether the nearest declaration of the name before it is that of a `cudaDeviceProp`.
  bool isProperties(size_t use) const {
    for (size_t index = use - 1; index > 0 && index < use; --index) {
      const Token& type = file_[index - (isOneOf(file_[index - 1].text, {"*", "&"}) ? 2 : 1)];
      if (file_[index].is(file_[use].text) && canEndType(type)) return type.is("cudaDeviceProp");
    }
    return false;
  }

  void checkOtherWidth(size_t index) {
    const StringRef word = file_[index].text;
    if (isOneOf(word, {"cudaDevAttrWarpSize", "CU_DEVICE_ATTRIBUTE_WARP_SIZE"}) ||
        word.starts_with("__AMDGCN_WAVEFRONT_SIZE"))
      warnOfHardwareWidth(index);
    if (namesWarpSize(word) && file_[index + (file_[index + 1].is("=") ? 2 : 1)].is("64"))
      warn(index, "this takes a warp to be 64 lanes, and the ported warp functions work on 32",
           "make it 32, or mark the code `port-off`");
    if (word == "coalesced_threads")
      warn(index, "this group can have 64 threads on AMD's data-centre GPUs",
           "see that nothing takes it to have at most 32");
  }

  void warnOfHardwareWidth(size_t index) {
    warn(index, "this gives 64 on AMD's data-centre GPUs, and the ported warp functions work on 32 lanes",
         "write 32 if the kernels depend on it");
  }

  void warn(size_t index, std::string message, StringRef help) {
    if (warpSizeOn(file_.target.gfx) > 32)
      file_.report("warp-size-assumed", index, Severity::Warning, std::move(message), help);
  }

  Translation& file_;
};

}  // namespace

bool hasWarpCode(const PortSources& sources) {
  const auto isAboutLanes = [](const Token& token) {
    if (token.kind == Token::Kind::Literal) return token.text.contains("%lane");
    return isWarpExchange(token.text) ||
           isOneOf(token.text, {"__activemask", "WarpReduce", "WarpScan", "LaneId", "tiled_partition"});
  };
  return llvm::any_of(sources.files,
                      [&](const PortFile& file) { return llvm::any_of(file.outline.tokens(), isAboutLanes); });
}

bool PortContext::declaresWarpSize(const PortFile& file) {
  const auto [entry, isNew] = warpSizeDeclarers_.try_emplace(&file);
  if (!isNew) return entry->second;
  entry->second = !sources.definitionsOf("warpSize", file).empty();
  for (const PortFile& other : sources.files) {
    if (!file.reads(other)) continue;
    for (size_t index = 1; index < other.outline.size(); ++index) {
      const bool isLocal = other.outline.scopeOf(index).kind != TokenOutline::Scope::Kind::File &&
                           other.outline.scopeOf(index).kind != TokenOutline::Scope::Kind::Namespace;
      entry->second |= other.outline[index].is("warpSize") && canEndType(other.outline[index - 1]) &&
                       other.outline.scopeOf(index).kind != TokenOutline::Scope::Kind::Directive &&
                       (!isLocal || &other == &file);
    }
  }
  return entry->second;
}

void translateWarpCode(Translation& file) { WarpRepair(file).run(); }

}  // namespace cuvet
