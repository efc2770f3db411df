#include "parse/scopes.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>

namespace cuvet {
namespace {

using namespace clang;

constexpr const char* kGlobal = "::";

/// The namespace or class that the declaration is, or names.
const NamedDecl* scopeBehind(const NamedDecl* decl) {
  decl = decl->getUnderlyingDecl();
  if (const auto* pattern = dyn_cast<TemplateDecl>(decl)) decl = pattern->getTemplatedDecl();
  if (const auto* alias = dyn_cast_or_null<TypedefNameDecl>(decl)) decl = alias->getUnderlyingType()->getAsTagDecl();
  return isa_and_nonnull<NamespaceDecl, TagDecl>(decl) ? decl : nullptr;
}

std::string nameOf(const NamedDecl* scope) { return scope == nullptr ? "" : scope->getQualifiedNameAsString(); }

void collect(const DeclContext& context, const std::string& scope, Scopes& scopes) {
  if (const auto* record = dyn_cast<CXXRecordDecl>(&context); record != nullptr && record->hasDefinition()) {
    for (const CXXBaseSpecifier& base : record->bases()) {
      const auto* dependent = base.getType()->getAs<TemplateSpecializationType>();
      const NamedDecl* pattern = dependent != nullptr ? dependent->getTemplateName().getAsTemplateDecl() : nullptr;
      appendUnique(scopes.parents[scope],
                   nameOf(pattern != nullptr ? scopeBehind(pattern) : base.getType()->getAsTagDecl()));
    }
  }
  for (const Decl* decl : context.decls()) {
    if (const auto* directive = dyn_cast<UsingDirectiveDecl>(decl))
      appendUnique(scopes.parents[scope], nameOf(directive->getNominatedNamespace()));
    if (const auto* pattern = dyn_cast<ClassTemplateDecl>(decl)) decl = pattern->getTemplatedDecl();
    const auto* named = dyn_cast<NamedDecl>(decl);
    if (named != nullptr && named->getIdentifier() != nullptr) {
      std::string& inner = scopes.members[scope][named->getNameAsString()];
      if (inner.empty()) inner = nameOf(scopeBehind(named));
    }
    if (!isa<NamespaceDecl, TagDecl, LinkageSpecDecl>(decl) || nameOf(named) == "std") continue;
    const auto& inner = *cast<DeclContext>(decl);
    if (inner.isTransparentContext() || inner.isInlineNamespace()) collect(inner, scope, scopes);
    if (named != nullptr && !inner.isInlineNamespace()) collect(inner, nameOf(named), scopes);
  }
}

template <class Value>
llvm::json::Object objectOf(const std::map<std::string, Value>& entries) {
  llvm::json::Object object;
  for (const auto& [key, value] : entries) object[key] = value;
  return object;
}

class CollectingAction : public SyntaxOnlyAction {
 public:
  Scopes scopes;

 protected:
  void EndSourceFileAction() override {
    collect(*getCompilerInstance().getASTContext().getTranslationUnitDecl(), kGlobal, scopes);
    for (const auto& [name, state] : getCompilerInstance().getPreprocessor().macros()) {
      if (name->hasMacroDefinition()) scopes.members[kGlobal].try_emplace(name->getName().str());
    }
  }
};

std::optional<std::string> lookUp(const Scopes& scopes, const std::string& scope, const std::string& name,
                                  std::set<std::string>& seen) {
  if (!seen.insert(scope).second) return std::nullopt;
  if (const auto members = scopes.members.find(scope);
      members != scopes.members.end() && members->second.contains(name))
    return members->second.at(name);
  const auto parents = scopes.parents.find(scope);
  if (parents == scopes.parents.end()) return std::nullopt;
  for (const std::string& parent : parents->second) {
    if (auto found = lookUp(scopes, parent, name, seen)) return found;
  }
  return std::nullopt;
}

}  // namespace

bool Scopes::declare(StringRef name) const {
  std::string scope = kGlobal;
  for (const StringRef part : splitOn(name, ':')) {
    std::set<std::string> seen;
    const auto inner = lookUp(*this, scope, part.str(), seen);
    if (!inner) return false;
    scope = *inner;
  }
  return true;
}

llvm::json::Value toJSON(const Scopes& scopes) {
  llvm::json::Object members;
  for (const auto& [scope, names] : scopes.members) members[scope] = objectOf(names);
  return llvm::json::Object{{"members", std::move(members)}, {"parents", objectOf(scopes.parents)}};
}

bool fromJSON(const llvm::json::Value& value, Scopes& scopes, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  return fields && fields.map("members", scopes.members) && fields.map("parents", scopes.parents);
}

Expected<Scopes> scopesOf(const Dialect& dialect, ArrayRef<std::string> headers) {
  std::string text = preludeFor(dialect);
  for (const std::string& header : headers) text += fmt("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
  IgnoringDiagConsumer ignored;
  auto compiler = makeCompiler(dialect, kPreludePath, ignored);
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kPreludePath, text);
  CollectingAction action;
  (*compiler)->ExecuteAction(action);
  return std::move(action.scopes);
}

}  // namespace cuvet
