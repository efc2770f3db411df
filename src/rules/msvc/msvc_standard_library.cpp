#include <clang/Tooling/Inclusions/StandardLibrary.h>

#include "facts/name_lists.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

/// The files of Microsoft's library that the unit reads, each with the toolsets in which it does. Nothing if it
/// includes a header whose own includes on Windows are not known.
std::optional<llvm::StringMap<ReleaseSet>> filesReadBy(const AstContext& context) {
  Strings headers = context.command.language == Language::Cuda ? listIn("windows", "included_by_nvcc") : Strings();
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (!inclusion.passes.intersects(context.passes.windows)) continue;
    const std::string& name = inclusion.found.name;
    headers.push_back(name);
    if (inclusion.found.kind == FoundHeader::Kind::Windows && !mingwFacts().isPublicHeader(name)) return std::nullopt;
    if (inclusion.found.kind != FoundHeader::Kind::Toolkit) continue;
    const auto isTemplates = [](StringRef file) { return startsWithAny(file, {"cuda/", "thrust/", "cub/"}); };
    if (llvm::any_of(cudaFacts().reach(name, /*optIn=*/true).keys(), isTemplates)) return std::nullopt;
    llvm::append_range(headers, llvm::make_first_range(cudaFacts().outsideHeaders(name, /*optIn=*/true)));
  }
  llvm::StringMap<ReleaseSet> files;
  for (const std::string& header : headers) {
    for (const auto& [file, toolsets] : msvcLibraryFacts().reach(header, context.passes.optsIn))
      files[file] |= toolsets;
  }
  return files;
}

/// The passes whose toolset is surely among these.
PassSet onlyWith(const AstContext& context, ReleaseSet toolsets) {
  const Family& facts = msvcLibraryFacts();
  const PassSet tooOld =
      context.passes.whereTarget([&](const Target& target) { return target.hostVersion < facts.releases().front(); });
  return context.passes.having(facts, toolsets) - context.passes.having(facts, facts.all() - toolsets) - tooOld -
         context.withMissingHeaders();
}

bool mayRestoreNames(const AstContext& context) {
  const auto restores = [](const CompileCommand::Define& define) { return define.name.starts_with("_HAS_"); };
  return llvm::any_of(context.command.defines, restores) ||
         context.projectMentions({"_HAS_AUTO_PTR_ETC", "_HAS_DEPRECATED_", "_HAS_FEATURES_REMOVED"});
}

/// Returns whether the library lacks the name in the standard of this parse.
bool checkStandard(AstContext& context, const Availability& use) {
  const int standard = context.unit.dialect.standard;
  llvm::StringMap<ReleaseSet> lacking;
  for (const Row& row : msvcLibraryFacts().rows("absent", use.use->name())) lacking[row.fields[1]] = row.releases;
  const ReleaseSet toolsets = lacking[fmt("c++{0}", std::clamp(standard, 14, 20))];
  if (toolsets.empty()) return false;
  const bool isRemoved = !lacking["c++14"].intersects(toolsets);
  const bool isGuess = context.command.standard == 0 && standard != 14;
  if (isGuess || (isRemoved && context.shared(mayRestoreNames))) return true;
  const PassSet failing = onlyWith(context, toolsets) & context.passes.whereTarget([&](const Target& target) {
    return standardOf(context.command, target) == standard;
  });
  context.claim(use.use->location, failing);
  context.report(use, failing, fmt("MSVC's library has no `{0}` in C++{1}", use.use->name(), standard)).help =
      isRemoved ? "use the standard's replacement for it"
                : fmt("compile with -std=c++{0}", lacking["c++17"].intersects(toolsets) ? 20 : 17);
  return true;
}

void checkHeader(AstContext& context, const Availability& use, std::set<std::pair<StringRef, std::string>>& seen) {
  const auto& files = context.shared(filesReadBy);
  const StringRef name = use.use->name();
  const auto symbol = clang::tooling::stdlib::Symbol::named("std::", name.split("::").second);
  const auto home = symbol ? symbol->header() : std::nullopt;
  if (!files || !home) return;
  const StringRef header = home->name().trim("<>");
  ReleaseSet undeclared = msvcLibraryFacts().releasesWith(name) - files->lookup(header);
  static const NameList kDeclaredEarly("windows", "declared_early");
  const bool isDeclaredEarly = kDeclaredEarly.contains(name);
  for (const Declaration& declaration : msvcLibraryFacts().declarations(name)) {
    for (const StringRef file : declaration.files) {
      if (!isDeclaredEarly) undeclared -= files->lookup(file) & declaration.releases;
    }
  }
  const PassSet failing = onlyWith(context, undeclared);
  if (failing.empty() || !seen.emplace(header, context.unit.locate(use.use->location).file).second) return;
  Finding& finding = context.report(
      use, failing, fmt("`{0}` is used without <{1}>, which MSVC's other headers do not bring in", name, header));
  if (isDeclaredEarly) finding.severity = Severity::Warning;
  finding.help = fmt("add `#include <{0}>`", header);
  finding.fix = includeHeader(context, use.use->location, header);
}

void check(AstContext& context) {
  if (context.passes.windows.empty() || context.command.language == Language::C) return;
  std::set<std::pair<StringRef, std::string>> seen;
  for (const Availability& use : context.uses) {
    if (use.use->family != &libstdcxxFacts() || use.use->names.size() != 1 || !use.use->name().starts_with("std::"))
      continue;
    if (!checkStandard(context, use) && !context.unit.dialect.isWindows()) checkHeader(context, use, seen);
  }
}

const AstRule kRule("msvc-standard-library", check);

}  // namespace
}  // namespace cuvet
