#include "rules/api/functor_base.h"

namespace cuvet {
namespace {

using namespace clang;

llvm::DenseMap<SourceLocation, const CXXRecordDecl*> classesByBrace(const AstContext& context) {
  llvm::DenseMap<SourceLocation, const CXXRecordDecl*> classes;
  context.nodes.forEachDecl<CXXRecordDecl>([&](const CXXRecordDecl& record) {
    if (record.isThisDeclarationADefinition() && record.getTemplateInstantiationPattern() == nullptr)
      classes.try_emplace(record.getBraceRange().getBegin(), &record);
  });
  return classes;
}

/// The class in whose list of bases the use stands. A release that lacks the base leaves it out of the syntax tree.
const CXXRecordDecl* classDerivedAt(const AstContext& context, const Availability& use) {
  const std::optional<size_t> index = context.tokenIndex(use.use->location);
  if (!index) return nullptr;
  for (const clang::Token& token : ArrayRef(context.unit.tokens).drop_front(*index)) {
    if (token.isOneOf(tok::l_brace, tok::semi)) return context.shared(classesByBrace).lookup(token.getLocation());
  }
  return nullptr;
}

/// Whether the project names the bases' typedefs, or the bases themselves other than to derive from them.
bool usesFunctorBases(const AstContext& context) {
  return context.projectMentions({"argument_type", "result_type"}) ||
         llvm::any_of(context.uses, [&](const Availability& use) {
           return isOneOf(use.use->name(), {"thrust::unary_function", "thrust::binary_function"}) &&
                  classDerivedAt(context, use) == nullptr;
         });
}

std::string withoutSpaces(std::string text) {
  std::erase_if(text, llvm::isSpace);
  return text;
}

/// Old releases of Thrust convert a functor's result to its `result_type`.
bool returnsOnly(const AstContext& context, const CXXRecordDecl& record, const std::string& type) {
  const ASTContext& ast = context.unit.context();
  const auto operators = record.lookup(context.unit.context().DeclarationNames.getCXXOperatorName(OO_Call));
  return !operators.empty() && llvm::all_of(operators, [&](const NamedDecl* decl) {
    const FunctionDecl* call = decl->getAsFunction();
    return call != nullptr &&
           withoutSpaces(call->getDeclaredReturnType().getAsString(ast.getPrintingPolicy())) == withoutSpaces(type);
  });
}

}  // namespace

bool dropFunctorBase(const AstContext& context, const Availability& use, Editor& editor) {
  // Other sources may use the class of a header in ways that this parse does not show.
  if (&editor.file() != &context.trace.mainFile() || use.use->location.isMacroID() || context.shared(usesFunctorBases))
    return false;
  int first = editor.nameStart();
  if (isOneOf(editor[first - 1].text, {"public", "private"})) --first;
  const int last = editor.partner(1);
  const CXXRecordDecl* record = classDerivedAt(context, use);
  if (record == nullptr || !editor[1].is("<") || last <= 2 || !isOneOf(editor[first - 1].text, {":", ","}) ||
      !returnsOnly(context, *record, editor.argumentsAt(1).back()))
    return false;
  // In an aggregate, even an empty base takes an initializer, and the later ones would move up.
  const bool isAlone = editor[first - 1].is(":") && editor[last + 1].is("{");
  if (!record->hasUserDeclaredConstructor() && !(isAlone && record->field_empty())) return false;
  if (editor[last + 1].is(",")) {
    editor.replace(first, last + 1, "");
  } else {
    editor.replace(first - 2, last, editor[first - 2].text);
  }
  return true;
}

}  // namespace cuvet
