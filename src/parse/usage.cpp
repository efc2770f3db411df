#include "parse/usage.h"

#include <clang/Sema/Sema.h>

#include "facts/hip.h"

namespace cuvet {
namespace {

using namespace clang;

/// Whose name a token is, as far as the syntax tree tells.
enum class Owner : uint8_t { Unknown, Library, Project, Dependent };

const NamedDecl* lookUp(ASTContext& context, StringRef name) {
  const NamedDecl* found = nullptr;
  const DeclContext* scope = context.getTranslationUnitDecl();
  for (const StringRef part : llvm::split(name, "::")) {
    const auto result = scope != nullptr ? scope->lookup(&context.Idents.get(part)) : DeclContextLookupResult();
    if (result.empty()) return nullptr;
    found = result.front()->getUnderlyingDecl();
    const auto* pattern = dyn_cast<ClassTemplateDecl>(found);
    scope = pattern != nullptr ? pattern->getTemplatedDecl() : dyn_cast<DeclContext>(found);
  }
  return found;
}

Arguments asWritten(ArrayRef<const Expr*> arguments) {
  Arguments written;
  for (const Expr* argument : arguments) {
    if (isa<CXXDefaultArgExpr>(argument)) break;
    written.push_back(argument->IgnoreUnlessSpelledInSource());
  }
  return written;
}

SourceLocation calleeLocation(const Expr* callee) {
  callee = callee->IgnoreParenImpCasts();
  if (const auto* overloads = dyn_cast<OverloadExpr>(callee)) return overloads->getNameLoc();
  if (const auto* name = dyn_cast<DeclRefExpr>(callee)) return name->getLocation();
  if (const auto* member = dyn_cast<MemberExpr>(callee)) return member->getMemberLoc();
  return isa<RecoveryExpr>(callee) ? callee->getEndLoc() : SourceLocation();
}

class UsageFinder {
 public:
  UsageFinder(const ParsedUnit& unit, const Nodes& nodes, Usage& usage) : unit_(unit), nodes_(nodes), usage_(usage) {}

  void run() {
    readDeclarations();
    readReferences();
    readCalls();
    for (size_t index = 0; index < unit_.tokens.size(); ++index) readToken(index);
    readMacros();
    readMembers();
    if (!unit_.context().getLangOpts().CPlusPlus) readMissingMembersOfC();
    readOperators();
    for (NameUse& use : usage_.uses) use.calls = calls_.lookup(use.location);
  }

 private:
  bool isLibrary(const NamedDecl& decl) const {
    const SourceLocation location = decl.getLocation();
    if (location.isInvalid() || unit_.isInToolkit(location)) return true;
    if (unit_.isInProject(location)) return false;
    // HIP has the warp functions under CUDA's names, and the same rules judge them.
    return libstdcxxFacts().declares(factName(decl)) || (unit_.dialect.rocm && isWarpExchange(factName(decl)));
  }

  void refer(SourceLocation location, const NamedDecl* decl) {
    const auto [entry, isNew] = libraryDecls_.try_emplace(decl);
    if (isNew) entry->second = isLibrary(*decl) && !decl->isTemplateParameter();
    Owner& owner = owners_[location];
    // In a template, one instantiation may call the project's overload and another the toolkit's.
    if (owner != Owner::Library) owner = entry->second ? Owner::Library : Owner::Project;
  }

  void readDeclarations() {
    nodes_.forEachDecl<NamedDecl>([&](const NamedDecl& decl) {
      if (const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl))
        return appendUnique(prefixes_, factName(*directive->getNominatedNamespace()) + "::");
      if (const auto* alias = dyn_cast<NamespaceAliasDecl>(&decl))
        aliases_[decl.getName()] = factName(*alias->getNamespace());
      if (isa<NamespaceDecl>(decl) && cudaFacts().declares(factName(decl)))
        return appendUnique(prefixes_, factName(decl) + "::");
      if (isa<BaseUsingDecl, UsingShadowDecl, UnresolvedUsingValueDecl, ClassTemplateSpecializationDecl>(decl) ||
          decl.isImplicit())
        return;
      owners_[decl.getLocation()] = Owner::Project;
      if (decl.getIdentifier() != nullptr) usage_.declaredIdentifiers.insert(decl.getName());
      const auto* function = dyn_cast<FunctionDecl>(&decl);
      if (function != nullptr && function->getTemplateSpecializationKind() != TSK_Undeclared) return;
      if (decl.getDeclContext()->getRedeclContext()->isFileContext() && !decl.isTemplateParameter() &&
          !isa<ParmVarDecl>(decl)) {
        usage_.declared[factName(decl)].push_back(&decl);
      }
    });
  }

  void readReferences() {
    nodes_.forEach<OverloadExpr>([&](const OverloadExpr& overloads, const Place& place) {
      const auto* call = dyn_cast_or_null<CallExpr>(place.parent);
      if (call != nullptr && !overloads.getQualifier() && call->isTypeDependent() && !call->containsErrors()) {
        // An unqualified call on dependent arguments is looked up only when its template is instantiated.
        owners_.try_emplace(overloads.getNameLoc(), Owner::Dependent);
      } else {
        for (const NamedDecl* decl : overloads.decls()) refer(overloads.getNameLoc(), decl);
      }
    });
    nodes_.forEach<DeclRefExpr>(
        [&](const DeclRefExpr& name, const Place&) { refer(name.getLocation(), name.getFoundDecl()); });
    nodes_.forEach<MemberExpr>(
        [&](const MemberExpr& member, const Place&) { owners_[member.getMemberLoc()] = Owner::Project; });
    for (const auto& [location, decl] : nodes_.typeNames) refer(location, decl);
    for (const ClangDiagnostic& error : unit_.diagnostics) {
      if (error.isError && owners_.lookup(error.location) == Owner::Dependent) owners_.erase(error.location);
    }
  }

  void addCall(SourceLocation callee, const Expr& expression, ArrayRef<const Expr*> arguments, const Place& place) {
    if (owners_.lookup(callee) == Owner::Project && !isMemberCall(expression)) return;
    Call call{asWritten(arguments), &expression, place};
    const auto sameTypes = [&](const Call& other) {
      return llvm::equal(call.arguments, other.arguments,
                         [](const Expr* a, const Expr* b) { return a->getType() == b->getType(); });
    };
    // A macro that renames a function stands for it.
    const SourceManager& sources = unit_.sources();
    while (callee.isMacroID() && !unit_.isSpeltInProject(callee)) callee = sources.getImmediateMacroCallerLoc(callee);
    std::vector<Call>& calls = calls_[callee];
    if (llvm::none_of(calls, sameTypes)) calls.push_back(std::move(call));
  }

  bool isMemberCall(const Expr& expression) const {
    const auto* call = dyn_cast<CXXMemberCallExpr>(&expression);
    return call != nullptr && call->getMethodDecl() != nullptr &&
           unit_.isInToolkit(call->getMethodDecl()->getLocation());
  }

  void readCalls() {
    nodes_.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
      if (isa<CXXOperatorCallExpr>(call) || (call.isTypeDependent() && !call.containsErrors())) return;
      addCall(calleeLocation(call.getCallee()), call, {call.getArgs(), call.getNumArgs()}, place);
    });
    nodes_.forEach<RecoveryExpr>([&](const RecoveryExpr& recovery, const Place& place) {
      const ArrayRef<const Expr*> parts = recovery.subExpressions();
      const bool endsInParenthesis =
          *unit_.sources().getCharacterData(unit_.sources().getSpellingLoc(recovery.getEndLoc())) == ')';
      if (parts.empty() || !endsInParenthesis || recovery.getBeginLoc() != parts.front()->getBeginLoc()) return;
      addCall(calleeLocation(parts.front()), recovery, parts.drop_front(), place);
    });
  }

  /// The qualified name that ends at token `last`, and where it starts. Nothing for a member.
  std::optional<std::pair<std::string, size_t>> writtenName(size_t last) const {
    const auto before = [&](size_t index, auto... kinds) {
      return index > 0 && (unit_.tokens[index - 1].is(kinds) || ...);
    };
    std::string name = unit_.tokens[last].getIdentifierInfo()->getName().str();
    size_t first = last;
    while (before(first, tok::coloncolon) && before(first - 1, tok::identifier)) {
      first -= 2;
      const StringRef part = unit_.tokens[first].getIdentifierInfo()->getName();
      const bool isAlias = aliases_.contains(part) && !before(first, tok::coloncolon);
      name = fmt("{0}::{1}", isAlias ? aliases_.lookup(part) : part.str(), name);
    }
    if (before(first, tok::coloncolon) && before(first - 1, tok::greater, tok::greatergreater) && first == last)
      return std::nullopt;
    if (before(first, tok::period, tok::arrow, tok::kw_template, tok::tilde)) return std::nullopt;
    if (before(first, tok::coloncolon)) return std::pair("::" + name, first - 1);
    return std::pair(name, first);
  }

  void readToken(size_t index) {
    const clang::Token& token = unit_.tokens[index];
    if (token.isNot(tok::identifier)) return;
    const Owner owner = owners_.lookup(token.getLocation());
    if (owner == Owner::Project || owner == Owner::Dependent) return;
    const auto written = writtenName(index);
    if (!written) return;
    StringRef name = written->first;
    if (owner == Owner::Unknown && usage_.declaredIdentifiers.contains(name.split("::").first)) return;
    const ArrayRef<std::string> prefixes =
        ArrayRef(prefixes_).take_front(name.consume_front("::") ? 1 : prefixes_.size());
    NameUse use{
        &cudaFacts(), {}, token.getLocation(), unit_.tokens[written->second].getLocation(), owner == Owner::Library};
    // Where both libraries may have it, as `min` under `using namespace std`, nothing can be said.
    std::vector<StringRef> standard;
    for (const std::string& prefix : prefixes) {
      const std::string candidate = prefix + name.str();
      if (const auto& known = cudaFacts().declarations(candidate); !known.empty() && known.front().kind != "namespace")
        use.names.push_back(known.front().name);
      if (const auto& known = libstdcxxFacts().declarations(candidate);
          !known.empty() && known.front().kind != "namespace")
        standard.push_back(known.front().name);
    }
    if (use.names.empty() == standard.empty() || !unit_.isSpeltInProject(use.location)) return;
    if (use.names.empty()) {
      use.family = &libstdcxxFacts();
      use.names = standard;
    }
    for (const StringRef candidate : use.names) {
      const NamedDecl* local = use.foundLocally ? nullptr : lookUp(unit_.context(), candidate);
      if (local != nullptr && !isLibrary(*local) && !unit_.isInProject(local->getLocation())) return;
      use.foundLocally |= local != nullptr;
    }
    add(std::move(use));
  }

  void add(NameUse use) {
    if (seen_.insert({use.location, use.name()}).second) usage_.uses.push_back(std::move(use));
  }

  void readMacros() {
    for (const MacroUse& macro : unit_.macroUses) {
      const SourceLocation home = macro.definition->getDefinitionLoc();
      if (home.isInvalid() || unit_.isInProject(home) || !unit_.sources().isInSystemHeader(home) ||
          !unit_.isSpeltInProject(macro.location))
        continue;
      const Family& family = unit_.isInToolkit(home) ? cudaFacts() : libstdcxxFacts();
      if (const auto& known = family.declarations(macro.name); !known.empty())
        add({&family, {known.front().name}, macro.location, macro.location, true});
    }
  }

  void addMember(const NamedDecl* owner, StringRef member, SourceLocation location, const MemberExpr* access) {
    if (owner == nullptr || !unit_.isInToolkit(owner->getLocation()) || !unit_.isSpeltInProject(location)) return;
    const auto& known = cudaFacts().declarations(fmt("{0}::{1}", factName(*owner), member));
    if (!known.empty()) add({&cudaFacts(), {known.front().name}, location, location, access != nullptr, {}, access});
  }

  void readMembers() {
    nodes_.forEach<MemberExpr>([&](const MemberExpr& access, const Place&) {
      const ValueDecl* member = access.getMemberDecl();
      if (member->getIdentifier() == nullptr || !unit_.isInToolkit(member->getLocation())) return;
      QualType type = access.getBase()->IgnoreImpCasts()->getType();
      if (access.isArrow() && type->isPointerType()) type = type->getPointeeType();
      const auto* alias = type->getAs<TypedefType>();
      const bool isCTypedef = alias != nullptr && unit_.isInToolkit(alias->getDecl()->getLocation()) &&
                              alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit();
      addMember(isCTypedef ? static_cast<const NamedDecl*>(alias->getDecl()) : type->getAsRecordDecl(),
                member->getName(), access.getMemberLoc(), &access);
    });
    for (const ClangDiagnostic& error : unit_.diagnostics) {
      if (error.kind != ClangDiagnostic::Kind::NoMember || error.owner == nullptr) continue;
      addMember(error.owner, error.name, error.location, nullptr);
      if (!error.owner->hasDefinition()) continue;
      for (const CXXBaseSpecifier& base : error.owner->bases()) {
        addMember(base.getType()->getAsCXXRecordDecl(), error.name, error.location, nullptr);
      }
    }
  }

  /// In C an error names no class, but Clang keeps the object of the access.
  void readMissingMembersOfC() {
    llvm::DenseMap<SourceLocation, const RecordDecl*> owners;
    nodes_.forEach<RecoveryExpr>([&](const RecoveryExpr& access, const Place&) {
      if (access.subExpressions().size() != 1) return;
      const QualType type = access.subExpressions().front()->getType();
      if (const RecordDecl* record = type->getPointeeOrArrayElementType()->getAsRecordDecl())
        owners[access.getEndLoc()] = record;
    });
    for (const ClangDiagnostic& error : unit_.diagnostics) {
      if (error.kind == ClangDiagnostic::Kind::NoMember)
        addMember(owners.lookup(error.location), error.name, error.location, nullptr);
    }
  }

  void readOperators() {
    nodes_.forEach<CXXOperatorCallExpr>([&](const CXXOperatorCallExpr& call, const Place& place) {
      const FunctionDecl* callee = call.getDirectCallee();
      if (callee == nullptr || isa<CXXMethodDecl>(callee) || !unit_.isInToolkit(callee->getLocation()) ||
          !unit_.isSpeltInProject(call.getOperatorLoc()))
        return;
      const auto& known = cudaFacts().declarations(factName(*callee));
      if (known.empty()) return;
      addCall(call.getOperatorLoc(), call, {call.getArgs(), call.getNumArgs()}, place);
      add({&cudaFacts(), {known.front().name}, call.getOperatorLoc(), call.getOperatorLoc(), true});
    });
  }

  const ParsedUnit& unit_;
  const Nodes& nodes_;
  Usage& usage_;
  llvm::DenseMap<SourceLocation, Owner> owners_;
  llvm::DenseMap<const NamedDecl*, bool> libraryDecls_;
  llvm::DenseMap<SourceLocation, std::vector<Call>> calls_;
  llvm::DenseSet<std::pair<SourceLocation, StringRef>> seen_;
  /// The namespaces in which an unqualified name is sought. Using-directives are taken to hold for the whole file.
  Strings prefixes_ = {""};
  llvm::StringMap<std::string> aliases_;
};

}  // namespace

std::string factName(const NamedDecl& decl) {
  const auto* tag = dyn_cast<TagDecl>(&decl);
  const NamedDecl* named =
      tag != nullptr && tag->getTypedefNameForAnonDecl() != nullptr ? tag->getTypedefNameForAnonDecl() : &decl;
  std::string name = named->getNameAsString();
  for (const DeclContext* scope = decl.getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    if (scope->isFunctionOrMethod()) return "";
    const auto* space = dyn_cast<NamespaceDecl>(scope);
    if (scope->isTransparentContext() || scope->isInlineNamespace() ||
        (space != nullptr && space->isAnonymousNamespace()))
      continue;
    if (const auto* outer = dyn_cast<NamedDecl>(scope)) name = fmt("{0}::{1}", outer->getNameAsString(), name);
  }
  return name;
}

std::vector<Declaration> NameUse::declarations() const {
  std::vector<Declaration> all;
  for (const StringRef candidate : names) llvm::append_range(all, family->declarations(candidate));
  return all;
}

Usage::Usage(const ParsedUnit& unit, const Nodes& nodes) { UsageFinder(unit, nodes, *this).run(); }

}  // namespace cuvet
