#include "frontend/diagnostics.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Basic/AllDiagnostics.h>

namespace cuvet {
namespace {

namespace diag = clang::diag;
using Engine = clang::DiagnosticsEngine;
using Kind = ClangDiagnostic::Kind;

constexpr size_t kDiagnosticLimit = 20'000;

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

/// Errors that come of reading device code for the host's processor, or that the trace reports by itself.
bool isArtefact(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_asm_invalid_output_constraint, diag::err_asm_invalid_input_constraint,
       diag::err_asm_invalid_input_size, diag::err_asm_invalid_output_size, diag::err_asm_invalid_escape,
       diag::err_asm_invalid_operand_number, diag::err_asm_tying_incompatible_types,
       diag::err_asm_invalid_type_in_input, diag::err_invalid_asm_value_for_constraint,
       diag::err_asm_unknown_register_name, diag::err_ref_bad_target, diag::err_kern_is_nonstatic_method,
       diag::err_pp_hash_error, diag::err_attributes_are_not_compatible, diag::err_pragma_loop_precedes_nonloop,
       diag::err_pragma_loop_compatibility, diag::err_builtin_needs_feature},
      id);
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
    recorded.owner = kind == Engine::ak_qualtype
                         ? clang::QualType::getFromOpaquePtr(pointer)->getAsCXXRecordDecl()
                         : llvm::dyn_cast<clang::CXXRecordDecl>(static_cast<const clang::DeclContext*>(pointer));
  }
}

}  // namespace

void DiagnosticRecorder::HandleDiagnostic(Engine::Level level, const clang::Diagnostic& diagnostic) {
  const unsigned id = diagnostic.getID();
  llvm::SmallString<128> message;
  if (level == Engine::Note) {
    if (!keepsNotes_) return;
    const StringRef text = diagnostic.getDiags()->getDiagnosticIDs()->getDescription(id);
    const bool isFrame = containsAny(text, {"in instantiation of", "while substituting", "first required here"});
    (isFrame ? recorded_.back().instantiations : recorded_.back().related).push_back(diagnostic.getLocation());
    return;
  }
  keepsNotes_ = !isArtefact(id) && recorded_.size() < kDiagnosticLimit;
  if (!keepsNotes_) return;
  diagnostic.FormatDiagnostic(message);
  recorded_.push_back({id, kindOf(id), level >= Engine::Error, diagnostic.getLocation(), message.str().str()});
  readArguments(diagnostic, recorded_.back());
}

void enableObservedWarnings(Engine& engine) {
  for (const unsigned id : std::initializer_list<unsigned>{
           diag::missing_template_arg_list_after_template_kw, diag::ext_embedded_directive,
           diag::ext_init_list_variable_narrowing, diag::ext_init_list_variable_narrowing_const_reference,
           diag::ext_register_storage_class}) {
    engine.setSeverity(id, diag::Severity::Warning, {});
  }
}

}  // namespace cuvet
