#include "frontend/preamble.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>

#include "support/files.h"

namespace cuvet {
namespace {

bool changesLibraries(StringRef macro) {
  return cudaFacts().isConfigurationMacro(macro) || libstdcxxFacts().isConfigurationMacro(macro);
}

/// Whether `#undef` may change anything, where the project's files never define the macro.
bool mayBeDefined(StringRef macro, const CompileCommand& command) {
  const auto defines = [&](const Family& family) {
    return llvm::any_of(family.declarations(macro), [](const Declaration& one) { return one.kind == "macro"; });
  };
  return macro.starts_with("_") || command.definesMacro(macro) || defines(cudaFacts()) || defines(libstdcxxFacts());
}

/// In CUDA mode Clang lists every function for a last look at the end of a file, and so would load them all from the
/// preamble in every parse. Their bodies were skipped, so there is nothing to see.
class DeferredChecksRemover : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  void HandleTranslationUnit(clang::ASTContext&) override { sema_->DeclsToCheckForDeferredDiags.clear(); }

 private:
  clang::Sema* sema_ = nullptr;
};

class PreambleAction : public clang::GeneratePCHAction {
 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<DeferredChecksRemover>());
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers)) : nullptr;
  }
};

/// Some headers conflict with others, or define short macros that code which does not include them may use as names.
bool isShareable(const FoundHeader& header) {
  const StringRef name = header.name;
  if (header.path.empty()) return false;
  if (header.kind == FoundHeader::Kind::Standard)
    return !name.contains('/') && !isOneOf(name, {"signal.h", "csignal", "netdb.h", "dirent.h"});
  return header.kind == FoundHeader::Kind::Toolkit && cudaFacts().isPublicHeader(name) && name != "cublas.h" &&
         !name.contains("nvToolsExt") && !containsAny(name.lower(), {"gl", "vdpau", "/omp/", "/tbb/"});
}

}  // namespace

std::optional<Preamble> preambleFor(const Trace& trace, const Dialect& dialect) {
  Preamble preamble{dialect};
  llvm::erase_if(preamble.dialect.arguments, [](StringRef argument) {
    return !startsWithAny(argument, {"-D", "-U"}) ? startsWithAny(argument, {"-I", "-isystem"})
                                                  : !changesLibraries(argument.drop_front(2).split('=').first);
  });
  for (const FileTrace& file : llvm::make_second_range(trace.files)) {
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      const bool binds = directive.kind == Directive::Kind::Define || directive.kind == Directive::Kind::Undef;
      if (!binds || file.external || file.live[index].isSubsetOf(trace.passes.windows) || directive.tokens.empty())
        continue;
      // `#ifndef __host__ / #define __host__` and the like only stand in for a header that is absent.
      const StringRef name = directive.tokens.front().text;
      const bool standsIn = cudaFacts().declares(name) && name.starts_with("__");
      if (changesLibraries(name) && !standsIn &&
          (directive.kind == Directive::Kind::Define || mayBeDefined(name, trace.passes.command())))
        return std::nullopt;
    }
  }
  for (const Inclusion& inclusion : trace.inclusions) {
    // A vendored Thrust or CUB has the same include guards as the toolkit's.
    if (inclusion.file != nullptr && inclusion.written.name.find('/') != std::string::npos &&
        cudaFacts().isPublicHeader(inclusion.written.name))
      return std::nullopt;
    if (inclusion.found.name == "cublas.h") return std::nullopt;
    if (isShareable(inclusion.found)) preamble.headers.insert(inclusion.found.name);
  }
  return preamble;
}

std::string sharingKey(const Preamble& preamble) {
  const Dialect& dialect = preamble.dialect;
  return fmt("{0} {1} {2} {3}", dialect.cuda, dialect.standard, shellQuoted(dialect.toolkitFolders),
             shellQuoted(dialect.arguments));
}

Error buildPreamble(const Preamble& preamble, const std::string& path) {
  std::string text = "#pragma once\n" + preludeFor(preamble.dialect);
  for (const std::string& header : preamble.headers) text += fmt("#include <{0}>\n", header);
  clang::IgnoringDiagConsumer diagnostics;
  auto compiler = makeCompiler(preamble.dialect, kPreludePath, diagnostics);
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kPreludePath, text);
  (*compiler)->getFrontendOpts().OutputFile = path;
  (*compiler)->getFrontendOpts().DisableFree = true;
  (*compiler)->getLangOpts().PCHInstantiateTemplates = true;
  PreambleAction action;
  (*compiler)->ExecuteAction(action);
  return isFile(path) ? Error::success() : failure("the shared headers could not be written to {0}", path);
}

}  // namespace cuvet
