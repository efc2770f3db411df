#include "jobs/prune/readers.h"

#include <llvm/Support/Path.h>

#include "source/tokens.h"

namespace cuvet::prune {
namespace {

bool hasGpuName(StringRef path) { return languageOf(path) == Language::Cuda || path.ends_with(".cuh"); }

SourceSet readByHost(const Inventory& inventory) {
  const BuildScripts& build = inventory.build;
  SourceSet start;
  for (const auto [index, source] : llvm::enumerate(inventory.sources)) {
    const bool hasHostName = !hasGpuName(source.path) || !llvm::all_of(source.aliases, hasGpuName);
    if (hasHostName || inventory.isForced(index) || !build.compilesCudaAsHost.empty() ||
        build.hostFiles.contains(llvm::sys::path::filename(source.path)))
      start.insert(index);
  }
  return inventory.withIncluded(start);
}

/// The names of files in a source's strings.
Strings namesInStrings(const std::string& text) {
  Strings names;
  bool followsInclude = false;
  forEachToken(text, /*withComments=*/false, [&](const Token& token) {
    if (token.kind == Token::Kind::Literal && !followsInclude) llvm::append_range(names, fileNamesIn(token.text));
    followsInclude = token.is("include");
  });
  return names;
}

SourceSet readByNvrtc(const Inventory& inventory) {
  SourceSet aware;
  SourceSet loaded;
  bool loadsUnnamed = false;
  const auto load = [&](const Strings& names) {
    SourceSet named;
    for (const std::string& name : names) {
      for (const unsigned source : inventory.named(name)) named.insert(source);
    }
    loadsUnnamed |= named.empty();
    loaded |= named;
  };
  for (const auto [index, source] : llvm::enumerate(inventory.sources)) {
    if (StringRef(source.text).contains("__CUDACC_RTC__")) aware.insert(index);
    if (usesNvrtc(source.text)) load(namesInStrings(source.text));
  }
  for (const std::string& text : inventory.nvrtcScripts) load(fileNamesIn(text));
  // NVRTC takes no host code, so a file that launches a kernel is not one of those that go unnamed.
  const SourceSet suspects = loadsUnnamed ? SourceSet::below(inventory.sources.size()) : inventory.withIncluders(aware);
  for (const size_t index : suspects) {
    const Source& source = inventory.sources[index];
    if (hasGpuName(source.path) && !StringRef(source.text).contains("<<<")) loaded.insert(index);
  }
  return inventory.withIncluded(aware | loaded);
}

}  // namespace

OtherReaders::OtherReaders(const Inventory& inventory) : host(readByHost(inventory)), nvrtc(readByNvrtc(inventory)) {}

}  // namespace cuvet::prune
