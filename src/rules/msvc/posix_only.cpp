#include "facts/name_lists.h"
#include "facts/windows.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

bool isMissingOnWindows(StringRef name, bool includesSdk) {
  static const NameList kAddedByMingw("windows", "added_by_mingw");
  static const NameList kIsoNames("windows", "of_iso_c");
  if (kAddedByMingw.contains(name)) return true;
  const bool isIsoName =
      name.contains("::") || libstdcxxFacts().declares("std::" + name.str()) || kIsoNames.contains(name);
  // Winsock and the rest of the SDK have many POSIX names, and only their macros are among the facts.
  return !isIsoName && !includesSdk && !mingwFacts().declares(name);
}

/// Calls that are looked up only if their template is instantiated, which it may be on Linux alone.
llvm::DenseSet<SourceLocation> dependentCalls(const AstContext& context) {
  llvm::DenseSet<SourceLocation> names;
  context.nodes.forEach<clang::UnresolvedLookupExpr>([&](const clang::UnresolvedLookupExpr& name, const Place& place) {
    if (place.isInPattern() && name.requiresADL()) names.insert(name.getNameLoc());
  });
  return names;
}

void check(AstContext& context) {
  const PassSet windows = context.passes.windows - context.withMissingHeaders();
  if (windows.empty()) return;
  PassSet lackingHeader;
  bool includesSdk = false;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    const std::string& name = inclusion.found.name;
    includesSdk |= inclusion.found.kind == FoundHeader::Kind::Windows && name.starts_with("w");
    const FileTrace& from = *context.trace.find(inclusion.from);
    const bool isSystems = inclusion.written.angled || inclusion.found.kind == FoundHeader::Kind::Standard;
    if (!isSystems || !isAbsentOnWindows(name) || from.external || inclusion.directive == nullptr) continue;
    const PassSet failing = inclusion.passes & from.reaching(*inclusion.directive) & windows;
    lackingHeader |= failing;
    Finding& finding =
        context.report(from.source->locate(*inclusion.directive), failing, fmt("Windows has no <{0}>", name));
    finding.header = name;
    finding.help = "use the standard library in its place, or put it, and what needs it, under `#ifndef _WIN32`";
    // Windows builds often bring a port of these two.
    if (isOneOf(name, {"pthread.h", "getopt.h"})) finding.severity = Severity::Warning;
  }
  static const NameList kGivenByCuda("windows", "given_by_cuda");
  static const std::map<StringRef, std::pair<StringRef, bool>> kTypes = {{"uint", {"unsigned", true}},
                                                                         {"ushort", {"unsigned short", true}},
                                                                         {"u_int", {"unsigned", true}},
                                                                         {"u_char", {"unsigned char", true}},
                                                                         {"ulong", {"unsigned long long", false}}};
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    const auto type = kTypes.find(name);
    if (use.use->family != &libstdcxxFacts() || !use.use->foundLocally ||
        !isMissingOnWindows(name, includesSdk && !isOneOf(name, {"uint", "ushort", "ulong"})))
      continue;
    if (context.command.language == Language::Cuda && kGivenByCuda.contains(name)) continue;
    // The project's own Windows shim may define it, which the environment's headers then override.
    const MacroState shim = MacroTable::View(context.trace.macros, windows.first(), windows).lookup(name);
    if (shim.definition != nullptr) continue;
    // What a missing header declares is that header's fault.
    Finding& finding = context.report(use, type == kTypes.end() ? windows - lackingHeader : windows,
                                      fmt("Windows has no `{0}`", name));
    if (context.shared(dependentCalls).contains(use.use->location)) finding.severity = Severity::Warning;
    auto editor = type == kTypes.end() ? std::nullopt : Editor::at(context, use.use->location);
    finding.help = "use the standard library's equivalent, or put it under `#ifndef _WIN32`";
    if (!editor) continue;
    const auto [spelling, safe] = type->second;
    finding.help = fmt("write `{0}`", spelling);
    // A type of two words cannot be called like a function.
    const bool isCast = isOneOf((*editor)[1].text, {"(", "{"}) && spelling.contains(' ');
    if (!isCast && editor->nameStart() == 0 && (*editor)[0].is(name))
      finding.fix = editor->replace(0, 0, spelling).finish(safe ? "the typedef stands for this type" : "");
  }
}

const AstRule kRule("posix-only", check);

}  // namespace
}  // namespace cuvet
