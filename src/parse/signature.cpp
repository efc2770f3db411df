#include "parse/signature.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Initialization.h>
#include <clang/Sema/Sema.h>

namespace cuvet {
namespace {

using namespace clang;

std::string spell(QualType type, const ASTContext& context) {
  if (const auto* adjusted = dyn_cast<AdjustedType>(type)) return spell(adjusted->getAdjustedType(), context);
  if (isa<PackExpansionType>(type)) return "...";
  if (const auto* reference = dyn_cast<ReferenceType>(type)) {
    const std::string referent = spell(reference->getPointeeType(), context);
    if (isa<RValueReferenceType>(reference) || referent == "?") return "?";
    return StringRef(referent).ends_with("<>") ? referent : referent + " &";
  }
  if (const auto* pointer = dyn_cast<clang::PointerType>(type)) {
    const std::string pointee = spell(pointer->getPointeeType(), context);
    if (containsAny(pointee, {"?", "<>"})) return "? *";
    return pointee + (type.isConstQualified() ? " * const" : " *");
  }
  const std::string qualifiers =
      fmt("{0}{1}", type.isLocalConstQualified() ? "const " : "", type.isLocalVolatileQualified() ? "volatile " : "");
  const NamedDecl* named = nullptr;
  if (const auto* specialization = dyn_cast<TemplateSpecializationType>(type)) {
    named = dyn_cast_or_null<ClassTemplateDecl>(specialization->getTemplateName().getAsTemplateDecl());
    return named != nullptr && named->getDeclContext()->getRedeclContext()->isTranslationUnit()
               ? named->getNameAsString() + "<>"
               : "?";
  }
  if (type->isDependentType()) return "?";
  if (const auto* alias = dyn_cast<TypedefType>(type)) named = alias->getDecl();
  if (const auto* tag = dyn_cast<TagType>(type)) named = tag->getDecl();
  if (named != nullptr && named->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return qualifiers + named->getNameAsString();
  const auto* builtin = type->getAs<BuiltinType>();
  return builtin != nullptr && !type->isNullPtrType() ? qualifiers + builtin->getName(context.getPrintingPolicy()).str()
                                                      : "?";
}

QualType namedType(StringRef name, ASTContext& context) {
  for (const CanQualType builtin :
       {context.VoidTy, context.BoolTy, context.CharTy, context.SignedCharTy, context.UnsignedCharTy, context.ShortTy,
        context.UnsignedShortTy, context.IntTy, context.UnsignedIntTy, context.LongTy, context.UnsignedLongTy,
        context.LongLongTy, context.UnsignedLongLongTy, context.Int128Ty, context.UnsignedInt128Ty, context.FloatTy,
        context.DoubleTy, context.LongDoubleTy}) {
    if (cast<BuiltinType>(builtin.getTypePtr())->getName(context.getPrintingPolicy()) == name) return builtin;
  }
  for (const NamedDecl* decl : context.getTranslationUnitDecl()->lookup(&context.Idents.get(name))) {
    if (const auto* type = dyn_cast<TypeDecl>(decl->getUnderlyingDecl())) return context.getTypeDeclType(type);
  }
  return {};
}

/// Null if this parse has no such type.
QualType resolve(StringRef text, ASTContext& context) {
  const auto wrap = [&](auto make) {
    const QualType inner = resolve(text, context);
    return inner.isNull() ? inner : make(inner);
  };
  if (text.consume_back(" &")) return wrap([&](QualType inner) { return context.getLValueReferenceType(inner); });
  if (text.consume_back(" *")) return wrap([&](QualType inner) { return context.getPointerType(inner); });
  if (text.consume_back(" const") || text.consume_front("const "))
    return wrap([](QualType inner) { return inner.withConst(); });
  if (text.consume_front("volatile ")) return wrap([](QualType inner) { return inner.withVolatile(); });
  return namedType(text, context);
}

std::vector<StringRef> parametersOf(StringRef signature) {
  std::vector<StringRef> parameters = splitOn(signature.drop_front().drop_back(), ';');
  for (StringRef& parameter : parameters) parameter = parameter.trim();
  return parameters;
}

bool mayConvert(Sema& sema, const Expr& argument, StringRef parameter) {
  const QualType from = argument.getType();
  if (parameter == "?" || from.isNull() || argument.isInstantiationDependent() || argument.containsErrors() ||
      from->isPlaceholderType() || isa<InitListExpr>(argument)) {
    return true;
  }
  if (parameter.ends_with("<>")) return from->isRecordType();
  if (parameter == "? *")
    return from->canDecayToPointerType() || from->isPointerType() || from->isRecordType() || from->isNullPtrType() ||
           argument.isNullPointerConstant(sema.Context, Expr::NPC_NeverValueDependent) != Expr::NPCK_NotNull;
  const QualType to = resolve(parameter, sema.Context);
  if (to.isNull()) return true;
  const Sema::SFINAETrap trap(sema);
  auto* expression = const_cast<Expr*>(&argument);
  const auto entity = InitializedEntity::InitializeParameter(sema.Context, to, /*Consumed=*/false);
  return !InitializationSequence(sema, entity, InitializationKind::CreateCopy(argument.getBeginLoc(), {}), expression)
              .Failed();
}

}  // namespace

std::string signatureOf(const FunctionDecl& function) {
  Strings parameters;
  for (const ParmVarDecl* parameter : function.getMostRecentDecl()->parameters()) {
    const std::string type = spell(parameter->getType().getLocalUnqualifiedType(), function.getASTContext());
    parameters.push_back(type + (parameter->hasDefaultArg() ? "=" : ""));
  }
  if (function.isVariadic()) parameters.emplace_back("...");
  return "(" + llvm::join(parameters, "; ") + ")";
}

bool mayAccept(Sema& sema, StringRef signature, const Arguments& arguments) {
  if (signature.empty() || llvm::any_of(arguments, llvm::IsaPred<PackExpansionExpr>)) return true;
  size_t position = 0;
  for (StringRef parameter : parametersOf(signature)) {
    if (parameter == "...") return true;
    const bool hasDefault = parameter.consume_back("=");
    if (position == arguments.size()) return hasDefault;
    if (!mayConvert(sema, *arguments[position++], parameter)) return false;
  }
  return position == arguments.size();
}

Likeness compareParameters(Sema& sema, StringRef signature, const FunctionDecl& function) {
  const std::vector<StringRef> parameters = parametersOf(signature);
  if (signature.empty() || parameters.size() != function.getNumParams()) return Likeness::Different;
  Likeness likeness = Likeness::Same;
  for (const auto [text, parameter] : llvm::zip(parameters, function.parameters())) {
    const QualType theirs = resolve(text.rtrim('='), sema.Context);
    const QualType ours = parameter->getType();
    if (theirs.isNull() ||
        !ASTContext::hasSameUnqualifiedType(theirs.getNonReferenceType(), ours.getNonReferenceType())) {
      return Likeness::Different;
    }
    if (ASTContext::hasSameUnqualifiedType(theirs, ours)) continue;
    if (theirs->isReferenceType() && ours->isReferenceType()) return Likeness::Different;
    likeness = Likeness::ButForReferences;
  }
  return likeness;
}

}  // namespace cuvet
