#include "parse/availability.h"

#include "facts/libraries.h"
#include "facts/limits.h"
#include "parse/spaces.h"
#include "toolchains/header_sets.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

/// A pass for the environment's own release, with the includes of the pass that was parsed. It tells what the facts
/// expect this parse to have found.
class LocalPass {
 public:
  LocalPass(const ParsedUnit& unit, Version release)
      : target_{.version = release,
                .cuda = release,
                .hostVersion = {unit.dialect.standardLibrary.major},
                .archs = {unit.dialect.arch.value_or(Arch{80})}},
        passes_(unit.trace.passes.command(), target_, TargetSet::of(0)),
        visibility_(passes_),
        seen_(unit.dialect.arch ? PassSet::of(0) : passes_.all() - passes_.device) {
    for (const Inclusion& inclusion : unit.trace.inclusions) {
      if (!inclusion.passes.contains(unit.pass) || inclusion.found.path.empty()) continue;
      if (inclusion.found.kind == FoundHeader::Kind::Toolkit)
        visibility_.include(cudaFacts(), inclusion.found.name, passes_.all());
      if (inclusion.found.kind == FoundHeader::Kind::Standard)
        visibility_.include(libstdcxxFacts(), inclusion.found.name, passes_.all());
    }
  }

  bool sees(const Family& family, ArrayRef<Declaration> declarations) const {
    return llvm::any_of(
        declarations, [&](const Declaration& one) { return visibility_.passesThatSee(family, one).intersects(seen_); });
  }
  bool offers(const Family& family, ArrayRef<Declaration> declarations) const {
    return llvm::any_of(declarations, [&](const Declaration& one) {
      return visibility_.passesWithDeclaration(family, one).intersects(seen_);
    });
  }

 private:
  Target target_;
  Passes passes_;
  Visibility visibility_;
  PassSet seen_;
};

class Assessor {
 public:
  Assessor(const ParsedUnit& unit, const Usage& usage)
      : unit_(unit),
        usage_(usage),
        passes_(unit.trace.passes),
        visibility_(unit.trace.visibility),
        local_(unit, unit.dialect.release),
        localLibraries_(unit, unit.dialect.libraryRelease) {}

  std::optional<Availability> assess(const NameUse& use, const Call* call) const {
    if (projectProvides(use, call) || isOfSuppliedCccl(use)) return std::nullopt;
    const Family& family = *use.family;
    // There are no facts about libc++, so its parse speaks for itself.
    if (&family == &libstdcxxFacts() && unit_.dialect.standardLibrary.isLibcxx) return std::nullopt;
    const std::vector<Declaration> all = use.declarations();
    Availability result{&use};
    result.call = call;
    result.fitting = fittingAmong(all, call);
    // No release takes these arguments, so either the code is wrong everywhere or the facts misjudge it.
    if (result.fitting.empty()) {
      result.fitting = all;
      result.call = nullptr;
    }

    PassSet open = passesWithOwnerListed(use);
    if (&family == &libstdcxxFacts()) open -= passes_.libcxx;
    const auto settle = [&](PassSet& failing, ArrayRef<Declaration> declarations, auto passesWith) {
      failing = open;
      for (const Declaration& declaration : declarations) failing -= passesWith(declaration);
      open -= failing;
    };
    const auto inRelease = [&](const Declaration& one) { return visibility_.inRelease(family, one); };
    settle(result.absent, all, inRelease);
    settle(result.noOverload, result.fitting, inRelease);
    open &= &family == &cudaFacts() ? passes_.withExactFacts : passes_.all();
    settle(result.notIncluded, result.fitting,
           [&](const Declaration& one) { return visibility_.passesThatSee(family, one); });
    // Where the header is there, or would not help, the architecture is at fault.
    PassSet offered;
    for (const Declaration& one : result.fitting) {
      offered |= visibility_.passesWithDeclaration(family, one);
      for (const StringRef file : one.files)
        result.wrongArch |= visibility_.passesThatInclude(family, file) & inRelease(one);
    }
    result.wrongArch = (result.notIncluded & result.wrongArch) | (result.notIncluded - offered);
    result.notIncluded -= result.wrongArch;
    if (result.call != nullptr) result.wrongSide = wrongSide(use, *call, result.fitting) & open;
    settle(result.deprecated, result.fitting, [&](const Declaration& one) {
      return one.deprecated || (one.kind == "macro" && all.size() > 1 && !isOnlyMacro(all, one))
                 ? PassSet()
                 : visibility_.passesWithDeclaration(family, one);
    });

    const LocalPass& local = isOfSeparateLibrary(use) ? localLibraries_ : local_;
    result.failsLocally = !local.sees(family, result.fitting);
    result.contradictsFacts = use.foundLocally && local.offers(family, all) && !local.sees(family, all);
    return result;
  }

 private:
  /// The facts are of each toolkit's own CCCL, so a parse speaks for any other.
  bool isOfSuppliedCccl(const NameUse& use) const {
    if (use.family != &cudaFacts() || !passes_.command().hasLibrary("cccl")) return false;
    const auto isCccls = [](StringRef file) { return findLibrary("cccl")->ownsHeader(file); };
    const StringRef outer = use.name().split("::").first;
    return isOneOf(outer, {"thrust", "cub", "cuda", "nv"}) ||
           llvm::any_of(cudaFacts().declarations(outer),
                        [&](const Declaration& one) { return !one.files.empty() && llvm::all_of(one.files, isCccls); });
  }

  /// Whether the releases of `macro` have nothing else of its name.
  static bool isOnlyMacro(ArrayRef<Declaration> all, const Declaration& macro) {
    return llvm::none_of(all, [&](const Declaration& other) {
      return other.kind != "macro" && other.releases.intersects(macro.releases);
    });
  }

  std::vector<Declaration> fittingAmong(const std::vector<Declaration>& all, const Call* call) const {
    std::vector<Declaration> fitting;
    ReleaseSet withFunction;
    for (const Declaration& declaration : all)
      withFunction |= declaration.isFunction() ? declaration.releases : ReleaseSet();
    for (Declaration declaration : all) {
      if (call != nullptr && declaration.kind == "macro") declaration.releases -= withFunction;
      const bool accepts =
          call == nullptr || !declaration.isFunction() || mayAccept(*unit_.sema, declaration.detail, call->arguments);
      if (accepts && !declaration.releases.empty()) fitting.push_back(std::move(declaration));
    }
    return fitting;
  }

  bool projectProvides(const NameUse& use, const Call* call) const {
    return llvm::any_of(use.names, [&](StringRef name) {
      return llvm::any_of(usage_.declared.lookup(name), [&](const clang::NamedDecl* decl) {
        const clang::FunctionDecl* function = decl->getAsFunction();
        return call == nullptr || function == nullptr ||
               mayAccept(*unit_.sema, signatureOf(*function), call->arguments);
      });
    });
  }

  /// A member can be missed only where the facts list all the members of its class.
  PassSet passesWithOwnerListed(const NameUse& use) const {
    const auto& owners = use.family->declarations(use.name().contains("::") ? use.name().rsplit("::").first : "");
    if (llvm::none_of(owners, [](const Declaration& owner) { return owner.kind == "type"; }))
      return passes_.coveredBy(*use.family);
    PassSet listed;
    for (const Declaration& owner : owners) {
      if (owner.closed) listed |= visibility_.passesWithDeclaration(*use.family, owner);
    }
    return listed;
  }

  /// The passes in which the call is on a side, host or device, that their release does not offer. It judges only C
  /// interfaces, whose sides do not depend on flags, and only calls that some release allows.
  PassSet wrongSide(const NameUse& use, const Call& call, ArrayRef<Declaration> fitting) const {
    const clang::FunctionDecl* caller = call.place.function;
    if (use.family != &cudaFacts() || use.name().contains("::") || caller == nullptr || call.place.unevaluated ||
        call.place.isInPattern() || caller->isConstexpr() || passes_.command().language != Language::Cuda) {
      return {};
    }
    const Spaces spaces = spacesOf(*caller);
    if (spaces.host && spaces.device) return {};
    PassSet allowed;
    bool someReleaseAllows = false;
    for (const Declaration& declaration : fitting) {
      if (declaration.isFunction() && !(spaces.host ? declaration.host : declaration.device)) continue;
      allowed |= visibility_.inRelease(cudaFacts(), declaration);
      someReleaseAllows |= !declaration.optIn;
    }
    if (passes_.command().definesMacro("CUDA_FORCE_CDP1_IF_SUPPORTED") || !someReleaseAllows) return {};
    return (spaces.host ? passes_.all() - passes_.device : passes_.device) - allowed;
  }

  const ParsedUnit& unit_;
  const Usage& usage_;
  const Passes& passes_;
  const Visibility& visibility_;
  LocalPass local_;
  LocalPass localLibraries_;
};

/// The facts say what a file includes, not where. A preamble would hide a name that is used too early.
void findLateInclusions(const ParsedUnit& unit, std::vector<Availability>& uses) {
  llvm::DenseSet<StringRef> seen;
  for (Availability& use : uses) {
    if (use.use->family != &cudaFacts() || use.fitting.empty() ||
        !isOneOf(use.fitting.front().kind, {"type", "function"}) || !seen.insert(use.use->name()).second)
      continue;
    const auto supplies = [&](StringRef header) {
      const auto& reached = cudaFacts().reach(header, unit.trace.passes.optsIn);
      return llvm::any_of(use.fitting, [&](const Declaration& one) {
        return llvm::any_of(one.files, [&](StringRef file) {
          return reached.lookup(file).intersects(cudaFacts().around(unit.dialect.release));
        });
      });
    };
    if (unit.dialect.cuda && supplies("cuda_runtime.h")) continue;
    const auto first = llvm::find_if(unit.trace.inclusions, [&](const Inclusion& inclusion) {
      return inclusion.found.kind == FoundHeader::Kind::Toolkit && inclusion.passes.contains(unit.pass) &&
             supplies(inclusion.found.name);
    });
    const SourceLocation place = first == unit.trace.inclusions.end() ? SourceLocation() : unit.locationOf(*first);
    if (place.isValid() && unit.isInProject(place) &&
        unit.sources().isBeforeInTranslationUnit(unit.sources().getExpansionLoc(use.use->location), place))
      use.lateInclusion = &*first;
  }
}

/// What the library headers that were included so far declare, as one walks through the parse.
class RunningVisibility {
 public:
  explicit RunningVisibility(const ParsedUnit& unit)
      : unit_(unit), visibility_(unit.trace.passes), left_(unit.trace.inclusions) {
    for (const auto& [id, reading] : unit.readings) {
      clang::FileID& first = firstReadings_.try_emplace(reading.file->source, id).first->second;
      first = std::min(first, id);
    }
  }

  /// It never goes back, so an earlier place may be given too much.
  const Visibility& at(SourceLocation place) {
    for (; !left_.empty() && !comesAfter(left_.front(), place); left_ = left_.drop_front()) {
      const Inclusion& inclusion = left_.front();
      if (inclusion.found.kind == FoundHeader::Kind::Toolkit)
        visibility_.include(cudaFacts(), inclusion.found.name, inclusion.passes);
      if (inclusion.found.kind == FoundHeader::Kind::Standard)
        visibility_.include(libstdcxxFacts(), inclusion.found.name, inclusion.passes);
    }
    return visibility_;
  }

 private:
  bool comesAfter(const Inclusion& inclusion, SourceLocation place) const {
    const auto reading = firstReadings_.find(inclusion.from);
    if (inclusion.directive == nullptr || reading == firstReadings_.end()) return false;
    const clang::SourceManager& sources = unit_.sources();
    return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(place),
                                             sources.getComposedLoc(reading->second, inclusion.directive->begin));
  }

  const ParsedUnit& unit_;
  Visibility visibility_;
  ArrayRef<Inclusion> left_;
  llvm::DenseMap<const SourceFile*, clang::FileID> firstReadings_;
};

/// A standard type whose header comes only after its first use is not included, as far as that use goes.
void findStandardTypesUsedEarly(const ParsedUnit& unit, std::vector<Availability>& uses) {
  const Passes& passes = unit.trace.passes;
  const PassSet likeParse =
      passes.having(libstdcxxFacts(), libstdcxxFacts().exactly({unit.dialect.standardLibrary.major})) &
      passes.having(cudaFacts(), cudaFacts().exactly(unit.dialect.release));
  RunningVisibility running(unit);
  llvm::DenseSet<StringRef> seen;
  for (Availability& use : uses) {
    if (use.use->family != &libstdcxxFacts() || use.fitting.empty() || use.fitting.front().kind != "type" ||
        use.fitting.front().files.empty() || !seen.insert(use.use->name()).second)
      continue;
    const Visibility& early = running.at(use.use->location);
    PassSet late;
    for (const Declaration& one : use.fitting) late |= unit.trace.visibility.passesThatSee(libstdcxxFacts(), one);
    for (const Declaration& one : use.fitting) late -= early.passesThatSee(libstdcxxFacts(), one);
    use.notIncluded |= late - passes.libcxx;
    use.failsLocally |= !use.use->foundLocally && late.intersects(likeParse);
    use.contradictsFacts |= use.use->foundLocally && (late & likeParse).contains(unit.pass);
  }
}

}  // namespace

bool isOfSeparateLibrary(const NameUse& use) {
  if (use.family != &cudaFacts()) return false;
  const auto isSeparate = [](StringRef file) {
    const CudaLibrary* library = libraryWithHeader(file);
    return library != nullptr && llvm::any_of(pinnedSets(HeaderSet::Kind::Library),
                                              [&](const HeaderSet& set) { return set.name == library->name; });
  };
  // A member has no file of its own.
  const std::vector<Declaration>& known = cudaFacts().declarations(use.name().split("::").first);
  return !known.empty() && !known.front().files.empty() && llvm::all_of(known.front().files, isSeparate);
}

ReleaseSet Availability::fittingReleases() const {
  ReleaseSet releases;
  for (const Declaration& declaration : fitting) releases |= declaration.releases;
  return releases;
}

std::vector<Availability> assessUses(const ParsedUnit& unit, const Usage& usage) {
  const Assessor assessor(unit, usage);
  std::vector<Availability> results;
  // Most uses repeat a name, and without a call the name alone decides.
  std::map<std::pair<std::vector<StringRef>, bool>, std::optional<Availability>> byName;
  for (const NameUse& use : usage.uses) {
    if (!use.calls.empty() && use.family == &cudaFacts()) {
      for (const Call& call : use.calls) {
        if (auto result = assessor.assess(use, &call)) results.push_back(std::move(*result));
      }
      continue;
    }
    const auto [entry, isNew] = byName.try_emplace({use.names, use.foundLocally});
    std::optional<Availability>& shared = entry->second;
    if (isNew) shared = assessor.assess(use, nullptr);
    if (shared) results.emplace_back(*shared).use = &use;
  }
  findLateInclusions(unit, results);
  findStandardTypesUsedEarly(unit, results);
  return results;
}

}  // namespace cuvet
