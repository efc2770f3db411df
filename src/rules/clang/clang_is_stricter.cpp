#include <clang/Basic/AllDiagnostics.h>

#include "frontend/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

const FunctionDecl* functionAround(const AstContext& context, const ClangDiagnostic& error) {
  const FunctionDecl* function = nullptr;
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& candidate) {
    if (context.unit.sources().isPointWithin(error.location, candidate.getBeginLoc(), candidate.getEndLoc()))
      function = &candidate;
  });
  return function;
}

bool baseDeclares(const CXXRecordDecl& record, DeclarationName name, int depth = 0) {
  return depth < 16 && record.hasDefinition() &&
         llvm::any_of(
             record.bases(),
             [&](const CXXBaseSpecifier& base) {
               const auto* type = base.getType()->getAs<TemplateSpecializationType>();
               const auto* pattern =
                   type != nullptr ? dyn_cast_or_null<ClassTemplateDecl>(type->getTemplateName().getAsTemplateDecl())
                                   : nullptr;
               const CXXRecordDecl* parent =
                   pattern != nullptr ? pattern->getTemplatedDecl() : base.getType()->getAsCXXRecordDecl();
               return parent != nullptr && (!parent->lookup(name).empty() || baseDeclares(*parent, name, depth + 1));
             });
}

/// Clang looks into a dependent base only for a call whose arguments are dependent too.
bool isInDependentBase(const AstContext& context, const ClangDiagnostic& error) {
  const auto* method = !context.usage.declaredIdentifiers.contains(error.name)
                           ? nullptr
                           : dyn_cast_or_null<CXXMethodDecl>(functionAround(context, error));
  const CXXRecordDecl* owner = method != nullptr ? method->getParent() : nullptr;
  if (owner != nullptr && owner->getTemplateInstantiationPattern() != nullptr)
    owner = owner->getTemplateInstantiationPattern();
  return owner != nullptr && owner->isDependentContext() &&
         baseDeclares(*owner, &context.unit.context().Idents.get(error.name));
}

void checkDependentBase(AstContext& context, const ClangDiagnostic& error, const PassSet& clang) {
  const FunctionDecl* function = functionAround(context, error);
  // nvcc's front end accepts it, but GCC then compiles the host functions.
  const bool reachesGcc = function != nullptr && spacesOf(*function).host;
  context
      .report("unqualified-dependent-member", error.location,
              reachesGcc ? clang | (context.passes.nvcc - context.passes.windows - context.passes.device) : clang,
              fmt("`{0}` is a member of a dependent base, and is used without `this->`", error.name))
      .fix = isa_and_nonnull<CXXMethodDecl>(function) && cast<CXXMethodDecl>(function)->isInstance()
                 ? insertBefore(context, error.location, "this->", "it names the member that nvcc finds")
                 : std::nullopt;
}

void checkTemplateKeyword(AstContext& context, const ClangDiagnostic& warning) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) {
    return (target.compiler == Compiler::Clang && target.version.major >= 19) ||
           (target.compiler == Compiler::Hip && target.version >= Version{6, 4});
  });
  Finding& finding = context.report("template-keyword-without-arguments", warning.location, affected,
                                    "`template` stands before a name that has no template arguments");
  auto editor = Editor::at(context, warning.location);
  if (editor && (*editor)[-1].is("template"))
    finding.fix = editor->replace(-1, 0, (*editor)[0].text).finish("the keyword has no effect here");
}

void checkRestrict(AstContext& context, const ClangDiagnostic& error, const PassSet& clang) {
  auto editor = Editor::at(context, error.location);
  // nvcc lets it pass on a typedef's or parameter's name alone.
  const bool isOnKeyword = editor && isOneOf((*editor)[-1].text, {"char", "short", "int", "long", "unsigned", "float",
                                                                  "double", "bool", "void"});
  Finding& finding = context.report("restrict-before-pointer", error.location,
                                    isOnKeyword ? context.passes.all() : clang | context.passes.msvc,
                                    "`__restrict__` stands on a type that is not a pointer");
  // It then means something, which the callers may not have honoured.
  if (editor && (*editor)[0].text.contains("restrict") && (*editor)[1].is("*"))
    finding.fix =
        editor->replace(0, 1, fmt("* {0}{1}", (*editor)[0].text, (*editor)[2].followsSpace ? "" : " ")).finish();
}

/// nvcc takes `"r"(a) "l"(b)`.
bool checkAsmComma(AstContext& context, const ClangDiagnostic& error, const PassSet& clang) {
  auto editor = Editor::at(context, error.location);
  if (!editor || !(*editor)[0].text.starts_with("\"") || !(*editor)[-1].is(")") || !(*editor)[1].is("(")) return false;
  context
      .report("asm-operands-without-comma", error.location, clang, "a comma is missing between two operands of `asm`")
      .fix = editor->replace(-1, -1, "),").finish("nvcc reads the operands as if the comma were there");
  return true;
}

void checkMissingKeyword(AstContext& context, const ClangDiagnostic& error, StringRef keyword, const PassSet& clang) {
  for (const bool isClang : {true, false}) {
    Finding& finding = context.report("missing-disambiguator", error.location, isClang ? clang : context.passes.nvcc,
                                      fmt("a name that depends on a template parameter needs `{0}` here", keyword));
    // nvcc does without it wherever the grammar leaves it only one reading.
    if (!isClang) finding.severity = Severity::Warning;
    finding.fix =
        insertBefore(context, error.location, keyword.str() + " ", "it spells out the reading that nvcc takes");
  }
}

/// Some of Clang's errors are warnings that are fatal by default, so a flag can turn them off.
bool isWaived(const AstContext& context, ArrayRef<StringRef> groups) {
  return llvm::any_of(groups, [&](StringRef group) {
    return context.command.hasHostFlag(fmt("Wno-{0}", group)) ||
           context.command.hasHostFlag(fmt("Wno-error={0}", group));
  });
}

void checkRegister(AstContext& context, const ClangDiagnostic& warning) {
  if (context.command.effectiveStandard() < 17 || isWaived(context, {"register"})) return;
  const PassSet affected = context.passes.whereTarget([&](const Target& target) {
    // C++17 is the default from Clang 16 on. What hipcc chooses depends on its release.
    const bool isCxx17 =
        context.command.standard != 0 || (target.compiler == Compiler::Clang && target.version.major >= 16);
    return target.isClangGpu() && isCxx17;
  });
  Finding& finding =
      context.report("register-keyword", warning.location, affected, "C++17 has no `register` variables");
  auto editor = Editor::at(context, warning.location);
  if (editor && (*editor)[0].is("register") && editor->text(0, 1) == fmt("register {0}", (*editor)[1].text))
    finding.fix = editor->replace(0, 1, (*editor)[1].text).finish("the keyword is a hint that compilers ignore");
}

void check(AstContext& context) {
  const PassSet clang = context.passes.whereTarget([](const Target& target) { return !target.isNvcc(); });
  for (const ClangDiagnostic& diagnostic : context.unit.diagnostics) {
    if (!context.unit.isInProject(diagnostic.location)) continue;
    switch (diagnostic.id) {
      case diag::missing_template_arg_list_after_template_kw:
        checkTemplateKeyword(context, diagnostic);
        break;
      case diag::err_undeclared_var_use:
        if (!isInDependentBase(context, diagnostic)) continue;
        [[fallthrough]];
      case diag::err_found_in_dependent_base:
        checkDependentBase(context, diagnostic, clang);
        break;
      case diag::err_missing_dependent_template_keyword:
        checkMissingKeyword(context, diagnostic, "template", clang);
        break;
      case diag::err_typename_missing:
        checkMissingKeyword(context, diagnostic, "typename", clang);
        break;
      case diag::err_expected:
        if (!checkAsmComma(context, diagnostic, clang)) continue;
        break;
      case diag::err_variable_object_no_init:
        context.report("variable-length-array", diagnostic.location, clang,
                       "Clang cannot initialise an array whose size is known only at run time");
        break;
      case diag::err_typecheck_invalid_restrict_not_pointer:
        checkRestrict(context, diagnostic, clang);
        break;
      case diag::ext_init_list_variable_narrowing:
      case diag::ext_init_list_variable_narrowing_const_reference:
        if (isWaived(context, {"c++11-narrowing", "narrowing"})) break;
        context.report("narrowing-in-braces", diagnostic.location, clang,
                       "a value is narrowed inside braces, which Clang refuses");
        break;
      case diag::ext_register_storage_class:
        checkRegister(context, diagnostic);
        break;
      default:
        continue;
    }
    context.claim(diagnostic.location, context.passes.all());
  }
}

const AstRule kRule("unqualified-dependent-member", check);

}  // namespace
}  // namespace cuvet
