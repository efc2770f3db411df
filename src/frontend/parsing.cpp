#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "frontend/diagnostics.h"
#include "frontend/functors.h"
#include "frontend/parsed_unit.h"
#include "frontend/rewriting.h"
#include "guards/predefined.h"

namespace cuvet {
namespace {

/// Keywords of MSVC's that Windows arms use without a header.
constexpr std::array kMsvcKeywords = {"__int8 char",          "__int16 short", "__int32 int", "__int64 long long",
                                      "__forceinline inline", "__stdcall",     "__fastcall",  "__vectorcall",
                                      "__pragma(...)",        "__assume(...)"};

/// The target's macros that the project mentions, each with its definition in this pass or null.
std::vector<std::pair<StringRef, const Macro*>> targetMacrosInUse(const Trace& trace, size_t pass) {
  std::set<StringRef> names;
  for (const FileTrace& file : trace.projectFiles()) {
    llvm::copy_if(file.source->identifiers, std::inserter(names, names.end()), isTargetMacro);
    for (const Directive& directive : file.source->directives) {
      for (const Token& token : directive.tokens) {
        if (isTargetMacro(token.text)) names.insert(token.text);
      }
    }
  }
  names.erase("__cplusplus");
  const MacroList predefined = predefinedMacros(trace.passes[pass], trace.passes.command());
  std::vector<std::pair<StringRef, const Macro*>> macros;
  for (const StringRef name : names) {
    if (trace.passes.command().definesMacro(name) && !name.contains("WIN")) continue;
    const auto found = llvm::find_if(predefined, [&](const auto& entry) { return entry.first == name; });
    const Macro* macro = found == predefined.end() ? nullptr : found->second.definition;
    macros.emplace_back(name, found != predefined.end() && macro == nullptr
                                  ? Macro::fromText(fmt("{0} {1}", name, name == "__CUDA_ARCH_LIST__" ? 800 : 99))
                                  : macro);
  }
  for (const char* keyword : trace.passes.windows.contains(pass) ? ArrayRef(kMsvcKeywords) : ArrayRef<const char*>()) {
    macros.emplace_back(Macro::fromText(keyword)->name, Macro::fromText(keyword));
  }
  return macros;
}

/// Records what rules need from the preprocessor. It also gives the project's files the target's macros, and takes
/// them away again for other headers, which must keep seeing the compiler and system that they were installed for.
class Callbacks : public clang::PPCallbacks {
 public:
  Callbacks(ParsedUnit& unit, clang::Preprocessor& preprocessor) : unit_(unit), preprocessor_(preprocessor) {
    for (const auto& [name, macro] : targetMacrosInUse(unit.trace, unit.pass)) {
      swapped_.emplace_back(preprocessor.getIdentifierInfo(name), macro == nullptr ? nullptr : translate(*macro));
    }
    preprocessor.setTokenWatcher([this](const clang::Token& token) {
      if (inProject_ && !token.isAnnotation()) unit_.tokens.push_back(token);
    });
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind, clang::FileID,
                        SourceLocation at) override {
    const bool entersProject = unit_.projectFileAt(unit_.sources().getLocForStartOfFile(file)) != nullptr;
    // The main file is entered before the predefines, which must not find the target's macros in place.
    if (entersProject == inProject_ || std::exchange(isFirstChange_, false)) return;
    inProject_ = entersProject;
    for (auto& [name, other] : swapped_) {
      clang::MacroInfo* current = preprocessor_.getMacroInfo(name);
      if (other != nullptr) {
        preprocessor_.appendDefMacroDirective(name, other, at);
      } else if (current != nullptr) {
        preprocessor_.appendMacroDirective(name,
                                           new (preprocessor_.getPreprocessorAllocator())
                                               clang::UndefMacroDirective(unit_.sources().getLocForStartOfFile(file)));
      }
      other = current;
    }
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange,
                    const clang::MacroArgs*) override {
    if (inProject_ && !preprocessor_.isParsingIfOrElifDirective()) {
      unit_.macroUses.push_back({name.getIdentifierInfo()->getName(), name.getLocation(), macro.getMacroInfo()});
    }
  }

  bool FileNotFound(StringRef name) override {
    appendUnique(unit_.missingHeaders, name.str());
    return true;
  }

 private:
  clang::MacroInfo* translate(const Macro& macro) {
    std::vector<clang::Token> body;
    for (const Token& token : macro.body) {
      clang::Token& made = body.emplace_back();
      made.startToken();
      made.setKind(token.isIdentifier() ? preprocessor_.getIdentifierInfo(token.text)->getTokenID()
                                        : clang::tok::numeric_constant);
      preprocessor_.CreateString(token.text, made);
      if (token.isIdentifier()) made.setIdentifierInfo(preprocessor_.getIdentifierInfo(token.text));
    }
    clang::Token anchor;
    anchor.startToken();
    preprocessor_.CreateString(macro.name, anchor);
    clang::MacroInfo* info = preprocessor_.AllocateMacroInfo(anchor.getLocation());
    info->setDefinitionEndLoc(anchor.getLocation());
    info->setTokens(body, preprocessor_.getPreprocessorAllocator());
    if (macro.isFunction) {
      info->setIsFunctionLike();
      info->setIsC99Varargs();
      info->setParameterList({preprocessor_.getIdentifierInfo("__VA_ARGS__")},
                             preprocessor_.getPreprocessorAllocator());
    }
    return info;
  }

  ParsedUnit& unit_;
  clang::Preprocessor& preprocessor_;
  /// Each name with the definition that is not in force.
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> swapped_;
  bool inProject_ = false;
  bool isFirstChange_ = true;
};

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(const ParsedUnit& unit, bool instantiatesKernels) : unit_(unit), instantiatesKernels_(instantiatesKernels) {}

  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override {
    auto& pending = unit_.sema->PendingInstantiations;
    if (!instantiatesKernels_ && function->hasAttr<clang::CUDAGlobalAttr>() && !pending.empty() &&
        pending.back().first == function)
      pending.pop_back();
    if (!instantiatesKernels_) return;
    for (clang::CXXMethodDecl* call : operatorsGivenTo(*function))
      unit_.sema->MarkFunctionReferenced(function->getPointOfInstantiation(), call);
  }

  // Libraries' function bodies are most of the work of a compile, and what is wrong in them is not the project's to
  // fix.
  bool shouldSkipFunctionBody(clang::Decl* decl) override { return !unit_.isInProject(decl->getLocation()); }

 private:
  const ParsedUnit& unit_;
  bool instantiatesKernels_;
};

class ParseAction : public clang::ASTFrontendAction {
 public:
  ParseAction(ParsedUnit& unit, const ParseRequest& request, llvm::function_ref<void(const ParsedUnit&)> inspect)
      : unit_(unit), request_(request), inspect_(inspect) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, StringRef) override {
    return std::make_unique<Consumer>(unit_, request_.instantiatesKernels);
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    unit_.sema = &compiler.getSema();
    enableObservedWarnings(compiler.getDiagnostics());
    preprocessor.addPPCallbacks(std::make_unique<Callbacks>(unit_, preprocessor));
    clang::ASTFrontendAction::ExecuteAction();
    compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    if (const clang::MacroInfo* release =
            preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("_GLIBCXX_RELEASE"))) {
      StringRef(preprocessor.getSpelling(release->tokens().front())).getAsInteger(10, unit_.libstdcxx);
    }
    inspect_(unit_);
  }

 private:
  ParsedUnit& unit_;
  const ParseRequest& request_;
  llvm::function_ref<void(const ParsedUnit&)> inspect_;
};

}  // namespace

Error parseUnit(const Trace& trace, const Dialect& dialect, const ParseRequest& request,
                llvm::function_ref<void(const ParsedUnit&)> inspect) {
  ParsedUnit unit(trace, request.pass, dialect);
  DiagnosticRecorder recorder(unit.diagnostics);
  auto compiler = makeCompiler(dialect, trace.mainFile().path, recorder);
  if (!compiler) return compiler.takeError();
  clang::PreprocessorOptions& options = (*compiler)->getPreprocessorOpts();
  unit.usedPreamble = !request.preamble.empty();
  if (unit.usedPreamble) {
    options.ImplicitPCHInclude = request.preamble;
    options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  } else {
    substituteFile(**compiler, kPreludePath, preludeFor(dialect));
    options.Includes.emplace_back(kPreludePath);
  }
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.directive == nullptr && !inclusion.found.path.empty())
      options.Includes.push_back(inclusion.found.path);
  }
  for (const FileTrace& file : trace.projectFiles())
    substituteFile(**compiler, file.source->path, rewriteForPass(trace, file, request.pass));
  ParseAction action(unit, request, inspect);
  (*compiler)->ExecuteAction(action);
  return unit.sema != nullptr
             ? Error::success()
             : failure("Clang could not start: {0}", unit.diagnostics.empty() ? "" : unit.diagnostics.front().message);
}

}  // namespace cuvet
