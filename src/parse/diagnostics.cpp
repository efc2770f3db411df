#include "parse/diagnostics.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/AllDiagnostics.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include "parse/severities.h"

namespace cuvet {
namespace {

namespace diag = clang::diag;
using Engine = clang::DiagnosticsEngine;
using Kind = ClangDiagnostic::Kind;

Kind kindOf(unsigned id) {
  switch (id) {
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_use:
    case diag::err_unknown_typename:
    case diag::err_no_template:
    case diag::err_expected_class_name:
    case diag::err_expected_namespace_name:
      return Kind::Undeclared;
    case diag::err_no_member:
    case diag::err_no_member_template:
    case diag::err_typename_nested_not_found:
    case diag::err_field_designator_unknown:
      return Kind::NoMember;
    case diag::err_ovl_no_viable_function_in_call:
    case diag::err_ovl_no_viable_member_function_in_call:
      return Kind::NoMatch;
    case diag::err_redefinition:
    case diag::err_redefinition_of_enumerator:
    case diag::err_redefinition_different_kind:
    case diag::err_redefinition_different_typedef:
      return Kind::Redefinition;
    default:
      return Kind::Other;
  }
}

void readArguments(const clang::Diagnostic& diagnostic, ClangDiagnostic& recorded) {
  for (unsigned index = 0; index < diagnostic.getNumArgs(); ++index) {
    const Engine::ArgumentKind kind = diagnostic.getArgKind(index);
    const clang::IdentifierInfo* name = nullptr;
    if (kind == Engine::ak_identifierinfo) name = diagnostic.getArgIdentifier(index);
    if (kind == Engine::ak_declarationname)
      name = clang::DeclarationName::getFromOpaqueInteger(diagnostic.getRawArg(index)).getAsIdentifierInfo();
    if (name != nullptr && recorded.name.empty()) recorded.name = name->getName();
    if (recorded.kind != Kind::NoMember || (kind != Engine::ak_declcontext && kind != Engine::ak_qualtype)) continue;
    const auto* pointer = std::bit_cast<const void*>(diagnostic.getRawArg(index));
    if (kind == Engine::ak_declcontext) recorded.scope = static_cast<const clang::DeclContext*>(pointer);
    recorded.owner = kind == Engine::ak_qualtype
                         ? clang::QualType::getFromOpaquePtr(pointer)->getAsCXXRecordDecl()
                         : llvm::dyn_cast<clang::CXXRecordDecl>(static_cast<const clang::DeclContext*>(pointer));
  }
}

/// Whether the note says how a template came to be instantiated.
bool isFrame(unsigned id) {
  return llvm::is_contained<unsigned>({diag::note_template_class_instantiation_here,
                                       diag::note_template_member_class_here,
                                       diag::note_template_member_function_here,
                                       diag::note_function_template_spec_here,
                                       diag::note_template_static_data_member_def_here,
                                       diag::note_template_variable_def_here,
                                       diag::note_template_enum_def_here,
                                       diag::note_template_nsdmi_here,
                                       diag::note_template_type_alias_instantiation_here,
                                       diag::note_template_exception_spec_instantiation_here,
                                       diag::note_template_requirement_instantiation_here,
                                       diag::note_default_arg_instantiation_here,
                                       diag::note_default_function_arg_instantiation_here,
                                       diag::note_explicit_template_arg_substitution_here,
                                       diag::note_function_template_deduction_instantiation_here,
                                       diag::note_deduced_template_arg_substitution_here,
                                       diag::note_prior_template_arg_substitution,
                                       diag::note_lambda_substitution_here,
                                       diag::note_constraint_substitution_here,
                                       diag::note_parameter_mapping_substitution_here,
                                       diag::note_member_synthesized_at,
                                       diag::note_comparison_synthesized_at},
                                      id);
}

}  // namespace

void DiagnosticRecorder::HandleDiagnostic(Engine::Level level, const clang::Diagnostic& diagnostic) {
  const unsigned id = diagnostic.getID();
  if (level == Engine::Note) {
    if (recorded_.empty()) return;
    std::vector<SourceLocation>& places = isFrame(id) ? recorded_.back().instantiations : recorded_.back().related;
    places.push_back(diagnostic.getLocation());
    return;
  }
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  recorded_.push_back({id, kindOf(id), level >= Engine::Error, diagnostic.getLocation(), message.str().str()});
  readArguments(diagnostic, recorded_.back());
  const clang::DeclContext* scope = sema_ != nullptr ? sema_->CurContext : nullptr;
  recorded_.back().isInBody = scope != nullptr && (scope->isFunctionOrMethod() ||
                                                   cast<clang::Decl>(scope)->getParentFunctionOrMethod() != nullptr);
  for (const clang::CharSourceRange& range : diagnostic.getRanges())
    recorded_.back().ranges.push_back(range.getAsRange());
}

void enableObservedWarnings(Engine& engine) {
  std::vector<unsigned> ids = {diag::missing_template_arg_list_after_template_kw, diag::ext_embedded_directive};
  llvm::append_range(ids, diagnosticsThatMayBeErrors());
  for (const unsigned id : ids) engine.setSeverity(id, diag::Severity::Warning, {});
}

// NOLINTNEXTLINE(readability-function-size): the cases come from Clang's lists.
StringRef diagnosticName(unsigned id) {
  switch (id) {
#define DIAG(NAME, ...) \
  case diag::NAME:      \
    return #NAME;
#include <clang/Basic/DiagnosticASTKinds.inc>
#include <clang/Basic/DiagnosticCommonKinds.inc>
#include <clang/Basic/DiagnosticLexKinds.inc>
#include <clang/Basic/DiagnosticParseKinds.inc>
#include <clang/Basic/DiagnosticSemaKinds.inc>
#undef DIAG
    default:
      return "other";
  }
}

bool isSyntaxError(unsigned id) {
  return (id > diag::DIAG_START_PARSE && id < diag::NUM_BUILTIN_PARSE_DIAGNOSTICS) ||
         llvm::is_contained<unsigned>({diag::err_expected, diag::err_expected_either, diag::err_expected_after}, id);
}

bool isRedeclaration(unsigned id) {
  return kindOf(id) == Kind::Redefinition ||
         llvm::is_contained<unsigned>(
             {diag::err_redefinition_different_type, diag::err_redeclaration_different_type,
              diag::err_conflicting_types, diag::err_ovl_diff_return_type, diag::err_static_non_static,
              diag::err_non_static_static, diag::err_different_language_linkage, diag::err_mismatched_exception_spec,
              diag::err_missing_exception_specification, diag::err_constexpr_redecl_mismatch,
              diag::err_extern_c_global_conflict, diag::err_builtin_definition, diag::err_builtin_redeclare,
              diag::err_using_decl_conflict, diag::err_using_decl_conflict_reverse, diag::err_tag_definition_of_typedef,
              diag::err_param_default_argument_redefinition, diag::err_specialization_after_instantiation},
             id);
}

bool isAmbiguity(unsigned id) { return diagnosticName(id).contains("ambiguous"); }

SourceLocation projectLocation(const ParsedUnit& unit, const ClangDiagnostic& diagnostic) {
  if (unit.isInProject(diagnostic.location)) return diagnostic.location;
  const auto frame =
      llvm::find_if(diagnostic.instantiations, [&](SourceLocation location) { return unit.isInProject(location); });
  return frame == diagnostic.instantiations.end() ? SourceLocation() : *frame;
}

SourceLocation includedAt(const ParsedUnit& unit, SourceLocation location) {
  const clang::SourceManager& sources = unit.sources();
  while (location.isValid() && !unit.isInProject(location))
    location = sources.getIncludeLoc(sources.getFileID(sources.getExpansionLoc(location)));
  return location;
}

}  // namespace cuvet
