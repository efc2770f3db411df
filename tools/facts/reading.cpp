#include "reading.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>

#include "declarations.h"
#include "source/condition.h"

namespace cuvet {
namespace {

using clang::SourceLocation;

class Callbacks : public clang::PPCallbacks {
 public:
  Callbacks(LibraryFiles& files, Reading& reading) : files_(files), reading_(reading) {}

  bool FileNotFound(StringRef) override { return true; }

  void InclusionDirective(SourceLocation hash, const clang::Token&, StringRef name, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef file, StringRef, StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    const std::string included = file ? files_.nameOfPath(file->getName()) : "";
    const std::string& includer = files_.nameOf(hash);
    if (!includer.empty() && includer != included)
      reading_.includes.emplace(includer, included.empty() ? fmt("<{0}>", name) : included);
  }

  void Defined(const clang::Token& name, const clang::MacroDefinition& macro, clang::SourceRange) override {
    tested(name, macro);
  }
  void Ifdef(SourceLocation at, const clang::Token& name, const clang::MacroDefinition& macro) override {
    tested(name, macro);
    open(at, !!macro);
  }
  void Ifndef(SourceLocation at, const clang::Token& name, const clang::MacroDefinition& macro) override {
    tested(name, macro);
    open(at, !macro);
  }
  void If(SourceLocation at, clang::SourceRange, ConditionValueKind value) override { open(at, value == CVK_True); }
  void Elif(SourceLocation, clang::SourceRange, ConditionValueKind, SourceLocation) override { optOuts_.clear(); }
  void Endif(SourceLocation at, SourceLocation opening) override {
    for (const std::string& macro : conditionals_[opening]) files_.addOptOut({opening, at}, macro);
  }

 private:
  void tested(const clang::Token& token, const clang::MacroDefinition& macro) {
    const StringRef name = token.getIdentifierInfo()->getName();
    if (macro || files_.nameOf(token.getLocation()).empty()) return;
    reading_.switches.insert(name.str());
    if (name.starts_with("__CUDA_NO_")) optOuts_.push_back(name.str());
  }

  void open(SourceLocation at, bool taken) {
    if (taken) conditionals_[at] = optOuts_;
    optOuts_.clear();
  }

  LibraryFiles& files_;
  Reading& reading_;
  Strings optOuts_;
  std::map<SourceLocation, Strings> conditionals_;
};

/// Clang's macro table, for computing the values of version macros.
class ClangMacros : public MacroScope {
 public:
  explicit ClangMacros(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  MacroState lookup(StringRef name) override {
    const clang::MacroInfo* macro = preprocessor_.getMacroInfo(preprocessor_.getIdentifierInfo(name));
    // A value that comes from the compiler is not a fact about the library.
    if (macro == nullptr || macro->isBuiltinMacro() ||
        !preprocessor_.getSourceManager().isInSystemHeader(macro->getDefinitionLoc()) ||
        preprocessor_.getSourceManager().isWrittenInBuiltinFile(macro->getDefinitionLoc())) {
      return {Truth::Unknown};
    }
    std::string text = name.str();
    if (macro->isFunctionLike()) {
      const auto spell = [](const clang::IdentifierInfo* parameter) { return parameter->getName(); };
      text += "(" + llvm::join(llvm::map_range(macro->params(), spell), ",") + ")";
    }
    for (const clang::Token& token : macro->tokens()) text += " " + preprocessor_.getSpelling(token);
    return {Truth::True, Macro::fromText(text)};
  }

 private:
  clang::Preprocessor& preprocessor_;
};

/// A macro that renames a function or type, as cuCtxCreate does, has what it names.
void copyAliased(const std::string& name, clang::Preprocessor& preprocessor, const std::string& file,
                 Reading& reading) {
  ClangMacros macros(preprocessor);
  std::string target = name;
  for (int step = 0; step < 4; ++step) {
    const Macro* macro = macros.lookup(target).definition;
    if (macro == nullptr || macro->isFunction || macro->body.empty()) break;
    // The driver API wraps names as __CUDA_API_PTSZ(name), which changes nothing by default.
    const bool wrapped = macro->body.size() == 4 && macro->body[0].text.contains("_API_PT");
    if (macro->body.size() != 1 && !wrapped) break;
    target = macro->body[wrapped ? 2 : 0].text.str();
  }
  if (target == name) return;
  for (auto entry = reading.entities.lower_bound({target, "", ""});
       entry != reading.entities.end() && std::get<0>(entry->first) == target; ++entry) {
    if (std::get<1>(entry->first) == "function")
      reading.entities[{name, "function", std::get<2>(entry->first)}] = {entry->second.traits, {file}};
  }
}

void collectMacros(clang::Preprocessor& preprocessor, LibraryFiles& files, bool detailed, Reading& reading) {
  ClangMacros scope(preprocessor);
  Strings names;
  for (const auto& entry : preprocessor.macros()) names.push_back(entry.first->getName().str());
  for (const std::string& name : names) {
    const clang::IdentifierInfo* identifier = preprocessor.getIdentifierInfo(name);
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(identifier);
    if (macro == nullptr) continue;
    std::set<std::string> homes;
    for (const auto* step = preprocessor.getLocalMacroDirectiveHistory(identifier); step != nullptr;
         step = step->getPrevious()) {
      if (llvm::isa<clang::DefMacroDirective>(step)) homes.insert(files.nameOf(step->getLocation()));
    }
    homes.erase("");
    if (homes.empty()) continue;
    if (macro->isUsedForHeaderGuard()) reading.switches.erase(name);
    const bool isVersion = containsAny(name, {"VERSION", "_VER_", "_MAJOR", "_MINOR", "_RELEASE", "__GLIBC__"}) &&
                           !StringRef(name).contains("COMPILER");
    if (!detailed && !isVersion && StringRef(name).starts_with("_")) continue;
    const auto value = isVersion && macro->isObjectLike() ? valueOf(lex(name), scope) : std::nullopt;
    reading.entities[{name, "macro", value ? std::to_string(*value) : ""}].files = homes;
    if (detailed && macro->isObjectLike()) copyAliased(name, preprocessor, *homes.begin(), reading);
  }
}

class ErrorDirectives : public clang::DiagnosticConsumer {
 public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level, const clang::Diagnostic& diagnostic) override {
    if (diagnostic.getID() == clang::diag::err_pp_hash_error) places.push_back(diagnostic.getLocation());
  }
  std::vector<SourceLocation> places;
};

template <class Base>
class ReadAction : public Base {
 public:
  ReadAction(const ReadingRequest& request, const ErrorDirectives& errors, Reading& reading)
      : request_(request), errors_(errors), reading_(reading) {}

 protected:
  void ExecuteAction() override {
    clang::CompilerInstance& compiler = this->getCompilerInstance();
    LibraryFiles files(compiler.getSourceManager(), request_.folders);
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<Callbacks>(files, reading_));
    Base::ExecuteAction();
    if (!request_.macrosOnly) collectDeclarations(compiler.getASTContext(), files, request_.detailed, reading_);
    collectMacros(compiler.getPreprocessor(), files, request_.detailed, reading_);
    for (const SourceLocation place : errors_.places) reading_.filesWithErrorDirective.insert(files.nameOf(place));
  }

 private:
  const ReadingRequest& request_;
  const ErrorDirectives& errors_;
  Reading& reading_;
};

}  // namespace

Expected<Reading> readHeaders(const ReadingRequest& request) {
  std::string text = preludeFor(request.dialect);
  for (const std::string& header : request.headers) text += fmt("#include <{0}>\n", header);
  ErrorDirectives errors;
  constexpr const char* kMain = "/cuvet-facts.cpp";
  auto compiler = makeCompiler(request.dialect, kMain, errors);
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kMain, text);
  Reading reading;
  if (request.macrosOnly) {
    ReadAction<clang::PreprocessOnlyAction> action(request, errors, reading);
    (*compiler)->ExecuteAction(action);
  } else {
    ReadAction<clang::SyntaxOnlyAction> action(request, errors, reading);
    (*compiler)->ExecuteAction(action);
  }
  return reading;
}

}  // namespace cuvet
