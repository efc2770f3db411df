#include "parse/preprocessing.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "support/files.h"

namespace cuvet {
namespace {

namespace vfs = llvm::vfs;

class CaselessFileSystem : public vfs::ProxyFileSystem {
 public:
  CaselessFileSystem() : ProxyFileSystem(vfs::getRealFileSystem()) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    return ProxyFileSystem::status(existing(path.str()));
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    return ProxyFileSystem::openFileForRead(existing(path.str()));
  }

 private:
  static std::string existing(const std::string& path) {
    return llvm::sys::fs::exists(path) ? path : findIgnoringCase(path).value_or(path);
  }
};

class Inputs : public clang::DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

}  // namespace

Expected<Preprocessed> preprocessAsOnWindows(const Strings& arguments, const std::string& outputPath) {
  std::vector<const char*> words = {"/usr/bin/clang++",   "-E", "-fno-caret-diagnostics",
                                    "-Qunused-arguments", "-o", outputPath.c_str()};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words);
  if (!invocation) return failure("Clang refused the arguments {0}", shellQuoted(arguments));
  Preprocessed result;
  llvm::raw_string_ostream log(result.log);
  clang::TextDiagnosticPrinter printer(log, invocation->getDiagnosticOpts());
  clang::CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<CaselessFileSystem>());
  compiler.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
  const auto inputs = std::make_shared<Inputs>();
  compiler.addDependencyCollector(inputs);
  clang::PrintPreprocessedAction action;
  result.succeeded = compiler.ExecuteAction(action);
  result.inputs = inputs->getDependencies();
  return result;
}

}  // namespace cuvet
