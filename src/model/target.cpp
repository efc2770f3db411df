#include "model/target.h"

#include <array>

namespace cuvet {
namespace {

const Strings kCompilers = {"nvcc", "clang", "hip", "dpcpp"};
const Strings kHosts = {"gcc", "msvc", "clang"};
const Strings kLibraries = {"torch", "cccl", "cudnn", "nccl", "cutlass"};

Strings partsAllowedAfter(Compiler compiler) {
  switch (compiler) {
    case Compiler::Nvcc:
      return {"gcc", "msvc", "clang", "sm", "windows", "linux", "aarch64"};
    case Compiler::Hip:
      return {"gfx", "gcc", "windows", "linux"};
    default:
      return {"cuda", "sm", "gcc", "windows", "linux", "aarch64"};
  }
}

Expected<TargetPattern::Part> parsePart(StringRef text, Strings allowed, const Strings& libraries) {
  const auto [name, argument] = text.split('@');
  TargetPattern::Part part{name.trim().str(), {}, argument.trim().str()};
  part.isLibrary = llvm::is_contained(libraries, part.name);
  llvm::append_range(allowed, libraries);
  if (!llvm::is_contained(allowed, part.name)) {
    const std::string hint = didYouMean(StringRef(part.name).rtrim("0123456789._-"), allowed);
    return failure("'{0}' is not one of {1}{2}", part.name, joinProse(allowed, "or"), hint);
  }
  if (part.name == "sm") {
    const auto names = splitOn(part.argument, ',');
    if (names.empty() || !llvm::all_of(names, Arch::parse))
      return failure("write an architecture as sm@80 or sm@80,90a");
  } else if (part.name == "gfx") {
    if (part.argument.empty() || !llvm::all_of(part.argument, llvm::isAlnum))
      return failure("write an AMD architecture as gfx@90a");
  } else if (text.contains('@')) {
    if (isOneOf(part.name, {"windows", "linux", "aarch64"})) return failure("{0} takes no version", part.name);
    const auto versions = VersionRange::parse(part.argument);
    if (!versions) return failure("'{0}' is not a version such as 12.4 or a range such as 12.0..13.2", part.argument);
    if (versions->first && !versions->contains(*versions->first))
      return failure("the range {0} runs backwards", part.argument);
    part.versions = *versions;
  }
  return part;
}

Error checkCombination(const TargetPattern& pattern) {
  const auto hosts = llvm::count_if(kHosts, [&](const std::string& host) { return pattern.find(host) != nullptr; });
  const auto isLibrary = [](const TargetPattern::Part& part) { return part.isLibrary; };
  if (isOneOf(pattern.parts.front().name, {"hip", "dpcpp"}) && llvm::any_of(pattern.parts, isLibrary))
    return failure("libraries are known for nvcc and Clang only");
  if (hosts > 1) return failure("it names more than one host compiler");
  const bool windows = pattern.find("windows") != nullptr || pattern.find("msvc") != nullptr;
  if (windows && pattern.find("linux") != nullptr) return failure("it is for both Windows and Linux");
  if (windows && pattern.find("aarch64") != nullptr) return failure("aarch64 is known for Linux only");
  if (windows && hosts == 1 && pattern.find("msvc") == nullptr) return failure("on Windows the host compiler is msvc");
  const auto* msvc = pattern.find("msvc");
  if (msvc == nullptr) return Error::success();
  for (const auto& end : {msvc->versions.first, msvc->versions.last}) {
    if (end && end->major != 19) {
      return failure(
          "msvc takes the version that cl.exe prints, such as msvc@19.38 (toolset 14.38, Visual Studio 17.8)");
    }
  }
  return Error::success();
}

Expected<TargetPattern> parseParts(StringRef text, const OwnLibraries& own) {
  Strings libraries = kLibraries;
  for (const std::string& name : llvm::make_first_range(own)) appendUnique(libraries, name);
  TargetPattern pattern{text.str(), {}};
  const std::string lowered = text.trim().lower();
  llvm::SmallVector<StringRef> pieces;
  StringRef(lowered).split(pieces, '+');
  for (const StringRef piece : pieces) {
    if (pattern.parts.empty() && piece.starts_with("cuda"))
      return failure("the compiler comes first; did you mean 'nvcc'?");
    auto part = pattern.parts.empty() ? parsePart(piece, kCompilers, {})
                                      : parsePart(piece, partsAllowedAfter(pattern.compiler()), libraries);
    if (!part) return part.takeError();
    if (!pattern.parts.empty() && pattern.find(part->name) != nullptr) return failure("it names {0} twice", part->name);
    pattern.parts.push_back(std::move(*part));
  }
  if (Error error = checkCombination(pattern)) return error;
  return pattern;
}

bool partMatches(const TargetPattern::Part& part, const Target& target) {
  if (part.isLibrary) {
    const LibraryPart* library = target.library(part.name);
    return library != nullptr && part.versions.contains(library->version);
  }
  if (part.name == "windows") return target.windows;
  if (part.name == "linux") return !target.windows;
  if (part.name == "aarch64") return target.aarch64;
  if (part.name == "cuda") return target.cuda && part.versions.contains(*target.cuda);
  if (part.name == "gfx") return target.gfx == "gfx" + part.argument;
  if (part.name == "sm") {
    return llvm::all_of(splitOn(part.argument, ','),
                        [&](StringRef arch) { return llvm::is_contained(target.archs, Arch::parse(arch)); });
  }
  return part.name == spelling(target.host) && part.versions.contains(target.hostVersion);
}

}  // namespace

StringRef spelling(Compiler compiler) { return kCompilers[static_cast<size_t>(compiler)]; }
StringRef spelling(Host host) { return kHosts[static_cast<size_t>(host)]; }

bool isBuiltInPart(StringRef name) {
  const auto lists = {kCompilers, kLibraries, partsAllowedAfter(Compiler::Nvcc), partsAllowedAfter(Compiler::Hip),
                      partsAllowedAfter(Compiler::Clang)};
  return llvm::any_of(lists, [&](const Strings& names) { return llvm::is_contained(names, name); });
}

const LibraryPart* Target::library(StringRef name) const {
  const auto found = llvm::find_if(libraries, [&](const LibraryPart& part) { return part.name == name; });
  return found == libraries.end() ? nullptr : &*found;
}

Expected<TargetPattern> TargetPattern::parse(StringRef text, const OwnLibraries& own) {
  auto pattern = parseParts(text, own);
  if (!pattern) return failure("bad target '{0}': {1}", text, toString(pattern.takeError()));
  return pattern;
}

Compiler TargetPattern::compiler() const {
  return static_cast<Compiler>(llvm::find(kCompilers, parts.front().name) - kCompilers.begin());
}

const TargetPattern::Part* TargetPattern::find(StringRef name) const {
  for (const Part& part : llvm::drop_begin(parts)) {
    if (part.name == name) return &part;
  }
  return nullptr;
}

size_t TargetPattern::rangeCount() const {
  return llvm::count_if(parts, [](const Part& part) { return part.versions.isRange; });
}

bool TargetPattern::matches(const Target& target) const {
  return compiler() == target.compiler && parts.front().versions.contains(target.version) &&
         llvm::all_of(llvm::drop_begin(parts), [&](const Part& part) { return partMatches(part, target); });
}

}  // namespace cuvet
