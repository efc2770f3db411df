#include "rules/editor.h"

namespace cuvet {
namespace {

/// The standard that removed the name. libstdc++ keeps them all; MSVC's library does not.
int removedIn(StringRef name) {
  if (isOneOf(name, {"auto_ptr", "unary_function", "binary_function", "random_shuffle", "bind1st", "bind2nd", "ptr_fun",
                     "mem_fun", "mem_fun_ref"}))
    return 17;
  return isOneOf(name, {"result_of", "result_of_t", "is_literal_type", "not1", "not2", "uncaught_exception",
                        "raw_storage_iterator", "get_temporary_buffer"})
             ? 20
             : 0;
}

/// Names that libstdc++ lets slip through other headers and MSVC's library often does not.
StringRef headerThatMsvcNeeds(StringRef name) {
  static const std::map<StringRef, StringRef> kHeaders = {
      {"array", "array"},        {"function", "functional"},    {"iota", "numeric"},
      {"accumulate", "numeric"}, {"back_inserter", "iterator"}, {"to_string", "string"},
      {"stoi", "string"},        {"getline", "string"}};
  const auto found = kHeaders.find(name);
  return found == kHeaders.end() ? "" : found->second;
}

void check(AstContext& context) {
  const PassSet windows = context.passes.windows - context.withMissingHeaders();
  std::set<std::pair<StringRef, std::string>> seen;
  for (const Availability& use : windows.empty() ? ArrayRef<Availability>() : ArrayRef(context.uses)) {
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
