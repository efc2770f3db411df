#include "identifiers.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>

#include "facts/hip.h"
#include "library_files.h"

namespace cuvet {
namespace {

using namespace clang;

class Declarations {
 public:
  Declarations(LibraryFiles& files, Identifiers& found) : files_(files), found_(found) {}

  /// `prefix` qualifies the names of a namespace and of the classes in it.
  void addScope(const DeclContext& scope, const std::string& prefix, bool isGlobal) {
    for (const Decl* decl : scope.decls()) {
      if (const auto* linkage = dyn_cast<LinkageSpecDecl>(decl)) addScope(*linkage, prefix, isGlobal);
      if (files_.nameOf(decl->getLocation()).empty() || decl->getAccess() == AS_private) continue;
      if (const auto* directive = dyn_cast<UsingDirectiveDecl>(decl)) {
        if (!directive->isImplicit()) addNamespace(*directive->getNominatedNamespace(), prefix, isGlobal);
      } else if (const auto* named = dyn_cast<NamedDecl>(decl)) {
        addNamed(*named, prefix, isGlobal);
      }
    }
  }

 private:
  void addNamespace(const NamespaceDecl& space, const std::string& prefix, bool isGlobal) {
    if (!visited_.emplace(space.getCanonicalDecl(), prefix).second) return;
    for (const NamespaceDecl* part : space.redecls()) addScope(*part, prefix, isGlobal);
  }

  void addNamed(const NamedDecl& decl, const std::string& prefix, bool isGlobal) {
    if (decl.isOutOfLine() || (decl.isImplicit() && !isa<UsingShadowDecl>(decl))) return;
    const std::string name = decl.getIdentifier() != nullptr ? decl.getName().str() : "";
    const auto* space = dyn_cast<NamespaceDecl>(decl.getUnderlyingDecl());
    if (space != nullptr && (space->isInline() || name.empty())) return addNamespace(*space, prefix, isGlobal);
    if (space != nullptr && (name == "std" || name.starts_with("detail"))) return;
    if (!name.empty()) {
      const bool isType = isa<TypeDecl, ClassTemplateDecl, TypeAliasTemplateDecl>(decl.getUnderlyingDecl());
      add(name, isType, isGlobal);
      if (!prefix.empty()) add(prefix + name, isType, true);
    }
    if (space != nullptr) return addNamespace(*space, prefix + name + "::", false);
    const auto* pattern = dyn_cast<ClassTemplateDecl>(&decl);
    const TagDecl* tag = pattern != nullptr ? pattern->getTemplatedDecl() : dyn_cast<TagDecl>(&decl);
    if (tag == nullptr) return;
    const auto* enumeration = dyn_cast<EnumDecl>(tag);
    const bool isOpen = enumeration != nullptr && !enumeration->isScoped();
    if (isOpen) addScope(*tag, prefix, isGlobal);
    const bool isHips = !isOpen && name.starts_with("hip");
    if (!name.empty() && (!prefix.empty() || isHips))
      return addScope(*tag, fmt("{0}{1}::", prefix, withoutLayoutMark(name)), false);
    if (!isOpen) addScope(*tag, prefix, false);
  }

  void add(const std::string& name, bool isType, bool isGlobal) {
    Identifiers::Traits& traits = found_.names[name];
    // A member that is a type says nothing about a global of the same name.
    if (isGlobal && !traits.isGlobal) traits.isType = false;
    if (isGlobal || !traits.isGlobal) traits.isType |= isType;
    traits.isGlobal |= isGlobal;
  }

  LibraryFiles& files_;
  Identifiers& found_;
  std::set<std::pair<const NamespaceDecl*, std::string>> visited_;
};

/// What follows the parenthesised group with which `tokens` begins, if it does.
ArrayRef<clang::Token> afterGroup(ArrayRef<clang::Token> tokens) {
  int depth = 0;
  while (!tokens.empty() && (depth > 0 || tokens.front().is(tok::l_paren))) {
    depth += static_cast<int>(tokens.front().is(tok::l_paren)) - static_cast<int>(tokens.front().is(tok::r_paren));
    tokens = tokens.drop_front();
    if (depth == 0) break;
  }
  return tokens;
}

class Macros {
 public:
  Macros(Preprocessor& preprocessor, Identifiers& found) : preprocessor_(preprocessor), found_(found) {}

  void addAll(LibraryFiles& files, const llvm::StringSet<>& expanded) {
    std::vector<const IdentifierInfo*> identifiers;
    for (const auto& entry : preprocessor_.macros()) identifiers.push_back(entry.first);
    for (const IdentifierInfo* identifier : identifiers) {
      const MacroInfo* macro = preprocessor_.getMacroInfo(identifier);
      if (macro == nullptr) continue;
      const std::string& file = files.nameOf(macro->getDefinitionLoc());
      if (file.empty()) continue;
      const std::string name = identifier->getName().str();
      add(name, standsForType(*macro, 0));
      // Flags and disabled assertions are empty too, but no declaration uses them.
      const bool isMeantForDeclarations = !macro->tokens_empty() || expanded.contains(name) ||
                                          isOneOf(file, {"sal.h", "concurrencysal.h", "specstrings.h"});
      if (isMeantForDeclarations && isAnnotation(*macro, 0))
        found_.annotations.insert(macro->isFunctionLike() ? name + "(...)" : name);
    }
  }

 private:
  /// Macros may name themselves or each other.
  static constexpr int kDepthLimit = 16;

  void add(const std::string& name, bool isType) {
    Identifiers::Traits& traits = found_.names[name];
    traits = {.isType = isType || (traits.isGlobal && traits.isType), .isMacro = true, .isGlobal = true};
  }

  const MacroInfo* macroOf(const clang::Token& token) const {
    const IdentifierInfo* identifier = token.getIdentifierInfo();
    return identifier != nullptr ? preprocessor_.getMacroInfo(identifier) : nullptr;
  }

  bool isAnnotation(const MacroInfo& macro, int depth) const {
    if (depth > kDepthLimit || macro.isBuiltinMacro() || macro.isUsedForHeaderGuard()) return false;
    ArrayRef<clang::Token> rest = macro.tokens();
    while (!rest.empty()) {
      const clang::Token& token = rest.consume_front();
      const MacroInfo* inner = macroOf(token);
      if (token.isOneOf(tok::kw___attribute, tok::kw___declspec)) {
        rest = afterGroup(rest);
      } else if (inner != nullptr && isAnnotation(*inner, depth + 1)) {
        if (inner->isFunctionLike()) rest = afterGroup(rest);
      } else if (!token.isOneOf(tok::kw___cdecl, tok::kw___stdcall, tok::kw___fastcall, tok::kw___thiscall)) {
        return false;
      }
    }
    return true;
  }

  bool namesType(const clang::Token& token, int depth) const {
    if (const MacroInfo* inner = macroOf(token)) return standsForType(*inner, depth + 1);
    if (token.isNot(tok::identifier)) return token.isSimpleTypeSpecifier(preprocessor_.getLangOpts());
    const auto found = found_.names.find(token.getIdentifierInfo()->getName().str());
    return found != found_.names.end() && found->second.isType && found->second.isGlobal;
  }

  bool standsForType(const MacroInfo& macro, int depth) const {
    if (macro.isFunctionLike() || depth > kDepthLimit) return false;
    if (const std::string pasted = pastedName(macro); !pasted.empty()) {
      const auto found = found_.names.find(pasted);
      return found != found_.names.end() && found->second.isType;
    }
    const auto isType = [&](const clang::Token& token) { return namesType(token, depth); };
    const auto fits = [&](const clang::Token& token) {
      const MacroInfo* inner = macroOf(token);
      return token.isOneOf(tok::star, tok::amp, tok::kw_const, tok::kw_volatile, tok::kw_struct) || isType(token) ||
             (inner != nullptr && isAnnotation(*inner, 0));
    };
    return llvm::any_of(macro.tokens(), isType) && llvm::all_of(macro.tokens(), fits);
  }

  /// MinGW chooses between NAMEA and NAMEW with __MINGW_NAME_AW(NAME).
  static std::string pastedName(const MacroInfo& macro) {
    const ArrayRef<clang::Token> body = macro.tokens();
    const bool isChoice = body.size() == 4 && body[0].is(tok::identifier) && body[2].is(tok::identifier) &&
                          body[0].getIdentifierInfo()->getName() == "__MINGW_NAME_AW";
    return isChoice ? body[2].getIdentifierInfo()->getName().str() + "W" : "";
  }

  Preprocessor& preprocessor_;
  Identifiers& found_;
};

class Callbacks : public PPCallbacks {
 public:
  explicit Callbacks(llvm::StringSet<>& expanded) : expanded_(expanded) {}

  bool FileNotFound(StringRef) override { return true; }
  void MacroExpands(const clang::Token& name, const MacroDefinition&, SourceRange, const MacroArgs*) override {
    expanded_.insert(name.getIdentifierInfo()->getName());
  }

 private:
  llvm::StringSet<>& expanded_;
};

class ReadAction : public SyntaxOnlyAction {
 public:
  ReadAction(const Strings& folders, Identifiers& found) : folders_(folders), found_(found) {}

 protected:
  void ExecuteAction() override {
    CompilerInstance& compiler = getCompilerInstance();
    Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<Callbacks>(expanded_));
    SyntaxOnlyAction::ExecuteAction();
    LibraryFiles files(compiler.getSourceManager(), folders_);
    Declarations(files, found_).addScope(*compiler.getASTContext().getTranslationUnitDecl(), "", true);
    Macros(preprocessor, found_).addAll(files, expanded_);
    // No header declares the builtins of AMD's GPUs.
    for (const auto& entry : preprocessor.getIdentifierTable()) {
      if (entry.second->getBuiltinID() != 0 && entry.first().starts_with("__builtin_amdgcn_"))
        found_.names[entry.first().str()].isGlobal = true;
    }
  }

 private:
  const Strings& folders_;
  Identifiers& found_;
  llvm::StringSet<> expanded_;
};

}  // namespace

Error Identifiers::read(const Dialect& dialect, const Strings& folders, const Strings& headers) {
  std::string text;
  for (const std::string& header : headers) text += fmt("#include <{0}>\n", header);
  // Headers that were not meant to meet draw errors, but their names are declared all the same.
  clang::IgnoringDiagConsumer diagnostics;
  constexpr const char* kMain = "/cuvet-facts.cpp";
  auto compiler = makeCompiler(dialect, kMain, diagnostics);
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kMain, text);
  ReadAction action(folders, *this);
  (*compiler)->ExecuteAction(action);
  if (names.empty()) return failure("{0} declares nothing", headers.front());
  return Error::success();
}

Strings spellTraits(const Identifiers::Traits& traits) {
  Strings words;
  if (traits.isType) words.emplace_back("type");
  if (traits.isMacro) words.emplace_back("macro");
  if (!traits.isGlobal) words.emplace_back("member");
  return words;
}

}  // namespace cuvet
