#include "guards/visibility.h"

#include "facts/limits.h"

namespace cuvet {
namespace {

/// The C headers of Windows that a standard header is sure, or likely, to bring in with MSVC's library.
std::vector<std::string> windowsHeadersFor(StringRef header) {
  if (header.ends_with(".h")) return {header.str()};
  if (header.starts_with("c") && mingwFacts().isPublicHeader((header.drop_front() + ".h").str()))
    return {(header.drop_front() + ".h").str()};
  return {"stddef.h", "stdint.h", "stdlib.h", "stdio.h", "string.h",
          "limits.h", "float.h",  "wchar.h",  "errno.h", "ctype.h"};
}

}  // namespace

Visibility::Visibility(const Passes& passes) : passes_(passes), optsIn_(passes.optsIn) {
  if (passes.command().language != Language::Cuda) return;
  include(cudaFacts(), "cuda_runtime.h",
          passes.whereTarget([](const Target& target) { return target.cuda && target.compiler != Compiler::Dpcpp; }));
  // As __clang_cuda_runtime_wrapper.h and __clang_hip_runtime_wrapper.h do.
  const PassSet clang = passes.whereTarget([](const Target& target) { return target.isClangGpu(); });
  include(cudaFacts(), "cuda.h", clang);
  for (const char* header : {"cmath", "cstdlib", "climits", "limits", "string.h", "stdint.h"})
    include(libstdcxxFacts(), header, clang);
  // Clang has a printf and a clock for the device, which the facts cannot tell from the rest of these. The rule in
  // header_left_out.cpp judges the calls in host code.
  for (const char* header : {"stdio.h", "time.h"}) include(libstdcxxFacts(), header, clang);
  // crt/common_functions.h includes these for the device alone.
  for (const char* header : {"assert.h", "new", "stdio.h", "stdlib.h"})
    include(libstdcxxFacts(), header, passes.nvcc & passes.device);
}

void Visibility::include(const Family& family, StringRef header, const PassSet& passes) {
  PassSet& known = included_[&family][header.str()];
  if (passes.isSubsetOf(known)) return;
  known |= passes;
  roots_.clear();
  reaching_.clear();
}

void Visibility::define(StringRef macro, const PassSet& passes) {
  if (macro.starts_with("__CUDA_NO_") || macro == "WIN32_LEAN_AND_MEAN") switches_[macro] |= passes;
  optsIn_ |= llvm::is_contained(optInMacros(), macro);
}

const Visibility::Roots& Visibility::rootsOf(const Family& family) const {
  const auto [entry, isNew] = roots_.try_emplace(&family);
  Roots& roots = entry->second;
  if (!isNew) return roots;
  if (const auto own = included_.find(&family); own != included_.end()) roots = own->second;
  if (&family == &mingwFacts()) {
    for (const auto& [header, passes] : rootsOf(libstdcxxFacts())) {
      for (const std::string& name : windowsHeadersFor(header)) roots[name] |= passes;
    }
  } else if (&family == &libstdcxxFacts()) {
    for (const auto& [header, passes] : rootsOf(cudaFacts())) {
      for (const auto& [name, releases] : cudaFacts().outsideHeaders(header, optsIn_))
        roots[name] |= passes & passes_.having(cudaFacts(), releases);
    }
  }
  return roots;
}

PassSet Visibility::passesThatInclude(const Family& family, StringRef file) const {
  const auto [entry, isNew] = reaching_[&family].try_emplace(file);
  if (!isNew) return entry->second;
  for (const auto& [header, passes] : rootsOf(family)) {
    if (const ReleaseSet releases = family.reach(header, optsIn_).lookup(file); !releases.empty())
      entry->second |= passes & passes_.having(family, releases);
  }
  return entry->second;
}

PassSet Visibility::inRelease(const Family& family, const Declaration& declaration) const {
  if (declaration.optIn && !optsIn_) return {};
  PassSet passes = passes_.having(family, declaration.releases);
  if (passes.isSubsetOf(passes_.withExactFacts) || &family != &cudaFacts()) return passes;
  const auto added = addedBeforeFacts(declaration.name);
  return passes & passes_.whereTarget([&](const Target& target) { return target.cuda >= added; });
}

PassSet Visibility::passesWithDeclaration(const Family& family, const Declaration& declaration) const {
  PassSet passes = inRelease(family, declaration);
  if (declaration.devicePassOnly) passes &= passes_.device;
  if (declaration.minArch > 0 || declaration.endArch < INT_MAX) {
    passes &= passes_.where([&](const Pass& pass) {
      return !pass.arch || pass.target->compiler == Compiler::Dpcpp ||
             (pass.arch->number >= declaration.minArch && pass.arch->number < declaration.endArch);
    });
  }
  for (const StringRef macro : declaration.unless) passes -= switches_.lookup(macro);
  return passes;
}

PassSet Visibility::passesThatSee(const Family& family, const Declaration& declaration) const {
  PassSet reached = declaration.files.empty() ? passes_.all() : PassSet();
  for (const StringRef file : declaration.files) reached |= passesThatInclude(family, file);
  return reached.empty() ? reached : reached & passesWithDeclaration(family, declaration);
}

PassSet Visibility::passesThatSee(const Family& family, StringRef name) const {
  PassSet passes;
  for (const Declaration& declaration : family.declarations(name)) passes |= passesThatSee(family, declaration);
  return passes;
}

}  // namespace cuvet
