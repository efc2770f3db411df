#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "parse/built_preamble.h"
#include "parse/diagnostics.h"
#include "parse/extended_lambdas.h"
#include "parse/foreign_names.h"
#include "parse/functors.h"
#include "parse/parsed_unit.h"
#include "parse/rewriting.h"
#include "parse/watcher.h"

namespace cuvet {
namespace {

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(ParsedUnit& unit, const ParseRequest& request) : unit_(unit), request_(request) {}

  void HandleCXXImplicitFunctionInstantiation(clang::FunctionDecl* function) override {
    if (function->hasAttr<clang::CUDAGlobalAttr>()) unit_.kernelInstances.push_back(function);
    auto& pending = unit_.sema->PendingInstantiations;
    if (!request_.instantiatesKernels && function->hasAttr<clang::CUDAGlobalAttr>() && !pending.empty() &&
        pending.back().first == function)
      pending.pop_back();
    if (!request_.instantiatesKernels || unit_.dialect.readsLibraryBodies) return;
    for (clang::CXXMethodDecl* call : operatorsGivenTo(*function))
      unit_.sema->MarkFunctionReferenced(function->getPointOfInstantiation(), call);
  }

  void HandleTagDeclDefinition(clang::TagDecl* tag) override { answerClosureQuestions(*unit_.sema, *tag); }

  bool shouldSkipFunctionBody(clang::Decl* decl) override {
    if (!skipsLibraryBody(unit_.dialect, *decl) || unit_.isInProject(decl->getLocation())) return false;
    if (request_.bodiesIn.empty()) return true;
    const clang::SourceManager& sources = unit_.sources();
    return !request_.bodiesIn.contains(sources.getFilename(sources.getExpansionLoc(decl->getLocation())).str());
  }

 private:
  ParsedUnit& unit_;
  const ParseRequest& request_;
};

class ParseAction : public clang::ASTFrontendAction {
 public:
  ParseAction(ParsedUnit& unit, const ParseRequest& request, DiagnosticRecorder& recorder,
              llvm::function_ref<void(const ParsedUnit&)> inspect)
      : unit_(unit), request_(request), recorder_(recorder), inspect_(inspect) {}

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, StringRef) override {
    return std::make_unique<Consumer>(unit_, request_);
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    unit_.sema = &compiler.getSema();
    recorder_.watch(compiler.getSema());
    enableObservedWarnings(compiler.getDiagnostics());
    watchPreprocessor(unit_, preprocessor);
    if (!unit_.dialect.rocm) supplyForeignTypes(unit_);
    clang::ASTFrontendAction::ExecuteAction();
    compiler.getDiagnostics().setSuppressAllDiagnostics(true);
    inspect_(unit_);
  }

 private:
  ParsedUnit& unit_;
  const ParseRequest& request_;
  DiagnosticRecorder& recorder_;
  llvm::function_ref<void(const ParsedUnit&)> inspect_;
};

}  // namespace

Error parseUnit(const Trace& trace, const Dialect& dialect, const ParseRequest& request,
                llvm::function_ref<void(const ParsedUnit&)> inspect) {
  ParsedUnit unit(trace, request.pass, dialect);
  DiagnosticRecorder recorder(unit.diagnostics);
  auto compiler = makeCompiler(dialect, trace.passes.command().namedPath(), recorder);
  if (!compiler) return compiler.takeError();
  clang::PreprocessorOptions& options = (*compiler)->getPreprocessorOpts();
  unit.preamble = request.preamble;
  if (unit.preamble != nullptr) {
    options.ImplicitPCHInclude = unit.preamble->path;
    options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  } else {
    substituteFile(**compiler, kPreludePath, preludeFor(dialect));
    options.Includes.emplace_back(kPreludePath);
  }
  llvm::append_range(options.Includes, request.suppliedHeaders);
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.directive == nullptr && !inclusion.found.path.empty())
      options.Includes.push_back(inclusion.found.path);
  }
  for (const FileTrace& file : trace.projectFiles())
    substituteFile(**compiler, file.openedAs, rewriteForPass(trace, file, request.pass, dialect));
  ParseAction action(unit, request, recorder, inspect);
  (*compiler)->ExecuteAction(action);
  if (unit.sema != nullptr) return Error::success();
  return failure("Clang could not start: {0}", unit.diagnostics.empty() ? "" : unit.diagnostics.front().message);
}

}  // namespace cuvet
