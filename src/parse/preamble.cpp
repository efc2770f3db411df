#include "parse/preamble.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>

#include "parse/diagnostics.h"
#include "parse/dialect_errors.h"
#include "source/include_paths.h"
#include "support/files.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

/// Whether `#undef` may change anything, where the project's files never define the macro.
bool mayBeDefined(StringRef macro, const CompileCommand& command) {
  const auto defines = [&](const Family& family) {
    return llvm::any_of(family.declarations(macro), [](const Declaration& one) { return one.kind == "macro"; });
  };
  return macro.starts_with("_") || command.definesMacro(macro) || defines(cudaFacts()) || defines(libstdcxxFacts());
}

class PreambleConsumer : public clang::SemaConsumer {
 public:
  PreambleConsumer(const Dialect& dialect, DiagnosticRecorder& recorder) : dialect_(dialect), recorder_(recorder) {}

  void InitializeSema(clang::Sema& sema) override {
    sema_ = &sema;
    recorder_.watch(sema);
  }
  bool shouldSkipFunctionBody(clang::Decl* decl) override { return skipsLibraryBody(dialect_, *decl); }
  /// In CUDA mode Clang lists every function for a last look at the end of a file, and so would load them all from the
  /// preamble in every parse. That look is for calls across sides, which rules judge.
  void HandleTranslationUnit(clang::ASTContext&) override { sema_->DeclsToCheckForDeferredDiags.clear(); }

 private:
  const Dialect& dialect_;
  DiagnosticRecorder& recorder_;
  clang::Sema* sema_ = nullptr;
};

/// Records which header includes which, also where a guard makes the #include do nothing.
class IncludeRecorder : public clang::PPCallbacks {
 public:
  /// The main file holds the prelude in its first `preludeSize` bytes, and then the shared headers.
  IncludeRecorder(const clang::SourceManager& sources, size_t preludeSize, BuiltPreamble& built)
      : sources_(sources), preludeSize_(preludeSize), built_(built) {
    built.headers.emplace_back();
  }

  void InclusionDirective(SourceLocation hash, const clang::Token&, StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef file, StringRef, StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind) override {
    if (!file) return;
    const size_t included = positionOf(*file);
    if (sources_.isWrittenInMainFile(hash) && sources_.getFileOffset(hash) >= preludeSize_) return;
    headerAt(hash).includes.push_back(included);
  }

  BuiltPreamble::Header& headerAt(SourceLocation location) {
    const clang::FileID id = sources_.getFileID(sources_.getExpansionLoc(location));
    const auto file = sources_.getFileEntryRefForID(id);
    return built_.headers[file && id != sources_.getMainFileID() ? positionOf(*file) : 0];
  }

  bool isInPrelude(SourceLocation location) const {
    location = sources_.getExpansionLoc(location);
    while (location.isValid() && !sources_.isWrittenInMainFile(location))
      location = sources_.getIncludeLoc(sources_.getFileID(location));
    return location.isInvalid() || sources_.getFileOffset(location) < preludeSize_;
  }

 private:
  size_t positionOf(clang::FileEntryRef file) {
    const auto [entry, isNew] = positions_.try_emplace(&file.getFileEntry(), built_.headers.size());
    if (isNew) built_.headers.push_back({realPath(file.getName())});
    return entry->second;
  }

  const clang::SourceManager& sources_;
  size_t preludeSize_;
  BuiltPreamble& built_;
  llvm::DenseMap<const clang::FileEntry*, size_t> positions_;
};

class PreambleAction : public clang::GeneratePCHAction {
 public:
  PreambleAction(const Dialect& dialect, size_t preludeSize, BuiltPreamble& built)
      : dialect_(dialect), preludeSize_(preludeSize), built_(built) {}

  DiagnosticRecorder& diagnostics() { return recorder_; }

 protected:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    auto owned = std::make_unique<IncludeRecorder>(preprocessor.getSourceManager(), preludeSize_, built_);
    IncludeRecorder& recorder = *owned;
    preprocessor.addPPCallbacks(std::move(owned));
    GeneratePCHAction::ExecuteAction();
    for (const ClangDiagnostic& error : diagnostics_) {
      if (!error.isError || recorder.isInPrelude(error.location)) continue;
      const clang::SourceManager& sources = preprocessor.getSourceManager();
      if (explainByDialect(error, sources) || arisesInLibraryBodyAlone(error, sources)) continue;
      recorder.headerAt(error.location).hasError = true;
    }
    built_.identifiers = "\n";
    for (const auto& entry : preprocessor.getIdentifierTable()) {
      if (llvm::isASCII(entry.getKey())) built_.identifiers += entry.getKey().str() + "\n";
    }
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<PreambleConsumer>(dialect_, recorder_));
    consumers.push_back(GeneratePCHAction::CreateASTConsumer(compiler, file));
    return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers)) : nullptr;
  }

 private:
  const Dialect& dialect_;
  size_t preludeSize_;
  BuiltPreamble& built_;
  std::vector<ClangDiagnostic> diagnostics_;
  DiagnosticRecorder recorder_{diagnostics_};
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

/// The macro of a -D or -U; empty for any other argument.
StringRef macroOf(StringRef argument) {
  return startsWithAny(argument, {"-D", "-U"}) ? argument.drop_front(2).split('=').first : "";
}

bool isReadOnce(const SourceFile& file) {
  return !file.guard.empty() || llvm::any_of(file.directives, [](const Directive& directive) {
    return directive.kind == Directive::Kind::Pragma && directive.tokens.size() == 1 &&
           directive.tokens.front().is("once");
  });
}

/// Whether these passes take an arm for Windows that the unit's other passes do not.
bool isArmForWindows(const Trace& trace, const PassSet& passes) {
  return passes.empty() || (passes.isSubsetOf(trace.passes.windows) && trace.passes.windows != trace.passes.all());
}

/// The headers that the project includes from the dependencies that its flags or its targets name.
std::set<std::string> shareableDependencies(const Trace& trace, const Dialect& dialect) {
  std::set<std::string> headers;
  for (const Inclusion& inclusion : trace.inclusions) {
    const FoundHeader& header = inclusion.found;
    if (trace.find(inclusion.from)->external) {
      if (header.kind == FoundHeader::Kind::Project && !trace.find(inclusion.file)->external) return {};
      continue;
    }
    if (header.kind != FoundHeader::Kind::External || isArmForWindows(trace, inclusion.passes)) continue;
    const std::string folder = includeFolderFor(header.name, header.path).value_or("");
    const bool isNamed = llvm::is_contained(dialect.libraryFolders, folder) ||
                         llvm::is_contained(dialect.arguments, "-isystem" + folder);
    if (isNamed && isReadOnce(*inclusion.file)) headers.insert(header.name);
  }
  return headers;
}

bool dependenciesMention(const Trace& trace, StringRef macro) {
  const auto mentions = [&](const Directive& directive) {
    return llvm::any_of(directive.tokens, [&](const Token& token) { return token.text == macro; });
  };
  return llvm::any_of(llvm::make_second_range(trace.files), [&](const FileTrace& file) {
    return file.external &&
           (file.source->identifiers.contains(macro) || llvm::any_of(file.source->directives, mentions));
  });
}

/// The file's dependencies, with no more of its flags than bear on them or on the toolkit.
Preamble preambleOfDependencies(const Trace& trace, const Dialect& dialect) {
  Preamble preamble{dialect, shareableDependencies(trace, dialect)};
  const bool hasDependencies = !preamble.headers.empty();
  llvm::erase_if(preamble.dialect.arguments, [&](StringRef argument) {
    const StringRef macro = macroOf(argument);
    if (macro.empty()) return argument.starts_with("-I") || (argument.starts_with("-isystem") && !hasDependencies);
    return !configuresLibraries(macro) && (!hasDependencies || !dependenciesMention(trace, macro));
  });
  const std::string store = realPath(storeFolder());
  for (const auto& [source, file] : trace.files) {
    if (hasDependencies && file.external && !isWithin(source->path, store))
      preamble.inputs.insert(source->path + " " + source->contentDigest);
  }
  return preamble;
}

}  // namespace

bool configuresLibraries(StringRef macro) {
  return cudaFacts().isConfigurationMacro(macro) || libstdcxxFacts().isConfigurationMacro(macro);
}

std::optional<Preamble> preambleFor(const Trace& trace, const Dialect& dialect) {
  Preamble preamble = preambleOfDependencies(trace, dialect);
  const bool hasDependencies = !preamble.headers.empty();
  for (const FileTrace& file : llvm::make_second_range(trace.files)) {
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      const bool binds = directive.kind == Directive::Kind::Define || directive.kind == Directive::Kind::Undef;
      if (!binds || file.external || isArmForWindows(trace, file.live[index]) || directive.tokens.empty()) continue;
      // `#ifndef __host__ / #define __host__` and the like only stand in for a header that is absent.
      const StringRef name = directive.tokens.front().text;
      const bool standsIn = cudaFacts().declares(name) && name.starts_with("__");
      if (configuresLibraries(name) && !standsIn &&
          (directive.kind == Directive::Kind::Define || mayBeDefined(name, trace.passes.command())))
        return std::nullopt;
    }
  }
  for (const Inclusion& inclusion : trace.inclusions) {
    // A vendored Thrust or CUB has the same include guards as the toolkit's.
    if (inclusion.file != nullptr && inclusion.written.name.find('/') != std::string::npos &&
        cudaFacts().isPublicHeader(inclusion.written.name) &&
        trace.passes.command().libraryHolding(inclusion.found.path) == nullptr)
      return std::nullopt;
    if (inclusion.found.name == "cublas.h") return std::nullopt;
    // A dependency that is shared brings its own, in its own order.
    if (isShareable(inclusion.found) && (!hasDependencies || !trace.find(inclusion.from)->external))
      preamble.headers.insert(inclusion.found.name);
  }
  return preamble;
}

std::string sharingKey(const Preamble& preamble) {
  const Dialect& dialect = preamble.dialect;
  return fmt("{0} {1} {2} {3} {4} {5} {6} {7}", dialect.cuda, dialect.standard, dialect.arch.value_or(Arch()).str(),
             dialect.readsLibraryBodies, shellQuoted(dialect.libraryFolders), shellQuoted(dialect.toolkitFolders),
             shellQuoted(dialect.systemFolders), shellQuoted(dialect.arguments));
}

Expected<BuiltPreamble> buildPreamble(const Preamble& preamble, const std::string& path) {
  std::string text = "#pragma once\n" + preludeFor(preamble.dialect);
  const size_t preludeSize = text.size();
  // The list is made in one environment, and serves the others too.
  for (const std::string& header : preamble.headers)
    text += fmt("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
  BuiltPreamble built{path};
  for (const std::string& argument : preamble.dialect.arguments) {
    if (!macroOf(argument).empty()) built.flags.push_back(macroOf(argument).str());
  }
  PreambleAction action(preamble.dialect, preludeSize, built);
  auto compiler = makeCompiler(preamble.dialect, kPreludePath, action.diagnostics());
  if (!compiler) return compiler.takeError();
  substituteFile(**compiler, kPreludePath, text);
  (*compiler)->getFrontendOpts().OutputFile = path;
  (*compiler)->getFrontendOpts().DisableFree = true;
  (*compiler)->getLangOpts().PCHInstantiateTemplates = true;
  (*compiler)->ExecuteAction(action);
  if (!isFile(path)) return failure("the shared headers could not be written to {0}", path);
  return built;
}

}  // namespace cuvet
