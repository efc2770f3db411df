#include <re2/re2.h>

#include "facts/limits.h"
#include "facts/refusals.h"
#include "logs/causes.h"
#include "logs/missing.h"

namespace cuvet {
namespace {

using Part = Component::Part;
/// Above a guess from a name, and below a wording that has one cause only.
constexpr int kScore = 18;

class Lookup {
 public:
  Lookup(Missing missing, Component component, const BuildEnvironment& environment)
      : missing_(std::move(missing)),
        component_(std::move(component)),
        environment_(environment),
        cuda_(environment.cuda()) {
    if (isVersionedByCuda()) cuda_ = Version{component_.releasesWithSoname(missing_.soname).back(), 0, 0, 1};
  }

  std::optional<Cause> cause() const {
    if (comesFrom("windows") && environment_.is("os", "linux")) return std::nullopt;
    if (missing_.part == Part::Symbol) return missing_.atLoad ? symbolNotLoaded() : symbolNotLinked();
    if (missing_.atLoad) return libraryNotLoaded();
    if (!comesFrom("toolkit") && !comesFrom("driver")) return dependencyNotFound();
    if (missing_.part == Part::Header) return toolkitHeaderNotFound();
    if (missing_.part == Part::Library) return toolkitLibraryNotFound();
    return made("nvcc-not-found",
                {installing(),
                 isWindows() ? "put its bin folder first on PATH"
                             : "put its bin folder, such as /usr/local/cuda/bin, first on PATH",
                 "point CUDA_HOME and CUDA_PATH (CMake: CUDAToolkit_ROOT and CMAKE_CUDA_COMPILER) at the same toolkit",
                 "in Docker, build in a -devel image"});
  }

 private:
  bool comesFrom(StringRef origin) const { return component_.origin == origin; }
  bool isWindows() const {
    return environment_.is("os", "windows") || comesFrom("windows") ||
           StringRef(missing_.spelled).ends_with_insensitive(".dll");
  }
  bool isVersionedByCuda() const { return comesFrom("toolkit") && missing_.soname >= 8 && missing_.soname < 20; }

  std::string forRelease(std::string package) const {
    const std::string major = cuda_ ? std::to_string(cuda_->major) : "X";
    RE2::GlobalReplace(&package, R"(\{cu\})", cuda_ && cuda_->major >= 13 ? "" : "-cu{major}");
    RE2::GlobalReplace(&package, R"(\{release\})",
                       cuda_ && cuda_->parts > 1 ? fmt("{0}-{1}", major, cuda_->minor) : major + "-Y");
    RE2::GlobalReplace(&package, R"(\{major\})", major);
    return package;
  }

  std::string installing() const {
    if (isWindows() && !component_.windows.empty()) return component_.windows;
    Strings ways;
    const auto offer = [&](bool suits, StringRef manager, const std::string& package) {
      if (suits && !package.empty()) ways.push_back(fmt("{0}: {1}", manager, forRelease(package)));
    };
    const bool isPython = environment_.facts.contains("python");
    offer(isPython && (missing_.atLoad || !comesFrom("toolkit")), "pip", component_.pip);
    offer(environment_.is("python", "conda"), "conda-forge", component_.conda);
    offer(!isWindows(), "apt", component_.apt);
    if (isWindows() && comesFrom("toolkit")) ways.emplace_back("the CUDA Toolkit's installer");
    if (isWindows() && comesFrom("rocm")) ways.emplace_back("the HIP SDK");
    if (comesFrom("nvidia")) ways.emplace_back("NVIDIA's download, apart from the toolkit");
    return "install " + component_.name + (ways.empty() ? "" : fmt(" ({0})", llvm::join(ways, "; ")));
  }

  Cause made(StringRef rule, Strings steps, const std::string& summary = "") const {
    steps.push_back(component_.note);
    llvm::erase(steps, "");
    Cause cause = causeOfRule(rule, kScore);
    cause.summary =
        summary.empty() ? fmt("{0} is not found; it comes with {1}", missing_.spelled, component_.name) : summary;
    cause.help = llvm::join(steps, "; ");
    return cause;
  }

  std::string linking() const {
    const std::string flag = isWindows() ? component_.link + ".lib" : "-l" + component_.link;
    if (environment_.is("build", "setuptools"))
      return fmt("{0}, as libraries=[\"{1}\"] in setup.py", flag, component_.link);
    return component_.target.empty() ? flag : fmt("{0} (CMake: {1})", flag, component_.target);
  }

  std::string pointing() const {
    if (comesFrom("windows")) return "";
    if (comesFrom("oneapi")) return "run its setvars.sh or setvars.bat in this shell";
    if (missing_.atLoad)
      return isWindows() ? "put the folder of the DLL on PATH (Python: os.add_dll_directory)"
                         : "add its folder to LD_LIBRARY_PATH, or run ldconfig";
    if (comesFrom("rocm"))
      return "point ROCM_PATH, HIP_PATH and -DCMAKE_PREFIX_PATH at ROCm's root, such as /opt/rocm, and put its bin "
             "folder on PATH";
    if (missing_.part == Part::Header) return "add its include folder with -I or CPATH";
    if (missing_.part == Part::Library) return "add its folder with -L or LIBRARY_PATH";
    return missing_.part == Part::Package ? "add its root to -DCMAKE_PREFIX_PATH" : "put it on PATH";
  }

  Cause dependencyNotFound() const {
    return made(missing_.name == "cl" ? "cl-not-in-path" : "dependency-missing",
                {installing(), pointing(),
                 comesFrom("windows") ? ""
                                      : fmt("if it is installed, the project may need an older or newer {0}",
                                            comesFrom("rocm") ? "ROCm" : "version")});
  }

  Cause toolkitHeaderNotFound() const {
    return made(
        "toolkit-headers-missing",
        {fmt("only nvcc finds the toolkit's headers unaided, so give other compilers {0} with -I or CPATH (CMake: link "
             "{1}, or use CUDAToolkit_INCLUDE_DIRS)",
             isWindows() ? R"(%CUDA_PATH%\include)" : "$CUDA_HOME/include, such as /usr/local/cuda/include,",
             component_.target.empty() ? "CUDA::toolkit" : component_.target),
         "if it is not there, " + installing() +
             " or the full cuda-toolkit, and see that CUDA_HOME points at it and not at an older CUDA that lacks the "
             "header"});
  }

  Cause toolkitLibraryNotFound() const {
    if (const auto refusal = refusalOfLibrary(missing_.name, cuda_.value_or(knownReleases().back())))
      return made(refusal->rule, {refusal->help.empty() ? causeOfRule(refusal->rule, 0).help : refusal->help},
                  refusal->message);
    const std::string folder =
        isWindows() ? R"(%CUDA_PATH%\lib\x64 with /LIBPATH or LIB, and build for x64)"
                    : fmt("$CUDA_HOME/{0}{1} with -L or LIBRARY_PATH (LD_LIBRARY_PATH does not serve)",
                          environment_.is("python", "conda") ? "lib64 (conda: lib)" : "lib64",
                          comesFrom("driver") ? fmt("/stubs, which has lib{0}.so,", component_.link) : "");
    return made(
        "cuda-library-not-found",
        {"add " + folder,
         component_.target.empty()
             ? ""
             : fmt("in CMake, call find_package(CUDAToolkit), which needs 3.17, and link {0}", component_.target),
         "if it is not there, " + installing()});
  }

  Cause libraryNotLoaded() const {
    if (comesFrom("driver")) {
      Cause cause = causeOfRule("driver-not-found", kScore);
      cause.summary = fmt("{0} is not found; it comes with NVIDIA's driver", missing_.spelled);
      return cause;
    }
    if (component_.link == "torch") {
      return made("torch-abi-mismatch",
                  {"the extension was built for another PyTorch, or this one is CPU-only: install a CUDA build of "
                   "PyTorch and the wheel made for exactly that one, or rebuild the extension"});
    }
    if (!comesFrom("toolkit") && !comesFrom("nvidia")) return dependencyNotFound();
    std::string needed = missing_.soname == 0
                             ? ""
                             : fmt("the program was built for {0} {1}, and no other major version serves",
                                   component_.name, missing_.soname);
    if (isVersionedByCuda()) {
      Strings releases;
      for (const int major : component_.releasesWithSoname(missing_.soname)) releases.push_back(fmt("CUDA {0}", major));
      needed = fmt("the program was built for {0}, and no other major release serves", joinProse(releases, "or"));
    }
    // The package that a build would need is of the newest version, which may not be the one that is asked for.
    Lookup runtime = *this;
    if (comesFrom("nvidia") && missing_.soname != 0)
      runtime.component_.apt = fmt("lib{0}{1}", component_.link, missing_.soname);
    return runtime.made("cuda-library-not-loaded",
                        {needed, runtime.installing(), pointing(),
                         "or reinstall the program in the build that was made for your CUDA"});
  }

  /// Empty if the facts do not tell the releases apart.
  std::string releasesWithSymbol() const {
    const ReleaseSet having = cudaFacts().releasesWith(missing_.name);
    return having.empty() || having == cudaFacts().all() ? "" : fmt("only CUDA {0} has it", describeReleases(having));
  }

  std::optional<Cause> symbolNotLinked() const {
    if (component_.link.empty()) return std::nullopt;
    return made(comesFrom("toolkit") || comesFrom("driver") || comesFrom("nvidia") ? "cuda-library-not-linked"
                                                                                   : "dependency-missing",
                {fmt("link {0} after the objects that use it", linking()),
                 "if it is linked, the copy that the linker finds is of another version than the headers, so take both "
                 "from one install",
                 releasesWithSymbol()},
                fmt("`{0}` is not linked; it is in {1}", missing_.name, component_.name));
  }

  Cause symbolNotLoaded() const {
    if (component_.link == "torch") return causeOfRule("torch-abi-mismatch", kScore);
    const std::string summary = fmt("no loaded copy of {0} has `{1}`", component_.name, missing_.name);
    const std::string otherwise = fmt("if `ldd` lists no copy, rebuild and link {0}", linking());
    if (comesFrom("driver"))
      return made("driver-too-old",
                  {"update the driver, or use a build for an older CUDA", releasesWithSymbol(), otherwise}, summary);
    return made(comesFrom("toolkit") || comesFrom("nvidia") ? "mixed-cuda-libraries" : "dependency-missing",
                {"the copy that is loaded is of another version than the one it was built with: `ldd` shows which wins",
                 "take other installs out of LD_LIBRARY_PATH (try it unset), or upgrade that copy: " + installing(),
                 releasesWithSymbol(), otherwise},
                summary);
  }

  Missing missing_;
  Component component_;
  const BuildEnvironment& environment_;
  std::optional<Version> cuda_;
};

}  // namespace

std::optional<Cause> causeFromComponents(const std::string& text, const BuildEnvironment& environment) {
  const std::optional<Missing> missing = missingIn(text);
  if (!missing) return std::nullopt;
  auto component = componentWith(missing->part, missing->name);
  // A program is also known by the install that it should be in.
  if (!component && missing->part == Part::Program && firstMatch(missing->spelled, "(/rocm[^/]*/.*llvm/bin/)"))
    component = componentWith(Part::Program, "amdclang");
  // MSVC cannot find even the C library's headers where no Windows SDK is in reach.
  if (!component && StringRef(text).contains("C1083") &&
      isOneOf(missing->name, {"stdio.h", "stddef.h", "stdlib.h", "math.h", "assert.h", "string.h"}))
    component = componentWith(Part::Header, "corecrt.h");
  return component ? Lookup(*missing, *component, environment).cause() : std::nullopt;
}

}  // namespace cuvet
