#include "project/native_code.h"

#include "build/command_line.h"
#include "facts/libraries.h"
#include "facts/targets.h"
#include "project/libraries.h"
#include "project/traced_unit.h"

namespace cuvet {
namespace {

bool isBuiltForAmd(const CompileCommand& command) {
  const bool namesAmd = command.origin == CompileCommand::Origin::Build && !command.gfxArchs.empty();
  return StringRef(command.file).ends_with(".hip") || namesAmd ||
         (programName(command.compiler) == "hipcc" && command.language == Language::Cuda);
}

struct Includes {
  bool library = false;
  bool cuda = false;
};

Includes includesOn(const Target& target, const CompileCommand& command, const Library& library, SourceFiles& files) {
  const Unit unit{command, TargetSet::of(0)};
  const MachineHeaders none;
  auto traced = traceUnit(files, unit, target, none);
  // The analysis will say why it cannot be read.
  if (llvm::errorToBool(traced.takeError())) return {};
  Includes includes;
  for (const Inclusion& inclusion : (*traced)->trace->inclusions) {
    const FoundHeader& header = inclusion.found;
    includes.library |= header.kind != FoundHeader::Kind::Project && library.ownsHeader(header.name);
    // ROCm has a Thrust of its own.
    includes.cuda |= header.kind == FoundHeader::Kind::Toolkit && !header.name.starts_with("thrust/");
  }
  return includes;
}

}  // namespace

std::optional<LibraryPart> nativeLibraryFor(const CompileCommand& command, const Target& target, SourceFiles& files) {
  std::optional<LibraryPart> part = libraryOfCompiler(target);
  if (!part) return std::nullopt;
  const bool isHip = target.compiler == Compiler::Hip;
  if (isHip && isBuiltForAmd(command)) return part;
  const Includes includes = includesOn(target, command, *findLibrary(part->name), files);
  return includes.library && (!isHip || !includes.cuda) ? part : std::nullopt;
}

bool isHipAlone(const CompileCommand& command, SourceFiles& files) {
  if (isBuiltForAmd(command)) return true;
  if (!mayInclude(command, "rocm", {}, files)) return false;
  static const Target kNvcc = llvm::cantFail(expandTargets({defaultTargets().front()})).back();
  const Includes includes = includesOn(kNvcc, command, *findLibrary("rocm"), files);
  return includes.library && !includes.cuda;
}

}  // namespace cuvet
