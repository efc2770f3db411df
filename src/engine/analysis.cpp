// The analysis of one unit in one environment:
//
//  1. Passes that take the same arms are a class, and each class is parsed. With --quick, a few are chosen that between
//     them read every arm.
//  2. A rule that finds a fault names every pass that reads that place and would fail there. For the passes of the
//     parsed class this is certain. For the others it is only likely: their guards may give the code another meaning.
//  3. So an error is reported for another target only after a pass of that target has been parsed and shows it too.
//
// Clang's own errors go to the explainers. Those that are left are held against other parses; see error_judge.h.

#include "engine/analysis.h"

#include "engine/error_book.h"
#include "engine/native_errors.h"
#include "engine/quoted_edits.h"
#include "engine/unread_arms.h"
#include "engine/windows_blame.h"
#include "facts/libraries.h"
#include "guards/classes.h"
#include "parse/diagnostics.h"
#include "parse/preamble_effects.h"
#include "parse/spaces.h"
#include "rules/editor.h"
#include "support/files.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

constexpr size_t kParseLimit = 64;

/// The lines, each with its file, of the templates that a kernel may instantiate.
using DeviceTemplates = std::set<std::pair<std::string, unsigned>>;

DeviceTemplates deviceTemplatesIn(const AstContext& context) {
  DeviceTemplates lines;
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    if (!function.isDependentContext() || !function.doesThisDeclarationHaveABody() ||
        (!spacesOf(function).runsOnDevice() && !function.isConstexpr()))
      return;
    const Location first = context.unit.locate(function.getBeginLoc());
    const unsigned last = context.unit.locate(function.getEndLoc()).line;
    for (unsigned line = first.line; line <= last; ++line) lines.emplace(first.file, line);
  });
  return lines;
}

std::set<std::string> typesReplacedBy(const std::deque<ProposedFinding>& proposals) {
  std::set<std::string> types;
  for (const ProposedFinding& proposal : proposals) {
    if (const auto& fix = proposal.finding.fix) types.insert(fix->replacedTypes.begin(), fix->replacedTypes.end());
  }
  return types;
}

/// The passes most like the environment, for which a parse needs the fewest allowances.
PassSet nativePasses(const Passes& passes, Version release) {
  const PassSet onLinux = passes.whereTarget([](const Target& target) {
    return !target.windows && !target.aarch64 && (target.isNvcc() || target.compiler == Compiler::Clang);
  });
  const PassSet own =
      onLinux & passes.nvcc & passes.whereTarget([&](const Target& target) { return target.cuda == release; });
  return own.empty() ? onLinux : own;
}

/// What became of a parse.
enum class Outcome : uint8_t {
  Recorded,
  /// It must be done again, as its request now says.
  Repeat,
  /// It has an error that may come from a kernel's body, which only some of its passes instantiate.
  Split,
};

class Analyser {
 public:
  Analyser(const Trace& trace, const Dialect& dialect, const BuiltPreamble* preamble, const Assignment& assignment)
      : trace_(trace),
        passes_(trace.passes),
        dialect_(dialect),
        preamble_(preamble),
        assignment_(assignment),
        parsesEveryClass_(assignment.parsesEveryClass || passes_.command().isNative()),
        classes_(trace),
        native_(nativePasses(passes_, dialect.release)),
        source_(trace),
        book_(passes_, assignment.detail),
        arms_(trace) {}

  Expected<Analysis> run() {
    source_.runRules();
    if (Error error = assignment_.members.empty() ? analyseAllPasses() : analyseMembers()) return error;
    return std::move(analysis_);
  }

 private:
  bool isOwnTurn(size_t index) const { return index % assignment_.shares == assignment_.share; }

  Error analyseAllPasses() {
    for (const ProposedFinding& proposal : source_.proposals) emit(proposal.finding, proposal.passes);
    listMissingIncludes();
    const std::vector<PassSet> cover = classes_.cover(native_);
    for (const auto [index, members] : llvm::enumerate(cover)) {
      if (!isOwnTurn(index)) {
        parsed_ |= members;
        parsedWithKernels_ |= members;
      } else if (Error error = parseClass(members)) {
        return error;
      }
    }
    while (const auto pass = nextPassToParse()) {
      if (Error error = parseClass(classes_.of(*pass))) return error;
    }
    for (PendingFinding& pending : llvm::make_second_range(pending_)) settle(pending);
    listUnreadArms(cover);
    book_.finish(passes_.all() - parsed_, analysis_);
    return Error::success();
  }

  /// A header that this pass reads, and that the stand-ins for Windows do not have.
  const Inclusion* headerLackingOnWindows() const {
    const auto found = llvm::find_if(trace_.inclusions, [&](const Inclusion& inclusion) {
      return inclusion.passes.contains(assignment_.pass) && inclusion.found.path.empty();
    });
    return !dialect_.isWindows() || found == trace_.inclusions.end() ? nullptr : &*found;
  }

  Error analyseMembers() {
    if (const Inclusion* lacking = headerLackingOnWindows()) {
      book_.explain(Explainer::StandIn, {}, fmt("cannot find `{0}`", lacking->written.name), assignment_.members);
      book_.finish({}, analysis_);
      return Error::success();
    }
    if (Error error = parse(assignment_.members, assignment_.pass)) return error;
    for (PendingFinding& pending : llvm::make_second_range(pending_))
      emit(std::move(pending.finding), pending.confirmed);
    book_.finish(assignment_.bystanders, analysis_);
    return Error::success();
  }

  /// The proposals of all parses for one place, until each target that may have the fault has been parsed.
  struct PendingFinding {
    Finding finding;
    PassSet confirmed;
    PassSet likely;
    bool mayNeedKernels = false;

    bool needsProof() const { return finding.severity == Severity::Error; }
  };
  using Key = std::tuple<Location, std::string, Severity, std::string>;

  std::string howToGet(StringRef header) const {
    for (const Library& part : knownLibraries()) {
      if (part.ownsHeader(header) && !passes_.command().hasLibrary(part.name) && part.name != "cccl" &&
          part.compiler.empty())
        return fmt("; add +{0}@{1} or another version to the target", part.name,
                   libraryVersionFor(part.name, dialect_.release).str());
    }
    const CudaLibrary* library = libraryWithHeader(header);
    return library == nullptr
               ? ""
               : fmt("; run `cuvet toolchain install cuda@{0} --with {1}`", dialect_.release.str(), library->name);
  }

  void reportMissing(StringRef header, const Location& place, const PassSet& passes) {
    if (passes.empty()) return;
    const std::string where = place.line == 0 ? "-include" : describeLine(place);
    book_.giveUp(passes, fmt("cannot find `{0}` ({1}){2}", header, where, howToGet(header)), place,
                 fmt("missing header {0}", header));
  }

  void listMissingIncludes() {
    const PassSet sycl = passes_.whereTarget([](const Target& target) { return target.compiler == Compiler::Dpcpp; });
    for (const Inclusion& inclusion : trace_.inclusions) {
      const Location place = inclusion.directive == nullptr ? Location() : inclusion.from->locate(*inclusion.directive);
      const StringRef header = inclusion.written.name;
      PassSet missing = trace_.passesMissing(inclusion);
      if (inclusion.found.kind == FoundHeader::Kind::OtherVendor && !passes_.command().isNative()) {
        book_.giveUp(missing & sycl, fmt("`{0}` is not read, so only some faults can be seen", header), place);
        missing -= sycl;
      }
      reportMissing(header, place, missing);
    }
  }

  /// Lists the missing headers that the trace did not know of: those that a library includes, and those in an arm whose
  /// condition the trace could not decide.
  void listHeadersThatClangMissed(const ParsedUnit& unit, const PassSet& members) {
    for (const auto& [location, header] : unit.missingHeaders) {
      const SourceLocation include = includedAt(unit, location);
      const Location place = include.isValid() ? unit.locate(include) : Location();
      if (cudaFacts().hasHeader(header) && !dialect_.rocm) {
        book_.explain(Explainer::OtherRelease, place, fmt("cannot find `{0}`", header), members);
      } else {
        reportMissing(header, place, include.isValid() ? unit.liveAt(include) : passes_.all());
      }
    }
  }

  void listUnreadArms(ArrayRef<PassSet> cover) {
    for (const Stretch& stretch : arms_.list()) {
      const auto* reader =
          llvm::find_if(cover, [&](const PassSet& members) { return members.intersects(stretch.passes); });
      if (!isOwnTurn(reader - cover.begin())) continue;
      book_.explain(Explainer::UndecidedCondition, stretch.place, "an arm was not parsed", stretch.doubtful);
      book_.giveUp(stretch.passes - stretch.doubtful - source_.withMissingHeaders() - beyondLimit_,
                   fmt("{0}: no parse read the code after this directive", describeLine(stretch.place)), stretch.place,
                   "unread arm");
    }
  }

  void emit(Finding finding, const PassSet& passes) {
    if (passes.empty()) return;
    finding.targets = passes_.targetsOf(passes);
    if (finding.fix && finding.fix->edits.empty()) finding.fix.reset();
    for (const FileTrace& file : trace_.projectFiles()) {
      if (file.source->path == finding.location.file)
        llvm::append_range(finding.notes, trace_.includeChain(file.source, passes));
    }
    analysis_.findings.push_back(std::move(finding));
  }

  void settle(PendingFinding& pending) {
    PassSet passes = pending.confirmed;
    if (pending.needsProof()) {
      book_.explain(Explainer::NotShown, pending.finding.location, pending.finding.message,
                    pending.likely - passes_.wholeTargets(pending.confirmed));
    } else {
      passes |= pending.likely - parsed_;
    }
    emit(std::move(pending.finding), passes);
  }

  PendingFinding& record(const ProposedFinding& proposal, const PassSet& members) {
    const Finding& finding = proposal.finding;
    const auto [entry, isNew] =
        pending_.try_emplace({finding.location, finding.rule, finding.severity, finding.message});
    PendingFinding& pending = entry->second;
    if (isNew) pending.finding = finding;
    reconcileFixes(pending.finding.fix, finding.fix);
    pending.confirmed |= proposal.passes & members;
    pending.likely |= proposal.passes;
    return pending;
  }

  void recordProposals(const AstContext& context, const PassSet& members) {
    const auto isError = [](const ProposedFinding& proposal) { return proposal.finding.severity == Severity::Error; };
    const DeviceTemplates templates =
        llvm::any_of(context.proposals, isError) ? deviceTemplatesIn(context) : DeviceTemplates();
    for (const ProposedFinding& proposal : context.proposals) {
      const Location& place = proposal.finding.location;
      record(proposal, members).mayNeedKernels |= templates.contains({place.file, place.line});
    }
  }

  std::optional<size_t> nextPassToParse() const {
    const PassSet unparsed = passes_.all() - parsed_;
    if (parsesEveryClass_ && !unparsed.empty()) return unparsed.first();
    for (const PendingFinding& pending : llvm::make_second_range(pending_)) {
      if (!pending.needsProof() || pending.likely.isSubsetOf(parsed_)) continue;
      // Parse at most one pass of a target to confirm an error. A parse that skips kernel bodies cannot settle an
      // error inside one.
      const PassSet& able = pending.mayNeedKernels ? parsedWithKernels_ : parsed_;
      const PassSet settled = passes_.wholeTargets(pending.confirmed | (pending.likely & able));
      const PassSet open = pending.likely - parsed_ - settled;
      if (!open.empty()) return open.first();
    }
    return book_.passInDoubt(parsed_);
  }

  /// The toolkit's and standard headers in which a macro of the project was expanded. Their function bodies must be
  /// parsed too. Other libraries are left out, because they expect to be configured by macros.
  std::set<std::string> rewrittenHeadersOf(const ParsedUnit& unit) const {
    std::set<std::string> headers = unit.rewrittenHeaders;
    std::erase_if(headers, [&](const std::string& header) {
      const std::string path = realPath(header);
      return llvm::any_of(llvm::make_first_range(trace_.files),
                          [&](const SourceFile* file) { return file->path == path; });
    });
    return headers;
  }

  /// The members that instantiate no kernel's body: nvcc's host passes, where no device pass reads the same text.
  PassSet membersWithoutKernels(const PassSet& members) const {
    return members.intersects(passes_.device) ? PassSet() : members & passes_.nvcc;
  }

  Outcome inspect(const ParsedUnit& unit, const PassSet& members, ParseRequest& request) {
    if (auto headers = rewrittenHeadersOf(unit); !headers.empty() && request.bodiesIn.empty()) {
      request.bodiesIn = std::move(headers);
      request.preamble = nullptr;
      return Outcome::Repeat;
    }
    if (const auto reason = dialect_.isWindows() ? brokenDependencyIn(unit) : std::nullopt) {
      book_.explain(Explainer::LinuxLibrary, {}, *reason, members);
      return Outcome::Recorded;
    }
    AstContext context(unit);
    context.runAstRules();
    dropDisputedFixes(context);
    demoteEditsOfQuotedTokens(context);
    const std::vector<AccountedError> accounts = passes_.command().isNative()
                                                     ? accountForNativeErrors(context, source_.proposals, members)
                                                     : accountForErrors(context, source_.proposals);
    const auto isOpen = [&](const AccountedError& one) { return !members.isSubsetOf(one.explained); };
    const auto mayComeFromKernel = [&](const AccountedError& one) {
      return isOpen(one) && !one.error.instantiations.empty();
    };
    if (request.instantiatesKernels && !membersWithoutKernels(members).empty() && !unit.kernelInstances.empty() &&
        llvm::any_of(accounts, mayComeFromKernel))
      return Outcome::Split;
    const auto firstOpen = llvm::find_if(accounts, isOpen);
    const bool hasOpenError = firstOpen != accounts.end();
    const bool isDoubtful = llvm::any_of(context.uses, [&](const Availability& use) {
      const bool maySupply = use.use->family == &libstdcxxFacts() && !assignment_.suppliedHeaders.empty();
      return (use.contradictsFacts && !maySupply) || use.lateInclusion != nullptr;
    });
    if (unit.preamble != nullptr) {
      const bool hasNewError = hasOpenError && !book_.isOpen(unit, *firstOpen);
      const bool hasLostOut = isDoubtful || preambleMayHideErrors(unit, context.nodes);
      if (hasLostOut || hasNewError) {
        request.preamble = nullptr;
        if (hasLostOut) preamble_ = nullptr;
        return Outcome::Repeat;
      }
    } else if (!hasOpenError) {
      // The error was the preamble's own doing, and would be so in the next parse too.
      preamble_ = nullptr;
    }

    recordProposals(context, members);
    book_.add(context, accounts, members);
    analysis_.kinship.add(context);
    if (assignment_.members.empty()) analysis_.linkage.add(context, passes_.targetsOf(members));
    listHeadersThatClangMissed(unit, members);
    arms_.markRead(unit);
    analysis_.parses.push_back({passes_.command().file, describeParse(unit, members), passes_.targetsOf(members)});
    if (assignment_.detail == Detail::Meaning) {
      analysis_.meanings.push_back(meaningOf(unit, context.nodes, typesReplacedBy(context.proposals)));
      analysis_.meanings.back().passes.assign(members.begin(), members.end());
    }
    return Outcome::Recorded;
  }

  std::string describeParse(const ParsedUnit& unit, const PassSet& members) const {
    StringRef sides = members.intersects(passes_.device) ? "host and device code" : "host code";
    if (members.isSubsetOf(passes_.device)) sides = "device code";
    const std::string view = dialect_.arch ? fmt(" as sm_{0} sees them", dialect_.arch->str()) : "";
    if (dialect_.rocm)
      return fmt("{0}, with the headers of ROCm {1} and {2}", sides, dialect_.rocm->str(),
                 dialect_.standardLibrary.str());
    return fmt("{0}, with {1} headers of CUDA {2} and {3}{4}", sides, unit.preamble != nullptr ? "shared" : "the",
               dialect_.release.str(), dialect_.standardLibrary.str(), view);
  }

  Error parseClass(const PassSet& members) {
    parsed_ |= members;
    if (++parses_ <= kParseLimit)
      return parse(members, (members.intersects(native_) ? members & native_ : members).first());
    beyondLimit_ |= members;
    book_.giveUp(members, fmt("its guards need more than {0} parses; check fewer targets at a time", kParseLimit));
    return Error::success();
  }

  /// Kernels' bodies are most of a parse in code of many templates, so they are left out where no member has them.
  /// But where only some classes are parsed, a host pass stands in for the device passes that take its arms.
  Error parse(const PassSet& members, size_t pass) {
    const PassSet withoutKernels = membersWithoutKernels(members);
    const PassSet withKernels = members - withoutKernels;
    auto outcome = parseUntilSettled(members, pass, !withKernels.empty() || !parsesEveryClass_);
    if (!outcome || *outcome == Outcome::Recorded) return outcome.takeError();
    parsesEveryClass_ = true;
    if (Error error = parseUntilSettled(withoutKernels, withoutKernels.first(), false).takeError()) return error;
    if (withKernels.empty()) return Error::success();
    return parseUntilSettled(withKernels, withKernels.first(), true).takeError();
  }

  Expected<Outcome> parseUntilSettled(const PassSet& members, size_t pass, bool instantiatesKernels) {
    ParseRequest request{pass, preamble_, instantiatesKernels};
    request.suppliedHeaders = assignment_.suppliedHeaders;
    Dialect dialect = dialect_;
    if (dialect.rocm && passes_.command().language == Language::Cuda) {
      dialect.gfx = passes_[pass].gfx;
      dialect.isDeviceSide = passes_[pass].device;
    }
    Outcome outcome = Outcome::Repeat;
    while (outcome == Outcome::Repeat) {
      const auto visit = [&](const ParsedUnit& unit) { outcome = inspect(unit, members, request); };
      if (Error error = parseUnit(trace_, dialect, request, visit)) return error;
    }
    if (instantiatesKernels && outcome == Outcome::Recorded) parsedWithKernels_ |= members;
    return outcome;
  }

  const Trace& trace_;
  const Passes& passes_;
  const Dialect& dialect_;
  const BuiltPreamble* preamble_;
  const Assignment& assignment_;
  bool parsesEveryClass_;
  PassClasses classes_;
  PassSet native_;
  SourceContext source_;
  ErrorBook book_;
  UnreadArms arms_;
  PassSet parsed_;
  PassSet parsedWithKernels_;
  PassSet beyondLimit_;
  size_t parses_ = 0;
  std::map<Key, PendingFinding> pending_;
  Analysis analysis_;
};

}  // namespace

llvm::json::Value toJSON(const Analysis& analysis) {
  return llvm::json::Object{{"ledger", toJSON(static_cast<const Ledger&>(analysis))},
                            {"errors", analysis.errors},
                            {"kinship", analysis.kinship},
                            {"linkage", analysis.linkage},
                            {"laterErrors", analysis.laterErrors},
                            {"meanings", analysis.meanings}};
}

bool fromJSON(const llvm::json::Value& value, Analysis& analysis, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("ledger", static_cast<Ledger&>(analysis)) && fields.map("errors", analysis.errors) &&
         fields.map("kinship", analysis.kinship) && fields.map("linkage", analysis.linkage) &&
         fields.mapOptional("laterErrors", analysis.laterErrors) && fields.mapOptional("meanings", analysis.meanings);
}

Expected<Analysis> analyse(const Trace& trace, const Dialect& dialect, const BuiltPreamble* preamble,
                           const Assignment& assignment) {
  return Analyser(trace, dialect, preamble, assignment).run();
}

}  // namespace cuvet
