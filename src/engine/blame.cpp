#include "engine/blame.h"

#include "facts/knowledge.h"
#include "parse/diagnostics.h"

namespace cuvet {
namespace {

using Kind = ClangDiagnostic::Kind;
using Party = OpenError::Party;

constexpr size_t kFrameLimit = 4;

/// The places of the error, of its notes, and of the scope in which a name was sought.
std::vector<SourceLocation> placesOf(const ClangDiagnostic& error) {
  std::vector<SourceLocation> places = {error.location};
  llvm::append_range(places, error.related);
  llvm::append_range(places, error.instantiations);
  if (error.owner != nullptr) places.push_back(error.owner->getLocation());
  if (error.scope != nullptr) places.push_back(clang::cast<clang::Decl>(error.scope)->getLocation());
  llvm::erase_if(places, std::mem_fn(&SourceLocation::isInvalid));
  return places;
}

/// Whether it stands in a function template that is never instantiated, of which nvcc checks far less than Clang.
bool isInUnusedTemplate(const AstContext& context, SourceLocation location) {
  const clang::SourceManager& sources = context.unit.sources();
  const SourceLocation place = sources.getExpansionLoc(location);
  bool isInPattern = false;
  bool isInstantiated = false;
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    const clang::Stmt* body = function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
    if (body == nullptr) return;
    const clang::CharSourceRange range = sources.getExpansionRange(body->getSourceRange());
    if (!sources.isPointWithin(place, range.getBegin(), range.getEnd())) return;
    isInPattern |= function.isDependentContext();
    isInstantiated |= !function.isDependentContext();
  });
  return isInPattern && !isInstantiated;
}

bool isInSuppliedLibrary(const ParsedUnit& unit, SourceLocation place) {
  const clang::SourceManager& sources = unit.sources();
  const auto holds = [&](SourceLocation one) {
    return unit.trace.passes.command().libraryHolding(sources.getFilename(one)) != nullptr;
  };
  return holds(sources.getExpansionLoc(place)) || holds(sources.getSpellingLoc(place));
}

StringRef ruleFor(Party party) {
  if (party == Party::Toolkit) return "changed-interface";
  return party == Party::Nobody ? "error-in-guarded-code" : "library-differs";
}

}  // namespace

bool isPlainMistake(const ClangDiagnostic& error) {
  if (error.name.starts_with("__")) return false;
  const bool isAboutName = error.kind == Kind::Undeclared || error.kind == Kind::NoMember;
  return isAboutName || error.kind == Kind::NoMatch || isSyntaxError(error.id) ||
         startsWithAny(diagnosticName(error.id), {"err_typecheck_", "err_init_conversion_failed", "err_static_assert_",
                                                  "err_ovl_no_viable_", "err_incomplete_", "err_template_arg_list_"});
}

Finding describeAs(StringRef rule, const AstContext& context, const ClangDiagnostic& error, SourceLocation place) {
  const ParsedUnit& unit = context.unit;
  const bool isUnused = error.instantiations.empty() && isInUnusedTemplate(context, place);
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  Finding finding{.rule = entry.name,
                  .severity = isUnused ? Severity::Warning : Severity::Error,
                  .location = unit.locate(place),
                  .message = describeError(unit, error),
                  .help = entry.help};
  for (const SourceLocation frame : error.instantiations) {
    if (frame != place && unit.isInProject(frame) && finding.notes.size() < kFrameLimit)
      finding.notes.push_back({unit.locate(frame), "instantiated at"});
  }
  return finding;
}

bool concernsProject(const ParsedUnit& unit, const ClangDiagnostic& error) {
  return llvm::any_of(placesOf(error), [&](SourceLocation place) { return unit.isInProject(place); });
}

Party partyTo(const ParsedUnit& unit, const ClangDiagnostic& error) {
  const std::vector<SourceLocation> places = placesOf(error);
  if (llvm::any_of(places, [&](SourceLocation place) { return unit.isInToolkit(place); })) return Party::Toolkit;
  if (llvm::any_of(places, [&](SourceLocation place) { return isInSuppliedLibrary(unit, place); })) return Party::Part;
  if (!llvm::all_of(places, [&](SourceLocation place) { return unit.isInProject(place); })) return Party::Library;
  if (error.kind != Kind::Undeclared) return Party::Nobody;
  if (libstdcxxFacts().declares(error.name)) return Party::Library;
  if (cudaFacts().declares(error.name)) return Party::Toolkit;
  // There are no facts about the names of the target's libraries, so it may be one of theirs.
  return unit.trace.passes.command().libraries.empty() || error.name.starts_with("__") ? Party::Nobody : Party::Part;
}

std::optional<Finding> findingFor(const AstContext& context, const ClangDiagnostic& error, bool followsAnother) {
  const ParsedUnit& unit = context.unit;
  SourceLocation place = projectLocation(unit, error);
  // A library's declaration may clash with one that the project made before it.
  const auto own = llvm::find_if(error.related, [&](SourceLocation note) { return unit.isInProject(note); });
  if (place.isInvalid() && own != error.related.end()) place = *own;
  if (!error.isError || place.isInvalid()) return std::nullopt;

  const Party party = partyTo(unit, error);
  const bool isUnused = error.instantiations.empty() && isInUnusedTemplate(context, place);
  if (party == Party::Nobody && (followsAnother || isUnused || !isPlainMistake(error))) return std::nullopt;
  // cuvet's dialect has no overloading on execution space, so what looks like a second declaration may be none.
  if (isRedeclaration(error.id)) return std::nullopt;

  return describeAs(ruleFor(party), context, error, place);
}

std::string describeError(const ParsedUnit& unit, const ClangDiagnostic& error) {
  if (error.location.isInvalid() || unit.isInProject(error.location)) return error.message;
  const clang::PresumedLoc place = unit.sources().getPresumedLoc(error.location);
  return fmt("in {0}:{1}: {2}", llvm::sys::path::filename(place.getFilename()), place.getLine(), error.message);
}

}  // namespace cuvet
