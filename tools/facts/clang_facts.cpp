#include "clang_facts.h"

#include "facts/family.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 300;

Strings functionsOfEveryFile(Version release) {
  const ReleaseSet own = cudaFacts().exactly(release);
  const auto& reached = cudaFacts().reach("cuda_runtime.h", false);
  const auto isGiven = [&](const Declaration& one) {
    return one.isFunction() && one.releases.intersects(own) &&
           llvm::any_of(one.files, [&](StringRef file) { return reached.lookup(file).intersects(own); });
  };
  Strings names = cudaFacts().allNames();
  llvm::erase_if(names, [&](StringRef name) {
    return containsAny(name, {"::", "operator"}) || llvm::none_of(cudaFacts().declarations(name), isGiven);
  });
  return names;
}

}  // namespace

Expected<Tables> readClang(const Toolchain& clang, const Toolchain& toolkit) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  auto view = viewForClang(toolkit);
  if (!view) return view.takeError();
  // #line makes each error tell the name that it is about.
  std::string probe;
  for (const std::string& name : functionsOfEveryFile(toolkit.version))
    probe += fmt("#ifndef {0}\n#line 1 \"probe:{0}\"\nnamespace probe {{ using ::{0}; }\n#endif\n", name);
  if (Error error = writeAtomically(*scratch / "probe.cu", probe)) return error;
  auto result = runProcess({clang.compiler, "--cuda-path=" + *view, "-isystem" + *view + "/include", "--cuda-host-only",
                            "--cuda-gpu-arch=sm_80", "-std=c++17", "-fsyntax-only", "-w", "-ferror-limit=0",
                            "-fno-spell-checking", *scratch / "probe.cu"},
                           kCompileSeconds);
  if (!result) return result.takeError();
  Tables tables;
  std::set<std::string>& undeclared = tables["undeclared"];
  for (const StringRef line : splitOn(result->output, '\n')) {
    if (!line.contains("error: ")) continue;
    const auto name = firstMatch(line, R"(^probe:(\w+):.*no member named)");
    if (!name) return failure("the probe failed for another reason: {0}", line);
    undeclared.insert(*name);
  }
  return tables;
}

}  // namespace cuvet
