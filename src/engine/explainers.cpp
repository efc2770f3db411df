#include "engine/explainers.h"

#include <clang/Basic/AllDiagnostics.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include "engine/other_release.h"
#include "engine/strictness.h"
#include "parse/diagnostics.h"
#include "parse/dialect_errors.h"
#include "parse/foreign_names.h"
#include "parse/unchecked_names.h"

namespace cuvet {
namespace {

namespace diag = clang::diag;
using Kind = ClangDiagnostic::Kind;

class Accountant {
 public:
  Accountant(const AstContext& context, const std::deque<ProposedFinding>& reported)
      : context_(context),
        unit_(context.unit),
        passes_(context.passes),
        foreign_(context.trace),
        withMissingHeaders_(context.withMissingHeaders()) {
    for (const std::deque<ProposedFinding>* proposals : {&reported, &context.proposals}) {
      for (const ProposedFinding& proposal : *proposals) {
        const Location& place = proposal.finding.location;
        reportedLines_[{place.file, place.line}] |= passes_.wholeTargets(proposal.passes);
      }
    }
    for (const Claim& claim : context.claims) {
      claims_[claim.location] |= claim.passes;
      gaps_.push_back({claim.location, /*derails=*/true});
    }
  }

  std::vector<AccountedError> run() {
    std::vector<AccountedError> accounts;
    for (const ClangDiagnostic& diagnostic : unit_.diagnostics) {
      if (diagnostic.isError || mayBeError(unit_, diagnostic)) accounts.push_back(open(diagnostic));
    }
    const bool concernsProject = llvm::any_of(accounts, [](const AccountedError& one) { return one.place.isValid(); });
    for (AccountedError& account : accounts) explainAlone(account);
    if (!concernsProject) return accounts;

    const Statements statements(unit_);
    const OtherRelease otherRelease(context_, statements);
    llvm::append_range(gaps_, otherRelease.gaps());
    const Cascades cascades(unit_, context_.nodes, statements, gaps_);
    for (AccountedError& account : accounts) {
      add(account, Explainer::OtherRelease, otherRelease.passesFor(account.error));
      // The error that opens a gap is a cause, not a consequence. It stays open for the passes that its explainer
      // leaves.
      const bool isFirst = !account.explanations.empty() && account.explanations.back().explainer != Explainer::Cascade;
      if (account.error.isError && !isFirst && cascades.follows(account.error))
        add(account, Explainer::Cascade, passes_.all());
    }
    const bool hidesNothing = llvm::none_of(accounts, [&](const AccountedError& one) {
      return one.error.isError && one.place.isValid() && one.explained.contains(unit_.pass);
    });
    if (!hidesNothing) {
      for (const ClangDiagnostic& error :
           findUndeclaredNames(unit_, context_.nodes, context_.usage, statements, cascades))
        accounts.push_back(open(error));
    }
    if (withMissingHeaders_.contains(unit_.pass)) {
      for (AccountedError& account : accounts) add(account, Explainer::MissingHeader, withMissingHeaders_);
    }
    return accounts;
  }

 private:
  AccountedError open(const ClangDiagnostic& error) const {
    const SourceLocation own = projectLocation(unit_, error);
    return {error, own.isValid() ? own : includedAt(unit_, error.location)};
  }

  static void add(AccountedError& account, Explainer explainer, const PassSet& passes) {
    const PassSet fresh = passes - account.explained;
    if (fresh.empty()) return;
    account.explanations.push_back({explainer, fresh});
    account.explained |= fresh;
  }

  /// Tries the explainers that need nothing but the error.
  void explainAlone(AccountedError& account) {
    const ClangDiagnostic& error = account.error;
    if (const auto explainer = explainByDialect(error, unit_.sources())) add(account, *explainer, passes_.all());
    if (callsIntrinsicOfNvcc(error)) add(account, Explainer::CompilerHeader, passes_.all());
    if (isInUntouchedPrelude(account)) add(account, Explainer::ToolkitPrelude, passes_.all());
    if (isInUntouchedLibraryBody(error)) add(account, Explainer::LibraryBody, passes_.all());
    if (lacksKeywordInToolkit(error)) add(account, Explainer::ToolkitSpelling, passes_.nvcc);
    add(account, Explainer::Rule, claims_.lookup(error.location));
    if (!error.isError) {
      for (const Explanation& lenient : passesThatTolerate(context_, error))
        add(account, lenient.explainer, lenient.passes);
    }
    add(account, Explainer::Assembly, passesWithOtherAssembly(error));
    if (error.id == diag::err_pragma_loop_precedes_nonloop || error.id == diag::err_pragma_loop_compatibility)
      add(account, Explainer::LoopPragma, passes_.nvcc);
    if (meetsLinuxDeclaration(error)) add(account, Explainer::LinuxDeclaration, passes_.windows);
    // A rule has already reported this #error for exactly the passes that reach it.
    const bool isDirective = error.id == diag::err_pp_hash_error && unit_.isInProject(error.location);
    if (isDirective && reportedAt(error.location).contains(unit_.pass)) add(account, Explainer::Rule, passes_.all());
    if (account.place.isValid() && projectLocation(unit_, error).isInvalid())
      add(account, Explainer::ReportedAtInclude, reportedAtAnyInclude(account.place));
    explainForeignName(account);
  }

  PassSet reportedAt(SourceLocation location) const {
    const Location place = unit_.locate(location);
    const auto found = reportedLines_.find({place.file, place.line});
    return found == reportedLines_.end() ? PassSet() : found->second;
  }

  PassSet reportedAtAnyInclude(SourceLocation include) const {
    PassSet reported;
    for (; include.isValid(); include = unit_.sources().getIncludeLoc(unit_.sources().getFileID(include)))
      reported |= reportedAt(include);
    return reported;
  }

  bool isFromProjectFolder(SourceLocation location) const {
    const auto file = unit_.sources().getFileEntryRefForID(unit_.sources().getFileID(location));
    return file && unit_.sema->getPreprocessor().getHeaderSearchInfo().getFileDirFlavor(*file) == clang::SrcMgr::C_User;
  }

  bool isInUntouchedPrelude(const AccountedError& account) const {
    const clang::SourceManager& sources = unit_.sources();
    SourceLocation location = sources.getExpansionLoc(account.error.location);
    const StringRef header = sources.getFilename(location);
    if (account.place.isValid() || unit_.rewrittenHeaders.contains(header.str())) return false;
    // The toolkit's own #include may have found a header of the project's.
    if (header != kPreludePath && !unit_.isInToolkit(location) && isFromProjectFolder(location)) return false;
    while (location.isValid() && sources.getFilename(location) != kPreludePath)
      location = sources.getIncludeLoc(sources.getFileID(location));
    return location.isValid();
  }

  /// The toolkit's functions call some that nvcc's front end knows, and no header declares.
  bool callsIntrinsicOfNvcc(const ClangDiagnostic& error) const {
    return error.kind == Kind::Undeclared && unit_.dialect.cuda && unit_.isInToolkit(error.location) &&
           startsWithAny(error.name, {"__nv_", "__nvvm_"}) && !cudaFacts().declares(error.name);
  }

  bool lacksKeywordInToolkit(const ClangDiagnostic& error) const {
    const bool lacksKeyword = llvm::is_contained<unsigned>(
        {diag::err_typename_missing, diag::err_typename_missing_template, diag::err_template_kw_missing}, error.id);
    return lacksKeyword && unit_.dialect.cuda && unit_.isInToolkit(unit_.sources().getSpellingLoc(error.location));
  }

  bool isInUntouchedLibraryBody(const ClangDiagnostic& error) const {
    const clang::SourceManager& sources = unit_.sources();
    const StringRef header = sources.getFilename(sources.getExpansionLoc(error.location));
    return arisesInLibraryBodyAlone(error, sources) && !unit_.rewrittenHeaders.contains(header.str());
  }

  /// The passes whose processor has the constraint that x86 lacks.
  PassSet passesWithConstraint(SourceLocation literal) const {
    const StringRef text = unit_.sources().getCharacterData(unit_.sources().getSpellingLoc(literal));
    const StringRef letters = text.drop_front().take_until([](char c) { return c == '"'; }).ltrim("=+&");
    const bool isCuda = context_.command.language == Language::Cuda;
    return passes_.whereTarget([&](const Target& target) {
      const std::string known =
          fmt("{0}{1}{2}", isCuda ? "hrlqfdncC" : "", target.cuda ? "" : "vsa", target.aarch64 ? "wxyQ" : "");
      return letters.size() == 1 && StringRef(known).contains(letters);
    });
  }

  PassSet passesWithOtherAssembly(const ClangDiagnostic& error) const {
    const PassSet arm = passes_.whereTarget([](const Target& target) { return target.aarch64; });
    switch (error.id) {
      case diag::err_asm_invalid_output_constraint:
      case diag::err_asm_invalid_input_constraint:
        return passesWithConstraint(error.location);
      case diag::err_asm_unknown_register_name:
        return arm | passes_.whereTarget([](const Target& target) { return !target.cuda; });
      case diag::err_asm_invalid_operand_number:
        // `%r1` is a register of PTX, which Clang takes for operand 1.
        if (!followsLetter(error.location)) return {};
        [[fallthrough]];
      case diag::err_asm_invalid_input_size:
      case diag::err_asm_invalid_output_size:
      case diag::err_asm_invalid_escape:
      case diag::err_asm_tying_incompatible_types:
      case diag::err_asm_invalid_type_in_input:
        return context_.command.language == Language::Cuda ? passes_.all() : arm;
      default:
        return {};
    }
  }

  bool followsLetter(SourceLocation digit) const {
    const char* character = unit_.sources().getCharacterData(unit_.sources().getSpellingLoc(digit));
    while (llvm::isDigit(*character)) --character;
    return llvm::isAlpha(*character);
  }

  /// A Windows arm may define what Windows lacks, such as `ssize_t`, and the parse has the real one too.
  bool meetsLinuxDeclaration(const ClangDiagnostic& error) const {
    const auto isLinuxs = [&](SourceLocation location) {
      return !unit_.dialect.isWindows() && location.isValid() && !unit_.isInProject(location) &&
             !unit_.isInToolkit(location);
    };
    const auto isForWindows = [&](SourceLocation location) { return unit_.isForWindowsAlone(location); };
    if (isLinuxs(error.location)) return isForWindows(error.location) || llvm::any_of(error.related, isForWindows);
    const bool isBuiltin = error.id == diag::err_builtin_definition || error.id == diag::err_builtin_redeclare ||
                           error.name.starts_with("__builtin_");
    return isRedeclaration(error.id) && isForWindows(error.location) &&
           (isBuiltin || llvm::any_of(error.related, isLinuxs));
  }

  /// Rules say whether Windows has such a name, and which header it needs.
  static bool isOfStandardLibrary(const ClangDiagnostic& error, bool isGlobal) {
    const bool isInStd = error.scope != nullptr && error.scope->isStdNamespace();
    return (isGlobal && libstdcxxFacts().declares(error.name)) ||
           ((isGlobal || isInStd) && libstdcxxFacts().declares("std::" + error.name.str()));
  }

  void explainForeignName(AccountedError& account) {
    const ClangDiagnostic& error = account.error;
    // `::Sleep` is sought in the global namespace, which has no class.
    const bool isGlobal =
        error.kind == Kind::Undeclared || (error.scope != nullptr && error.scope->isTranslationUnit());
    if (unit_.dialect.isWindows() && isOfStandardLibrary(error, isGlobal)) {
      add(account, Explainer::StandIn, passes_.windows);
      gaps_.push_back({error.location, /*derails=*/true});
      return;
    }
    const auto name = isGlobal ? foreign_.find(error.name, unit_.pass) : std::nullopt;
    if (!name) return;
    add(account, name->explainer, name->passes);
    gaps_.push_back({error.location, name->isType && error.id != diag::err_unknown_typename});
  }

  const AstContext& context_;
  const ParsedUnit& unit_;
  const Passes& passes_;
  ForeignNames foreign_;
  PassSet withMissingHeaders_;
  std::map<std::pair<StringRef, unsigned>, PassSet> reportedLines_;
  llvm::DenseMap<SourceLocation, PassSet> claims_;
  std::vector<Gap> gaps_;
};

}  // namespace

std::vector<AccountedError> accountForErrors(const AstContext& context, const std::deque<ProposedFinding>& reported) {
  return Accountant(context, reported).run();
}

}  // namespace cuvet
