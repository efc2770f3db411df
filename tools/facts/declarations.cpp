#include "declarations.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

#include "parse/signature.h"
#include "parse/spaces.h"

namespace cuvet {
namespace {

using namespace clang;

bool isPrivateScope(StringRef name) {
  return name.starts_with("_") || isOneOf(name, {"detail", "details", "internal", "cuda_cub", "mpl"});
}

const char* kindOf(const NamedDecl* decl) {
  if (decl->getAsFunction() != nullptr) return "function";
  if (isa<NamespaceDecl, NamespaceAliasDecl>(decl)) return "namespace";
  if (isa<EnumConstantDecl>(decl)) return "enumerator";
  if (isa<FieldDecl, IndirectFieldDecl>(decl)) return "field";
  return isa<ValueDecl, VarTemplateDecl>(decl) ? "variable" : "type";
}

const CXXRecordDecl* recordOf(QualType type) {
  if (const auto* specialization = type->getAs<TemplateSpecializationType>();
      specialization != nullptr && type->isDependentType()) {
    const auto* pattern = dyn_cast_or_null<ClassTemplateDecl>(specialization->getTemplateName().getAsTemplateDecl());
    SmallVector<ClassTemplatePartialSpecializationDecl*> partial;
    if (pattern != nullptr) pattern->getPartialSpecializations(partial);
    return pattern != nullptr && partial.empty() && pattern->specializations().empty() ? pattern->getTemplatedDecl()
                                                                                       : nullptr;
  }
  return type->getAsCXXRecordDecl();
}

class Collector {
 public:
  Collector(LibraryFiles& files, bool detailed, Reading& reading)
      : files_(files), detailed_(detailed), reading_(reading) {}

  void run(const TranslationUnitDecl* unit) {
    addMembersOf(unit, "");
    // The toolkit redeclares much of the C library, which is there whatever the release.
    std::erase_if(reading_.entities, [&](const auto& entry) {
      const std::string& name = std::get<0>(entry.first);
      return foreignNames_.contains(name) && !StringRef(name).starts_with("operator");
    });
  }

 private:
  void addNamespace(const NamespaceDecl* space, const std::string& prefix) {
    space = space->getCanonicalDecl();
    if (llvm::is_contained(open_, space)) return;
    open_.push_back(space);
    for (const NamespaceDecl* part : space->redecls()) addMembersOf(part, prefix);
    open_.pop_back();
  }

  void addMembersOf(const DeclContext* scope, const std::string& prefix) {
    for (const Decl* decl : scope->decls()) {
      if (isa<LinkageSpecDecl, ExportDecl>(decl)) {
        addMembersOf(cast<DeclContext>(decl), prefix);
      } else if (const auto* directive = dyn_cast<UsingDirectiveDecl>(decl)) {
        const llvm::SaveAndRestore through(route_, files_.nameOf(decl->getLocation()));
        if (!route_.empty() && !directive->isImplicit()) addNamespace(directive->getNominatedNamespace(), prefix);
      } else if (const auto* named = dyn_cast<NamedDecl>(decl)) {
        addNamed(named, prefix);
      }
    }
  }

  void addScope(const NamedDecl* decl, const std::string& prefix) {
    const auto* space = dyn_cast<NamespaceDecl>(decl);
    if (space != nullptr && (space->isInline() || space->isAnonymousNamespace())) return addMembersOf(space, prefix);
    const std::string name = prefix + decl->getNameAsString();
    if (files_.nameOf(decl->getLocation()).empty() || (detailed_ && name == "std")) return;
    // Projects do reach into Thrust's and CUB's first level of details.
    if (isPrivateScope(decl->getName()) && !isOneOf(name, {"thrust::detail", "cub::detail", "thrust::cuda_cub"}))
      return;
    if (containsAny(prefix, {"detail::", "cuda_cub::"})) return;
    reading_.entities[{name, "namespace", ""}];
    if (space != nullptr) return addMembersOf(space, name + "::");
    addNamespace(cast<NamespaceAliasDecl>(decl)->getNamespace(), name + "::");
  }

  void addNamed(const NamedDecl* decl, const std::string& prefix) {
    if (isa<NamespaceDecl, NamespaceAliasDecl>(decl)) return addScope(decl, prefix);
    if (isa<BaseUsingDecl, ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(decl) || decl->isOutOfLine())
      return;
    if (decl->isImplicit() && !isa<UsingShadowDecl>(decl)) return;
    const std::string name = prefix + decl->getNameAsString();
    if (files_.nameOf(decl->getLocation()).empty()) {
      foreignNames_.insert(name);
      return;
    }
    const bool isOperator = decl->getDeclName().getCXXOverloadedOperator() != OO_None;
    const bool isReserved =
        decl->getIdentifier() != nullptr && decl->getName().starts_with("_") && (!prefix.empty() || !detailed_);
    if (isReserved || (isOperator && (!prefix.empty() || !detailed_))) return;
    if (const auto* enumeration = dyn_cast<EnumDecl>(decl)) {
      for (const EnumConstantDecl* value : enumeration->enumerators())
        addNamed(value, enumeration->isScoped() ? name + "::" : prefix);
    }
    if (decl->getIdentifier() == nullptr && !isOperator) return;
    const bool inDetail = detailed_ && !containsAny(prefix, {"detail::", "cuda_cub::"});
    Reading::Entity& entity = add(name, decl->getUnderlyingDecl(), inDetail);
    entity.files.insert(route_.empty() ? files_.nameOf(decl->getLocation()) : route_);
    for (const std::string& macro : files_.optOutsAt(decl->getLocation())) entity.traits.insert("unless=" + macro);
    // libcu++ follows the standard, whose members come and go with the language mode rather than the release.
    if (inDetail && !StringRef(prefix).starts_with("cuda::") && addClass(decl, name)) entity.traits.insert("closed");
  }

  Reading::Entity& add(const std::string& name, const NamedDecl* decl, bool withSignature) {
    const FunctionDecl* function = withSignature ? decl->getAsFunction() : nullptr;
    Reading::Entity& entity =
        reading_.entities[{name, kindOf(decl), function != nullptr ? signatureOf(*function) : ""}];
    const auto* pattern = dyn_cast<TemplateDecl>(decl);
    const NamedDecl* attributed =
        pattern != nullptr && pattern->getTemplatedDecl() != nullptr ? pattern->getTemplatedDecl() : decl;
    if (detailed_ && attributed->hasAttr<DeprecatedAttr>()) entity.traits.insert("deprecated");
    if (function == nullptr) return entity;
    const Spaces spaces = spacesOf(*function);
    if (spaces.host || spaces.kernel) entity.traits.insert("host");
    if (spaces.device) entity.traits.insert("device");
    if (function->isDefined() && !StringRef(name).contains("::")) entity.traits.insert("defined");
    return entity;
  }

  /// Whether every member is now listed.
  bool addClass(const NamedDecl* decl, const std::string& name) {
    if (const auto* pattern = dyn_cast<ClassTemplateDecl>(decl)) {
      SmallVector<ClassTemplatePartialSpecializationDecl*> partial;
      pattern->getPartialSpecializations(partial);
      bool closed = addRecord(pattern->getTemplatedDecl(), name, 0);
      for (const auto* specialization : partial) closed &= addRecord(specialization, name, 0);
      for (const auto* specialization : pattern->specializations()) {
        if (specialization->isExplicitSpecialization()) closed &= addRecord(specialization, name, 0);
      }
      return closed;
    }
    if (const auto* alias = dyn_cast<TypedefNameDecl>(decl)) {
      // A C typedef keeps its name while the tag behind it changes from release to release.
      const CXXRecordDecl* record = alias->getUnderlyingType()->getAsCXXRecordDecl();
      return record != nullptr && record->hasDefinition() && record->isCLike() && addRecord(record, name, 0);
    }
    return addRecord(dyn_cast<CXXRecordDecl>(decl), name, 0);
  }

  bool addRecord(const CXXRecordDecl* record, const std::string& name, int depth) {
    if (record == nullptr || !record->hasDefinition() || depth > 8) return false;
    record = record->getDefinition();
    bool closed = !record->isInvalidDecl();
    for (const CXXBaseSpecifier& base : record->bases()) closed &= addRecord(recordOf(base.getType()), name, depth + 1);
    for (const Decl* member : record->decls()) {
      const auto* named = dyn_cast<NamedDecl>(member);
      if (named == nullptr || named->getAccess() == AS_private) continue;
      if (const auto* enumeration = dyn_cast<EnumDecl>(named); enumeration != nullptr && !enumeration->isScoped()) {
        for (const EnumConstantDecl* value : enumeration->enumerators())
          add(name + "::" + value->getNameAsString(), value, false);
      }
      if (named->getIdentifier() == nullptr || named->getName().starts_with("_") || isa<BaseUsingDecl>(named)) continue;
      if (named->isImplicit() && !isa<IndirectFieldDecl, UsingShadowDecl>(named)) continue;
      add(name + "::" + named->getNameAsString(), named->getUnderlyingDecl(), true);
    }
    return closed;
  }

  LibraryFiles& files_;
  bool detailed_;
  Reading& reading_;
  std::vector<const NamespaceDecl*> open_;
  /// The file whose using-directive makes the current names visible.
  std::string route_;
  llvm::StringSet<> foreignNames_;
};

}  // namespace

void collectDeclarations(ASTContext& context, LibraryFiles& files, bool detailed, Reading& reading) {
  Collector(files, detailed, reading).run(context.getTranslationUnitDecl());
}

}  // namespace cuvet
