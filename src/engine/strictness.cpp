#include "engine/strictness.h"

#include <clang/Basic/Diagnostic.h>

#include "facts/hip.h"
#include "parse/diagnostics.h"
#include "parse/severities.h"
#include "parse/spaces.h"

namespace cuvet {
namespace {

Reader readerOf(const Target& target, const CompileCommand& command) {
  if (!target.isNvcc()) return Reader::Clang;
  if (target.isMsvc()) return Reader::NvccOnWindows;
  if (command.language == Language::Cuda) return Reader::Nvcc;
  return target.host == Host::Clang ? Reader::Clang : Reader::Gcc;
}

std::optional<Version> releaseOf(Reader reader, const Target& target) {
  if (reader == Reader::Nvcc || target.compiler == Compiler::Clang) return target.version;
  if (target.compiler == Compiler::Hip) return clangOfRocm(target.version);
  if (target.isNvcc() && !target.isMsvc()) return target.hostVersion;
  return std::nullopt;
}

bool isInDeviceCode(const AstContext& context, SourceLocation location) {
  const clang::SourceManager& sources = context.unit.sources();
  const SourceLocation place = sources.getExpansionLoc(location);
  bool isInside = false;
  context.nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    if (isInside || spacesOf(function).host) return;
    const clang::CharSourceRange range = sources.getExpansionRange(function.getSourceRange());
    isInside = range.isValid() && sources.isPointWithin(place, range.getBegin(), range.getEnd());
  });
  return isInside;
}

bool isWaived(const AstContext& context, unsigned id) {
  const StringRef group = context.unit.context().getDiagnostics().getDiagnosticIDs()->getWarningOptionForDiag(id);
  // GCC's name for a group may lack Clang's prefix, as `narrowing` does.
  const StringRef bare = group.starts_with("c++") ? group.split('-').second : group;
  return !group.empty() && llvm::any_of(std::array{group, bare}, [&](StringRef name) {
    return context.command.hasHostFlag(fmt("Wno-{0}", name)) || context.command.hasHostFlag(fmt("Wno-error={0}", name));
  });
}

}  // namespace

bool mayBeError(const ParsedUnit& unit, const ClangDiagnostic& warning) {
  return llvm::binary_search(diagnosticsThatMayBeErrors(), warning.id) && projectLocation(unit, warning).isValid();
}

std::vector<Explanation> passesThatTolerate(const AstContext& context, const ClangDiagnostic& warning) {
  const CompileCommand& command = context.command;
  const int standard = command.language == Language::C ? 0 : command.effectiveStandard();
  const bool sideMatters = llvm::any_of(std::array{Reader::Nvcc, Reader::NvccOnWindows}, [&](Reader reader) {
    return refuses(reader, warning.id, standard, true) != refuses(reader, warning.id, standard, false);
  });
  const bool onDevice = sideMatters && isInDeviceCode(context, projectLocation(context.unit, warning));
  const PassSet accepting = context.passes.whereTarget([&](const Target& target) {
    const Reader reader = readerOf(target, command);
    const int own = target.isMsvc() && standard != 0 ? standardOf(command, target) : standard;
    return !refuses(reader, warning.id, own, onDevice, releaseOf(reader, target));
  });
  // No flag of the host compiler's reaches nvcc's own front end, which is what refuses device code too.
  const bool frontEndRefuses = refuses(Reader::Nvcc, warning.id, standard, /*inDeviceCode=*/true);
  const bool hasFlag = isWaived(context, warning.id);
  const PassSet waived = context.passes.whereTarget([&](const Target& target) {
    const Reader reader = readerOf(target, command);
    if (reader == Reader::NvccOnWindows || (reader == Reader::Nvcc && frontEndRefuses)) return false;
    return hasFlag || (reader != Reader::Clang && command.hasHostFlag("fpermissive"));
  });
  return {{Explainer::CompilerAccepts, accepting}, {Explainer::WaivedByFlag, waived}};
}

}  // namespace cuvet
