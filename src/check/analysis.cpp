// Parsing once for each target would be exact and far too slow. Instead:
//
//  1. A few passes are chosen that between them read every arm of the project's guards, and each is parsed.
//  2. A rule that finds a fault names every pass that reads that place and would fail there. For the passes of the
//     parsed class this is certain. For the others it is only likely: their guards may give the code another meaning.
//  3. So an error is reported for another target only after a pass of that target has been parsed and shows it too.
//
// Clean code costs the parses of step 1 however many targets there are, and no error rests on a guess.

#include "check/analysis.h"

#include "facts/knowledge.h"
#include "frontend/cascades.h"
#include "frontend/spaces.h"
#include "guards/classes.h"
#include "rules/ast_rule.h"
#include "support/files.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

constexpr size_t kParseLimit = 64;

using Spans = std::vector<std::pair<Location, Location>>;

/// The first and last place of each template that a kernel may instantiate.
Spans deviceTemplatesIn(const AstContext& context) {
  Spans spans;
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    if (function.isDependentContext() && function.doesThisDeclarationHaveABody() &&
        (spacesOf(function).runsOnDevice() || function.isConstexpr()))
      spans.emplace_back(context.unit.locate(function.getBeginLoc()), context.unit.locate(function.getEndLoc()));
  });
  return spans;
}

class Analyser {
 public:
  Analyser(const Trace& trace, const Dialect& dialect, std::string preamble)
      : trace_(trace),
        passes_(trace.passes),
        dialect_(dialect),
        preamble_(std::move(preamble)),
        classes_(trace),
        native_(nativePasses(passes_, dialect.release)) {}

  Expected<Analysis> run() {
    SourceContext source(trace_);
    source.runRules();
    for (Candidate& candidate : source.candidates)
      emit(std::move(candidate.finding), candidate.passes, analysis_.findings);
    for (const Inclusion& inclusion : trace_.inclusions) {
      const std::string where =
          inclusion.directive == nullptr ? "-include" : describe(inclusion.from->locate(*inclusion.directive));
      giveUp(trace_.passesMissing(inclusion),
             fmt("cannot find `{0}` ({1}){2}", inclusion.written.name, where, howToGet(inclusion.written.name)));
    }
    for (const PassSet& members : classes_.cover(native_)) {
      if (Error error = parse(members)) return error;
    }
    while (const PassSet* members = classWithUnconfirmedError()) {
      if (Error error = parse(*members)) return error;
    }
    for (Sighting& sighting : llvm::make_second_range(sightings_)) {
      const bool needsProof = sighting.finding.severity == Severity::Error && sighting.kind == Sighting::Kind::Finding;
      const PassSet passes = sighting.confirmed | (needsProof ? PassSet() : sighting.likely - parsed_);
      if (sighting.kind == Sighting::Kind::Problem) {
        giveUp(passes, fmt("{0}: {1}", describe(sighting.finding.location), sighting.finding.message));
      } else {
        emit(std::move(sighting.finding), passes,
             sighting.kind == Sighting::Kind::Refusal ? analysis_.refusals : analysis_.findings);
      }
    }
    return std::move(analysis_);
  }

 private:
  struct Sighting {
    /// A problem is the first of a parse's errors that no rule accounts for.
    enum class Kind : uint8_t { Finding, Problem, Refusal };

    Finding finding;
    PassSet confirmed;
    PassSet likely;
    Kind kind = Kind::Finding;
    bool mayNeedKernels = false;
  };

  using Key = std::tuple<Location, std::string, Severity, std::string>;

  static Key keyOf(const Finding& finding) {
    return {finding.location, finding.rule, finding.severity, finding.message};
  }

  static std::string describe(const Location& location) {
    return fmt("{0}:{1}", displayPath(location.file), location.line);
  }

  std::string howToGet(StringRef header) const {
    const CudaLibrary* library = libraryWithHeader(header);
    return library == nullptr
               ? ""
               : fmt("; run `cuvet toolchain install cuda@{0} --with {1}`", dialect_.release.str(), library->name);
  }

  void giveUp(const PassSet& passes, std::string reason) {
    if (!passes.empty())
      analysis_.unanalyzed.push_back({passes_.command().file, std::move(reason), passes_.targetsOf(passes)});
  }

  void emit(Finding finding, const PassSet& passes, std::vector<Finding>& list) {
    if (passes.empty()) return;
    finding.targets = passes_.targetsOf(passes);
    if (finding.fix && finding.fix->edits.empty()) finding.fix.reset();
    for (const FileTrace& file : trace_.projectFiles()) {
      if (file.source->path == finding.location.file)
        llvm::append_range(finding.notes, trace_.includeChain(file.source, passes));
    }
    list.push_back(std::move(finding));
  }

  Sighting& record(const Candidate& candidate, const PassSet& members, Sighting::Kind kind = Sighting::Kind::Finding) {
    const Finding& finding = candidate.finding;
    const auto [entry, isNew] = sightings_.try_emplace(keyOf(finding));
    Sighting& sighting = entry->second;
    if (isNew) sighting = {finding, {}, {}, kind};
    if (sighting.finding.fix != finding.fix) sighting.finding.fix.reset();
    sighting.confirmed |= candidate.passes & members;
    sighting.likely |= candidate.passes;
    return sighting;
  }

  void recordCandidates(const AstContext& context, const PassSet& members) {
    const auto isError = [](const Candidate& candidate) { return candidate.finding.severity == Severity::Error; };
    const Spans templates = llvm::any_of(context.candidates, isError) ? deviceTemplatesIn(context) : Spans();
    for (const Candidate& candidate : context.candidates) {
      const Location& place = candidate.finding.location;
      record(candidate, members).mayNeedKernels |= llvm::any_of(templates, [&](const auto& span) {
        return span.first.file == place.file && span.first.line <= place.line && place.line <= span.second.line;
      });
    }
  }

  const PassSet* classWithUnconfirmedError() const {
    for (const Sighting& sighting : llvm::make_second_range(sightings_)) {
      if (sighting.kind != Sighting::Kind::Finding || sighting.finding.severity != Severity::Error ||
          sighting.likely.isSubsetOf(parsed_))
        continue;
      // One pass that was expected to show it settles its target, whether it did or not, if that parse could have.
      const PassSet& able = sighting.mayNeedKernels ? parsedWithKernels_ : parsed_;
      const PassSet settled = passes_.wholeTargets(sighting.confirmed | (sighting.likely & able));
      const PassSet open = sighting.likely - parsed_ - settled;
      if (!open.empty()) return &classes_.of(open.first());
    }
    return nullptr;
  }

  /// False if the parse must be done again without the preamble.
  bool inspect(const ParsedUnit& unit, const PassSet& members) {
    AstContext context(unit);
    context.runRules();
    std::vector<SourceLocation> claimed;
    for (const Claim& claim : context.claims) {
      if (claim.passes.contains(unit.pass)) claimed.push_back(claim.location);
    }
    // With a header missing the file is incomplete already, and errors are to be expected.
    const bool lacksHeader = context.withMissingHeaders().contains(unit.pass);
    const auto errors = lacksHeader ? std::vector<const ClangDiagnostic*>()
                                    : unexplainedErrors(unit, context.nodes, context.uses, claimed);
    const bool isDoubtful = llvm::any_of(
        context.uses, [](const Availability& use) { return use.contradictsFacts || use.lateInclusion != nullptr; });
    if (unit.usedPreamble && (isDoubtful || (!errors.empty() && mayComeOfPreamble(unit, *errors.front()))))
      return false;
    if (!unit.usedPreamble && (isDoubtful || errors.empty())) preamble_.clear();
    recordCandidates(context, members);
    for (const std::string& header : lacksHeader || !native_.intersects(members) ? Strings() : unit.missingHeaders) {
      if (!cudaFacts().hasHeader(header) && !errors.empty()) giveUp(members, fmt("cannot find `{0}`", header));
    }
    // Later errors may only follow from the first.
    if (!errors.empty()) recordProblem(context, *errors.front(), members);
    return true;
  }

  static Finding problemFor(const ParsedUnit& unit, const ClangDiagnostic& error) {
    return {
        .severity = Severity::Warning, .location = unit.locate(projectLocation(unit, error)), .message = error.message};
  }

  bool mayComeOfPreamble(const ParsedUnit& unit, const ClangDiagnostic& error) const {
    return !sightings_.contains(keyOf(problemFor(unit, error)));
  }

  void recordProblem(const AstContext& context, const ClangDiagnostic& error, const PassSet& members) {
    const ParsedUnit& unit = context.unit;
    Candidate problem{problemFor(unit, error), unit.liveAt(projectLocation(unit, error)) | members};
    record(problem, members, Sighting::Kind::Problem);
    if (!isRefusedByToolkit(unit, error)) return;
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed("changed-interface"));
    problem.finding.rule = entry.name;
    problem.finding.help = entry.help;
    problem.finding.severity = isInUnusedTemplate(unit, context.nodes, error) ? Severity::Warning : Severity::Error;
    record(problem, members, Sighting::Kind::Refusal);
  }

  Error parse(const PassSet& members) {
    parsed_ |= members;
    if (++parses_ > kParseLimit) {
      giveUp(members, fmt("its guards need more than {0} parses; check fewer targets at a time", kParseLimit));
      return Error::success();
    }
    ParseRequest request{(members.intersects(native_) ? members & native_ : members).first(), preamble_,
                         members.intersects(passes_.device)};
    if (request.instantiatesKernels) parsedWithKernels_ |= members;
    bool done = false;
    const auto visit = [&](const ParsedUnit& unit) { done = inspect(unit, members); };
    if (Error error = parseUnit(trace_, dialect_, request, visit)) return error;
    request.preamble.clear();
    return done ? Error::success() : parseUnit(trace_, dialect_, request, visit);
  }

  const Trace& trace_;
  const Passes& passes_;
  const Dialect& dialect_;
  std::string preamble_;
  PassClasses classes_;
  PassSet native_;
  PassSet parsed_;
  PassSet parsedWithKernels_;
  size_t parses_ = 0;
  std::map<Key, Sighting> sightings_;
  Analysis analysis_;
};

}  // namespace

PassSet nativePasses(const Passes& passes, Version localRelease) {
  const PassSet onLinux = passes.whereTarget([](const Target& target) {
    return !target.windows && !target.aarch64 && (target.isNvcc() || target.compiler == Compiler::Clang);
  });
  const PassSet local =
      onLinux & passes.nvcc & passes.whereTarget([&](const Target& target) { return target.cuda == localRelease; });
  return local.empty() ? onLinux : local;
}

llvm::json::Value toJSON(const Analysis& analysis) {
  return llvm::json::Object{
      {"findings", analysis.findings}, {"unanalyzed", analysis.unanalyzed}, {"refusals", analysis.refusals}};
}

bool fromJSON(const llvm::json::Value& value, Analysis& analysis, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("findings", analysis.findings) && fields.map("unanalyzed", analysis.unanalyzed) &&
         fields.map("refusals", analysis.refusals);
}

Expected<Analysis> analyse(const Trace& trace, const Dialect& dialect, const std::string& preamble) {
  return Analyser(trace, dialect, preamble).run();
}

}  // namespace cuvet
