#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

bool mayDeduceReferences(const AstContext& context) {
  const auto isDecltypeAuto = [](const clang::Token& keyword, const clang::Token& operand) {
    return keyword.is(tok::kw_decltype) && operand.is(tok::kw_auto);
  };
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  for (size_t index = 2; index < tokens.size(); ++index) {
    if (isDecltypeAuto(tokens[index - 2], tokens[index])) return true;
  }
  return false;
}

/// Whether the result is read at once, so that a reference serves as well as a value.
bool isOnlyRead(const AstContext& context, const Place& place) {
  if (place.parent == nullptr || place.typeOnly || place.isInPattern() || place.function->isTemplateInstantiation())
    return false;
  if (const auto* cast = dyn_cast<ImplicitCastExpr>(place.parent)) return cast->getCastKind() != CK_NoOp;
  if (const auto* operation = dyn_cast<BinaryOperator>(place.parent)) return !operation->isCommaOp();
  if (isa<ReturnStmt, DeclStmt>(place.parent)) return !context.shared(mayDeduceReferences);
  // An argument for a reference would stand in a temporary.
  return isa<CallExpr, CXXConstructExpr, ArraySubscriptExpr>(place.parent);
}

/// A reference to a constant needs it defined, or captured; one to a volatile does not bind.
bool canBeReferredTo(const Expr* argument) {
  if (!argument->isLValue()) return true;
  const auto* variable = dyn_cast_or_null<VarDecl>(argument->getReferencedDeclOfCallee());
  const bool isConstant = variable != nullptr && variable->getType().isConstQualified() && !isa<ParmVarDecl>(variable);
  return !isConstant && !argument->getType().isVolatileQualified() && !isa<ConditionalOperator>(argument);
}

/// nvcc's function takes and returns values, promoted to int. The standard one does so for a list, after a `+`.
std::optional<Fix> callStandardFunction(const AstContext& context, const Availability& use) {
  const Arguments& arguments = use.call->arguments;
  auto editor = Editor::at(context, use.use->location);
  if (!editor || !isOneOf(use.use->name(), {"min", "max"}) || arguments.size() != 2) return std::nullopt;
  const QualType type = arguments[0]->getType();
  if (!type->isIntegerType() || !type->isBuiltinType() ||
      !ASTContext::hasSameUnqualifiedType(type, arguments[1]->getType()))
    return std::nullopt;
  if (!isOnlyRead(context, use.call->place) || !llvm::all_of(arguments, canBeReferredTo)) {
    const int close = editor->partner(1);
    if (!(*editor)[1].is("(") || close == 1) return std::nullopt;
    editor->insertBefore(2, "{").insertBefore(close, "}");
  }
  const char* promotion = context.unit.context().isPromotableIntegerType(type) ? "+" : "";
  return editor
      ->replace(editor->nameStart(), 0, fmt("{0}({1})", promotion, unhidden(context, fmt("std::{0}", use.use->name()))))
      .addInclude("algorithm")
      .finish("both arguments have one integer type, and the result keeps its own");
}

/// Under `using namespace std` Clang takes the standard function, which needs both arguments to have one type.
void checkMixedArguments(AstContext& context, const PassSet& clang) {
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || callee->getIdentifier() == nullptr || !isOneOf(callee->getName(), {"min", "max"}) ||
        call.getNumArgs() != 2 || place.function == nullptr || spacesOf(*place.function).runsOnDevice())
      return;
    const bool isNvccs = context.unit.isInToolkit(callee->getLocation()) &&
                         callee->getDeclContext()->getRedeclContext()->isTranslationUnit();
    const QualType first = call.getArg(0)->IgnoreImpCasts()->getType();
    const QualType second = call.getArg(1)->IgnoreImpCasts()->getType();
    const SourceLocation name = call.getCallee()->getExprLoc();
    const auto isThisUse = [&](const Availability& use) { return use.use->location == name; };
    if (!isNvccs || ASTContext::hasSameUnqualifiedType(first, second) || !context.unit.isSpeltInProject(name) ||
        context.usage.declared.contains(callee->getName()) || llvm::any_of(context.uses, isThisUse))
      return;
    context
        .report(name, clang, fmt("only nvcc gives host code a `{0}` of two different types", callee->getName()),
                place.function)
        .help = "cast the arguments to one type";
  });
}

void check(AstContext& context) {
  const PassSet clang =
      context.passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Clang; });
  if (clang.empty()) return;
  checkMixedArguments(context, clang);
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    if (use.call == nullptr || !isOneOf(name, {"min", "max", "umin", "umax", "llmin", "llmax", "ullmin", "ullmax"}) ||
        use.call->place.function == nullptr || spacesOf(*use.call->place.function).runsOnDevice())
      continue;
    context.report(use, clang, fmt("only nvcc gives host code a global `{0}`", name)).fix =
        callStandardFunction(context, use);
  }
}

const AstRule kRule("host-min-max", check);

}  // namespace
}  // namespace cuvet
