#include "parse/dialect.h"

#include <clang/AST/DeclBase.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>

#include "facts/hip.h"
#include "guards/predefined.h"
#include "parse/foreign_toolkits.h"
#include "support/files.h"
#include "toolchains/windows_headers.h"

namespace cuvet {
namespace {

constexpr const char* kNvccPrelude = R"(
#undef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __NV_NO_HOST_COMPILER_CHECK 1
#define _ALLOW_UNSUPPORTED_LIBCPP 1
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 800
#endif
template <int, class> struct __cuvet_closure { enum : bool { device = false, both = false, typed = false }; };
#define __nv_is_extended_device_lambda_closure_type(...) (!!::__cuvet_closure<__LINE__, __VA_ARGS__>::device)
#define __nv_is_extended_host_device_lambda_closure_type(...) (!!::__cuvet_closure<__LINE__, __VA_ARGS__>::both)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) (!!::__cuvet_closure<__LINE__, __VA_ARGS__>::typed)
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_config.h>
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#undef __location__
#define __location__(space) __attribute__((annotate(#space)))
#undef __global__
#define __global__ __attribute__((global))
#undef __noinline__
#define __cuvet_constants__(...) __attribute__((annotate("constants" __VA_OPT__(, ) __VA_ARGS__)))
#undef __launch_bounds__
#define __launch_bounds__ __cuvet_constants__
#undef __cluster_dims__
#define __cluster_dims__ __cuvet_constants__
#ifdef __maxnreg__
#undef __maxnreg__
#define __maxnreg__ __cuvet_constants__
#endif
#include <cuda_runtime.h>
)";

/// Microsoft's types, layout, keywords and leniency. A rule judges `and` and `not`, so they stay operators.
const Strings kWindowsArguments = {"--target=x86_64-pc-windows-msvc",
                                   "-fms-compatibility-version=19.44",
                                   "-fms-extensions",
                                   "-fms-compatibility",
                                   "-foperator-names",
                                   "-fno-delayed-template-parsing",
                                   "-fexceptions",
                                   "-fcxx-exceptions",
                                   "-D__CUVET_HAS_OPERATOR_WORDS=1"};

Strings hipArguments(const Dialect& dialect, Version rocm) {
  Strings arguments = hipPlatformFlags(rocm);
  if (dialect.gfx.empty()) return arguments;
  llvm::append_values(arguments, "-x", "hip", dialect.isDeviceSide ? "--offload-device-only" : "--offload-host-only",
                      "--offload-arch=" + dialect.gfx, "--hip-version=" + rocm.str(), "-nogpulib", "-nogpuinc",
                      fmt("-isystem{0}/include/cuda_wrappers", resourceFolder()), "-include",
                      "__clang_hip_runtime_wrapper.h");
  // The Clang of those releases defined these.
  if (rocm.major < 7) {
    for (const char* macro : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
      arguments.push_back(fmt("-D{0}={1}", macro, warpSizeOn(dialect.gfx)));
  }
  return arguments;
}

Expected<std::shared_ptr<clang::CompilerInvocation>> makeInvocation(const Dialect& dialect, const std::string& path) {
  const bool isC = dialect.standard == 0;
  Strings arguments = {"/usr/bin/clang++",
                       "-fsyntax-only",
                       "-x",
                       isC ? "c" : "c++",
                       isC ? "-std=gnu17" : fmt("-std=gnu++{0:D2}", dialect.standard),
                       "-resource-dir",
                       resourceFolder(),
                       "-ferror-limit=0",
                       "-fno-spell-checking",
                       "-fno-caret-diagnostics",
                       "-fdeclspec",
                       "-fsized-deallocation",
                       "-ftemplate-backtrace-limit=0",
                       "-fbracket-depth=1024",
                       "-Wno-everything"};
  llvm::append_range(
      arguments, dialect.rocm ? hipArguments(dialect, *dialect.rocm) : Strings{"-Xclang", "-target-sdk-version=12.0"});
  if (dialect.isWindows()) llvm::append_range(arguments, kWindowsArguments);
  for (const std::string& folder : dialect.libraryFolders) arguments.push_back("-isystem" + folder);
  for (const std::string& folder : dialect.toolkitFolders) arguments.push_back("-isystem" + folder);
  if (!dialect.systemFolders.empty()) arguments.emplace_back("-nostdinc");
  for (const std::string& folder : dialect.systemFolders) arguments.push_back("-idirafter" + folder);
  llvm::append_range(arguments, dialect.arguments);
  arguments.push_back(path);
  std::vector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(words);
  if (!invocation) return failure("Clang refused the arguments {0}", shellQuoted(arguments));
  // GCC's own folder has headers that code may rely on and Clang lacks, such as omp.h.
  clang::HeaderSearchOptions& search = invocation->getHeaderSearchOpts();
  if (!dialect.systemFolders.empty()) return invocation;
  for (const auto& entry : std::vector(search.UserEntries)) {
    if (const auto gcc = firstMatch(entry.Path, R"(^(.*/gcc/[^/]+/[\d.]+)/)")) {
      search.AddPath(*gcc + "/include", clang::frontend::After, false, false);
      break;
    }
  }
  return invocation;
}

}  // namespace

const std::string& resourceFolder() {
  static const std::string kBundled = joinPath(parentPath(executablePath()), "../lib/cuvet/clang");
  static const std::string kFolder = isFolder(kBundled) ? kBundled : CUVET_CLANG_RESOURCE_DIR;
  return kFolder;
}

Dialect dialectFor(const CompileCommand& command, const HeaderSearch& search, const Environment& environment) {
  Dialect dialect{.cuda = command.language == Language::Cuda,
                  .standard = command.language == Language::C ? 0 : command.effectiveStandard()};
  for (const SuppliedLibrary& library : command.libraries) {
    if (library.part.name == "rocm") dialect.rocm = library.part.version;
  }
  dialect.cuda &= !dialect.rocm;
  moveToEnvironment(dialect, environment);
  dialect.libraryFolders = search.libraryFolders;
  for (const Strings* folders : {&search.externalFolders, &environment.headers.systemFolders}) {
    llvm::copy_if(*folders, std::back_inserter(dialect.foreignToolkitFolders),
                  [](const std::string& folder) { return isFile(folder + "/cuda_runtime_api.h"); });
  }
  for (const std::string& folder : search.projectFolders) dialect.arguments.push_back("-I" + folder);
  for (const std::string& folder : search.externalFolders) dialect.arguments.push_back("-isystem" + folder);
  for (const StringRef library : search.copiedLibraries)
    dialect.arguments.push_back(fmt("--system-header-prefix={0}/", library));
  if (command.hasRelocatableDeviceCode())
    dialect.arguments.emplace_back(dialect.rocm ? "-fgpu-rdc" : "-D__CUDACC_RDC__");
  if (command.hasOpenMp()) dialect.arguments.emplace_back("-D_OPENMP=201511");
  for (const auto& [name, value] : command.defines) {
    if (command.writtenOnWindows && isTargetMacro(name)) continue;
    dialect.arguments.push_back(value ? fmt("-D{0}={1}", name, *value) : "-U" + name);
  }
  return dialect;
}

void moveToEnvironment(Dialect& dialect, const Environment& environment) {
  dialect.release = environment.release;
  dialect.libraryRelease = environment.libraryRelease;
  dialect.standardLibrary = environment.standardLibrary;
  if (!dialect.rocm) dialect.toolkitFolders = environment.headers.toolkitFolders;
  dialect.systemFolders = environment.headers.systemFolders;
}

bool skipsLibraryBody(const Dialect& dialect, const clang::Decl& function) {
  return !dialect.readsLibraryBodies || !function.isTemplated();
}

std::string preludeFor(const Dialect& dialect) {
  std::string text = dialect.cuda ? "#pragma clang force_cuda_host_device begin\n" : "";
  if (dialect.isWindows()) text += fmt("#include <{0}>\n", kWindowsPrelude);
  if (!dialect.cuda) return text;
  text +=
      fmt("#define __CUDACC_VER_MAJOR__ {0}\n#define __CUDACC_VER_MINOR__ {1}\n"
          "#define __CUDA_API_VER_MAJOR__ {0}\n#define __CUDA_API_VER_MINOR__ {1}\n",
          dialect.release.major, dialect.release.minor);
  if (dialect.release >= Version{12, 8}) text += "#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1\n";
  if (dialect.arch) {
    for (const auto& [name, value] : archMacros(*dialect.arch, dialect.release))
      text += fmt("#define {0} {1}\n", name, value);
    text += fmt("#define __CUDA_ARCH_LIST__ {0}\n#define CUDA_DOUBLE_MATH_FUNCTIONS 1\n", 10 * dialect.arch->number);
  }
  return text + kNvccPrelude;
}

Expected<std::unique_ptr<clang::CompilerInstance>> makeCompiler(const Dialect& dialect, const std::string& path,
                                                                clang::DiagnosticConsumer& diagnostics) {
  auto invocation = makeInvocation(dialect, path);
  if (!invocation) return invocation.takeError();
  if (dialect.cuda) {
    clang::LangOptions& language = (*invocation)->getLangOpts();
    language.CUDA = true;
    // Lets a kernel launch a kernel.
    language.GPURelocatableDeviceCode = true;
  }
  (*invocation)->getFrontendOpts().DisableFree = false;
  (*invocation)->getFrontendOpts().SkipFunctionBodies = true;
  (*invocation)->getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  (*invocation)->getPreprocessorOpts().DisablePragmaDebugCrash = !environment("CUVET_ALLOW_DEBUG_PRAGMAS");
  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(*invocation));
  compiler->setVirtualFileSystem(withoutForeignToolkits(dialect));
  compiler->createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  compiler->getDiagnostics().setFatalsAsError(true);
  return compiler;
}

void substituteFile(clang::CompilerInstance& compiler, StringRef path, StringRef text) {
  compiler.getPreprocessorOpts().addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
}

Expected<Strings> systemIncludeFolders() {
  auto invocation = makeInvocation({}, "/dev/null");
  if (!invocation) return invocation.takeError();
  Strings folders;
  for (const auto& entry : (*invocation)->getHeaderSearchOpts().UserEntries) {
    if (isFolder(entry.Path)) appendUnique(folders, realPath(entry.Path));
  }
  if (!isFile(resourceFolder() + "/include/stddef.h"))
    return failure("Clang's builtin headers are not in {0}", resourceFolder());
  return folders;
}

}  // namespace cuvet
