#include "jobs/prune/worlds.h"

#include "facts/limits.h"
#include "guards/predefined.h"
#include "jobs/prune/version_macros.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

constexpr unsigned kWorldLimit = 3000;
constexpr size_t kMacroDepthLimit = 8;
constexpr size_t kRouteLimit = 3;

MacroState definedIf(bool defined, const Macro* definition = nullptr) {
  return defined ? MacroState{Truth::True, definition} : MacroState();
}

std::string addressOf(const void* object) { return llvm::utohexstr(std::bit_cast<uintptr_t>(object)); }

/// Tells apart the places between which a macro may have changed.
std::string momentOf(Site site) {
  return "@" + addressOf(site.file) + ":" + std::to_string(site.file->epoch[site.index]);
}

/// The macros by which a compiler says what it is, as against which version.
bool isIdentityMacro(StringRef name) {
  return isOneOf(name, {"__CUDACC__", "__NVCC__", "__CUDACC_RTC__", "__clang__"});
}

}  // namespace

Awareness Awareness::of(const Support& support, const BuildScripts& build) {
  const bool hip = build.mentions("hipify") || build.mentions("hipcc") || build.mentions("USE_ROCM") ||
                   build.mentions("CMAKE_HIP_ARCHITECTURES");
  return {.clangCuda = build.usesClangCuda, .hip = hip, .others = support.namesSycl};
}

void Awareness::learnFrom(const Directive& directive) {
  if (!directive.hasCondition()) return;
  for (const Token& token : directive.tokens) {
    hip |= containsAny(token.text, {"HIP", "ROCM", "AMD"});
    others |= containsAny(token.text, {"SYCL", "MUSA"});
    clangCuda |= containsAny(token.text, {"__clang", "__CUDA__", "__NVCC__"});
  }
}

void Awareness::learnFromArmsAround(Site site) {
  const Outline& file = *site.file;
  for (unsigned outer = file.parent[site.index]; outer != Outline::kNone; outer = file.parent[outer]) {
    for (unsigned arm = outer; arm != Outline::kNone && !file.isIncludeGuard(arm); arm = file.previous[arm])
      learnFrom(file[arm]);
  }
}

class World::Scope : public MacroScope {
 public:
  Scope(World& world, Site site) : world_(world), site_(site) {}

  MacroState lookup(StringRef name) override {
    const MacroState state = world_.lookup(name, site_);
    // What a term is, beyond its text, for the case that it cannot be decided.
    meaning += state.definition != nullptr || state.defined == Truth::False ? " " + addressOf(state.definition)
                                                                            : momentOf(site_);
    return state;
  }

  std::string meaning;

 private:
  World& world_;
  Site site_;
};

bool World::always(llvm::function_ref<bool()> claim) {
  choices_.clear();
  for (unsigned worlds = 0; worlds < kWorldLimit; ++worlds) {
    if (!claim()) return false;
    while (!choices_.empty() && ++choices_.back().answer == choices_.back().count) choices_.pop_back();
    if (choices_.empty()) return true;
  }
  return false;
}

unsigned World::choose(const std::string& question, unsigned count) {
  const auto made = llvm::find_if(choices_, [&](const Choice& choice) { return choice.question == question; });
  return made != choices_.end() ? made->answer : choices_.emplace_back(question, 0, count).answer;
}

const VersionSpan& World::spanOf(const char* what, const std::vector<VersionSpan>& spans) {
  return spans[choose(what, spans.size())];
}

World::Gpu World::gpu() {
  std::vector<Gpu> possible = {Gpu::Nvcc};
  const unsigned home = tree_.indexOf(*home_.file);
  if (tree_.readers.host.contains(home)) possible.push_back(Gpu::None);
  if (tree_.readers.nvrtc.contains(home)) possible.push_back(Gpu::Nvrtc);
  if (support_.namesClangCuda || awareness_.clangCuda) possible.push_back(Gpu::Clang);
  if (support_.namesHip || awareness_.hip || awareness_.others) possible.push_back(Gpu::OtherVendor);
  return possible[choose("compiler", possible.size())];
}

bool World::holds(const Formula& formula, Site site) {
  const auto operandHolds = [&](const Formula& operand) { return holds(operand, site); };
  if (formula.kind == Formula::Kind::Not) return !operandHolds(formula.operands.front());
  if (formula.kind == Formula::Kind::All) return llvm::all_of(formula.operands, operandHolds);
  if (formula.kind == Formula::Kind::Any) return llvm::any_of(formula.operands, operandHolds);
  Scope scope(*this, site);
  // What its author meant by a comparison in the wrong units is not for cuvet to decide.
  const Truth truth = findHarmfulMistake(formula.tokens, support_) ? Truth::Unknown : evaluate(formula.tokens, scope);
  if (truth != Truth::Unknown) return truth == Truth::True;
  ArrayRef<Token> bare = formula.tokens;
  while (bare.size() > 2 && bare.front().is("(") && closingBracket(bare, 0) == bare.size() - 1)
    bare = bare.drop_front().drop_back();
  for (const Token& token : bare) scope.meaning += token.text;
  return flip(scope.meaning);
}

bool World::takes(Site arm) {
  return arm.file->isIncludeGuard(arm.index) || !arm.directive().hasCondition() || holds(tree_.formula(arm), arm);
}

bool World::reaches(Site site) {
  const Outline& file = *site.file;
  for (unsigned index = site.index; index != Outline::kNone; index = file.parent[index]) {
    if (index != site.index && !takes({&file, index})) return false;
    for (unsigned earlier = file.previous[index]; earlier != Outline::kNone; earlier = file.previous[earlier]) {
      if (takes({&file, earlier})) return false;
    }
  }
  return true;
}

bool World::hasIncluded(Site site, const std::string& goal, llvm::function_ref<bool(Site)> isWanted) {
  // A few routes are enough: each one that fails multiplies the worlds.
  return llvm::any_of(ArrayRef(tree_.includesLeadingTo(*site.file, goal, isWanted)).take_front(kRouteLimit),
                      [&](Site include) {
                        if (include.index >= site.index || !reaches(include)) return false;
                        return isWanted(include) ||
                               hasIncluded({tree_.included(include), tree_.included(include)->size()}, goal, isWanted);
                      });
}

bool World::mayBeImitated(StringRef name) {
  return awareness_.others || !tree_.bindings(name).empty() || !tree_.inventory.build.whereSet(name).empty();
}

bool World::isRebound(StringRef name, Site site) {
  // Up to the first binding that a world reaches, the macro is the toolchain's.
  if (llvm::is_contained(open_, name)) return false;
  if (tree_.isBoundUnseen(name)) return true;
  open_.push_back(name);
  const bool isReached = llvm::any_of(tree_.bindings(name), [&](Site binding) {
    if (binding.file == site.file || binding.file == home_.file) return true;
    return tree_.mayMeet(*binding.file, *home_.file) && reaches(binding);
  });
  open_.pop_back();
  return isReached;
}

bool World::bringsIn(Site include, StringRef name, const VersionSpan& span) {
  const auto header = HeaderName::parse(include.directive().tokens);
  return header && headerDefines(header->name, name, span) &&
         !tree_.inventory.mayShadow(*header, tree_.indexOf(*include.file));
}

std::optional<MacroState> World::compilerMacro(StringRef name) {
  if (name == "__CUDACC_RTC__" && tree_.readers.nvrtc.contains(tree_.indexOf(*home_.file)))
    return definedIf(gpu() == Gpu::Nvrtc, rangedMacro(name, 1, 1));
  if (!isOneOf(name, {"__CUDACC__", "__NVCC__", "__CUDA_ARCH__", "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__"}))
    return std::nullopt;
  const Gpu compiler = gpu();
  if (compiler == Gpu::OtherVendor) return definedIf((name == "__CUDACC__" || mayBeImitated(name)) && flip(name.str()));
  if (compiler == Gpu::None) return MacroState();
  if (name == "__CUDACC__") return definedIf(true, rangedMacro(name, 1, 1));
  if (name == "__CUDA_ARCH__") {
    if (compiler != Gpu::Nvrtc && !flip("device pass")) return MacroState();
    const Version release = spanOf("cuda", support_.cuda).first();
    const int oldest = compiler != Gpu::Clang && release >= knownReleases().front()
                           ? limitsOf(std::min(release, knownReleases().back())).archs.front().number
                           : 10;
    return definedIf(true, rangedMacro(name, int64_t{10} * std::max(oldest, support_.oldestArch), 99'990));
  }
  if (compiler == Gpu::Clang) return MacroState();
  if (name == "__NVCC__") return definedIf(compiler == Gpu::Nvcc, rangedMacro(name, 1, 1));
  return definedIf(true, versionMacroFor(name, support_.namesNvcc ? spanOf("cuda", support_.cuda) : VersionSpan()));
}

std::optional<MacroState> World::hostMacro(StringRef name) {
  if (isOneOf(name, {"_MSC_VER", "_MSC_FULL_VER"}))
    return flip("_MSC_VER") ? definedIf(true, versionMacroFor(name, spanOf("msvc", support_.msvc))) : MacroState();
  if (isOneOf(name, {"__clang__", "__clang_major__", "__clang_minor__"})) {
    if (!flip("__clang__")) return MacroState();
    // The Clangs inside ROCm and DPC++ have their own numbers.
    return definedIf(
        true, name == "__clang__"
                  ? rangedMacro(name, 1, 1)
                  : versionMacroFor(name, gpu() == Gpu::OtherVendor ? VersionSpan() : spanOf("clang", support_.clang)));
  }
  if (!isOneOf(name, {"__GNUC__", "__GNUC_MINOR__"})) return std::nullopt;
  if (!flip("__GNUC__")) return MacroState();
  return definedIf(true,
                   versionMacroFor(name, flip("__clang__") ? VersionSpan{4, 4, 2, 2} : spanOf("gcc", support_.gcc)));
}

MacroState World::headerMacro(StringRef name, Site site) {
  const bool isHip = name.starts_with("HIP_");
  // A translator may put one of HIP's version macros for it.
  if (!isHip && gpu() == Gpu::OtherVendor)
    return definedIf((mayBeImitated(name) || tree_.inventory.build.mentions("hipify")) &&
                     flip(name.str() + momentOf(site)));
  const VersionSpan& span = isHip ? spanOf("hip", support_.hip) : spanOf("cuda", support_.cuda);
  // A build that gives the macro by a flag, or has a `cuda_runtime.h` of its own, does without the toolkit's.
  const bool isSet = !tree_.inventory.build.whereSet(name).empty();
  const bool isPreincluded = !isHip && !isSet && (gpu() == Gpu::Nvcc || gpu() == Gpu::Clang) &&
                             headerDefines("cuda_runtime.h", name, span) &&
                             !tree_.inventory.mayShadow({"cuda_runtime.h", true}, tree_.indexOf(*site.file));
  const bool isCertain = isPreincluded || hasIncluded(site, name.str() + addressOf(&span),
                                                      [&](Site include) { return bringsIn(include, name, span); });
  if (isSet && !isCertain) return definedIf(flip(name.str() + momentOf(site)));
  // Whoever includes this file may have included the header. What is defined here stays so further down.
  const auto wasDefined = [&] {
    const Outline& file = *site.file;
    for (unsigned index = site.index; index != Outline::kNone; index = file.parent[index]) {
      if (flip(name.str() + momentOf({&file, index}))) return true;
    }
    return false;
  };
  const Macro* byLibrary = valueByLibrary(name);
  return definedIf(isCertain || wasDefined(), byLibrary != nullptr ? byLibrary : versionMacroFor(name, span));
}

const Macro* World::valueByLibrary(StringRef name) {
  const auto named = support_.libraries.find(libraryOfMacro(name));
  return named == support_.libraries.end() ? nullptr : partMacroFor(name, spanOf(named->first.c_str(), named->second));
}

std::optional<MacroState> World::libraryMacro(StringRef name, Site site) {
  const StringRef library = libraryOfMacro(name);
  // Another vendor's counterpart has its own numbers.
  if (!support_.libraries.contains(library) || !tree_.bindings(name).empty() || tree_.isBoundUnseen(name) ||
      !tree_.inventory.build.whereSet(name).empty() || gpu() == Gpu::OtherVendor)
    return std::nullopt;
  const bool isCertain = hasIncluded(site, library.str(), [&](Site include) {
    const auto header = HeaderName::parse(include.directive().tokens);
    return header && definesVersionOf(header->name, library) &&
           !tree_.inventory.mayShadow(*header, tree_.indexOf(*include.file));
  });
  return definedIf(isCertain || flip(name.str() + momentOf(site)), valueByLibrary(name));
}

MacroState World::unknownMacro(StringRef name, Site site) {
  if (name.starts_with("__has_")) return {Truth::Unknown};
  // Such a switch is on wherever the build is HIP's.
  if (containsAny(name, {"USE_ROCM", "USE_HIP"}) && !awareness_.others && tree_.bindings(name).empty() &&
      gpu() == Gpu::OtherVendor)
    return definedIf(true, rangedMacro(name, 1, 1));
  // A macro that the project never defines comes from the build, which gives it one meaning throughout.
  const bool isSteady = tree_.bindings(name).empty() && !tree_.isBoundUnseen(name) &&
                        (tree_.inventory.build.mentions(name) || isTargetMacro(name) || name.contains("USE_"));
  // `_Pragma` can restore a macro between any two directives.
  const std::string place = tree_.inventory.isRestored(name) ? "#" + std::to_string(site.index) : "";
  return definedIf(flip(name.str() + (isSteady ? "" : momentOf(site) + place)));
}

bool World::canFollow(StringRef name, Site site) {
  const std::vector<Site>& sites = tree_.bindings(name);
  if (sites.empty() || sites.front().file != sites.back().file) return false;
  if (open_.size() >= kMacroDepthLimit || llvm::is_contained(open_, name)) return false;
  // A file that the defining one includes sees the macro halfway.
  return !tree_.inventory.build.mentions(name) && !tree_.isOverridable(name) && !tree_.isBoundUnseen(name) &&
         tree_.inventory.unreadable.empty() && !tree_.mayIncludeBefore(sites.back(), *site.file);
}

MacroState World::projectMacro(StringRef name, Site site) {
  if (!canFollow(name, site)) return unknownMacro(name, site);
  ArrayRef<Site> sites = tree_.bindings(name);
  open_.push_back(name);
  const Outline* owner = sites.front().file;
  if (owner == site.file) sites = sites.take_front(llvm::lower_bound(sites, site) - sites.begin());
  const auto last = llvm::find_if(llvm::reverse(sites), [&](Site binding) { return reaches(binding); });
  const bool isRead =
      owner == site.file || last == sites.rend() ||
      hasIncluded(site, owner->source.path, [&](Site include) { return tree_.included(include) == owner; }) ||
      flip(owner->source.path + momentOf(site));
  open_.pop_back();
  // A stand-in for old releases may have the name of a macro that the newer ones define.
  if (last == sites.rend() && (!tree_.isVersioned(name) || isReservedName(name) || isLibraryMacro(name)))
    return unknownMacro(name, site);
  if (last == sites.rend() || !isRead) return {};
  const std::optional<Macro>& macro = last->directive().macro;
  return definedIf(macro.has_value(), macro ? &*macro : nullptr);
}

MacroState World::lookup(StringRef name, Site site) {
  if (isOneOf(name, {"true", "false", "and", "or", "not", "bitand", "bitor", "xor", "compl", "not_eq"})) return {};
  const bool isVersion = llvm::is_contained(versionMacros(), name);
  if ((isVersion || isIdentityMacro(name)) && isRebound(name, site))
    return definedIf(flip(name.str() + momentOf(site)));
  // A header overrides a flag, so headerMacro decides for those that come from one.
  const bool isPredefined = name.starts_with("_") && (isVersion || isIdentityMacro(name));
  if (isPredefined && !tree_.inventory.build.whereSet(name).empty()) return definedIf(flip(name.str()));
  std::optional<MacroState> state = compilerMacro(name);
  if (!state) state = hostMacro(name);
  if (!state && !isVersion) state = libraryMacro(name, site);
  if (!state) state = isVersion ? headerMacro(name, site) : projectMacro(name, site);
  return *state;
}

}  // namespace cuvet::prune
