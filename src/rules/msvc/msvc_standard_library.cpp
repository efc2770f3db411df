#include <clang/Tooling/Inclusions/StandardLibrary.h>

#include "facts/name_lists.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

/// The standard that removed the name. libstdc++ keeps them all; MSVC's library does not.
int removedIn(StringRef name) {
  static const NameList kRemovedIn17("windows", "removed_in_cxx17");
  static const NameList kRemovedIn20("windows", "removed_in_cxx20");
  if (kRemovedIn17.contains(name)) return 17;
  return kRemovedIn20.contains(name) ? 20 : 0;
}

/// The standard header of a name that MSVC's library gives only with that header; otherwise empty.
StringRef headerThatMsvcNeeds(StringRef name) {
  static const NameList kNames("windows", "need_their_header");
  if (!kNames.contains(name)) return "";
  const auto symbol = clang::tooling::stdlib::Symbol::named("std::", name);
  const auto header = symbol ? symbol->header() : std::nullopt;
  return header ? header->name().trim("<>") : "";
}

void check(AstContext& context) {
  const PassSet windows = context.passes.windows - context.withMissingHeaders();
  if (windows.empty()) return;
  std::set<std::pair<StringRef, std::string>> seen;
  for (const Availability& use : context.uses) {
    StringRef name = use.use->name();
    if (use.use->family != &libstdcxxFacts() || !name.consume_front("std::")) continue;
    const int standard = removedIn(name);
    if (standard != 0 && context.command.standard >= standard && !context.command.definesMacro("_HAS_AUTO_PTR_ETC")) {
      context.report(use, windows, fmt("C++{0} removed `std::{1}`, and MSVC's library has dropped it", standard, name))
          .help = fmt("use the standard's replacement for `std::{0}`", name);
    }
    const StringRef header = headerThatMsvcNeeds(name);
    const auto mayInclude = [&](const Inclusion& inclusion) {
      return inclusion.found.name == header ||
             (inclusion.found.kind == FoundHeader::Kind::Toolkit && StringRef(inclusion.found.name).contains('/'));
    };
    if (header.empty() || llvm::any_of(context.trace.inclusions, mayInclude) ||
        !seen.emplace(header, context.unit.locate(use.use->location).file).second)
      continue;
    Finding& finding = context.report(
        use, windows,
        fmt("`std::{0}` is used without <{1}>, which MSVC's other headers may not bring in", name, header));
    finding.severity = Severity::Warning;
    finding.help = fmt("add `#include <{0}>`", header);
    finding.fix = includeHeader(context, use.use->location, header);
  }
}

const AstRule kRule("msvc-standard-library", check);

}  // namespace
}  // namespace cuvet
