#include "rules/editor.h"

namespace cuvet {
namespace {

/// MinGW adds these to what Microsoft's C runtime has.
bool isMingwAddition(StringRef name) {
  return isOneOf(name,
                 {"ssize_t",           "pid_t",         "mode_t",      "useconds_t", "off64_t",      "strcasecmp",
                  "strncasecmp",       "strtok_r",      "localtime_r", "gmtime_r",   "gettimeofday", "clock_gettime",
                  "nanosleep",         "mkstemp",       "popen",       "pclose",     "fseeko",       "ftello",
                  "ftruncate",         "PATH_MAX",      "SSIZE_MAX",   "S_ISDIR",    "S_ISREG",      "STDIN_FILENO",
                  "STDOUT_FILENO",     "STDERR_FILENO", "F_OK",        "R_OK",       "W_OK",         "aligned_alloc",
                  "std::aligned_alloc"});
}

/// crt/math_functions.h declares these on every system. The facts list them as glibc's, which declares them first.
bool isGivenByCuda(StringRef name) {
  return isOneOf(name, {"exp10", "exp10f", "j0f", "j1f", "jnf", "y0f", "y1f", "ynf"});
}

bool isMissingOnWindows(StringRef name, bool includesSdk) {
  if (isMingwAddition(name)) return true;
  const bool isIsoName = name.contains("::") || libstdcxxFacts().declares("std::" + name.str()) ||
                         startsWithAny(name, {"M_", "PRI", "SCN", "FP_", "FE_", "MATH_", "HUGE_VAL", "E",
                                              "static_assert", "max_align_t", "math_errhandling", "TIME_UTC"});
  // Winsock and the rest of the SDK have many POSIX names, and only their macros are among the facts.
  return !isIsoName && !includesSdk && !mingwFacts().declares(name);
}

bool isAbsentOnWindows(const Inclusion& inclusion) {
  const std::string& name = inclusion.found.name;
  if (inclusion.found.kind == FoundHeader::Kind::Standard) return isPosixOnlyHeader(name);
  return inclusion.written.angled &&
         (name == "cpuid.h" ||
          (startsWithAny(name, {"sys/", "linux/", "cxxabi.h", "x86intrin.h"}) && !mingwFacts().isPublicHeader(name)));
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
    if (!isAbsentOnWindows(inclusion) || from.external || inclusion.directive == nullptr) continue;
    const PassSet failing = inclusion.passes & from.reaching(*inclusion.directive) & windows;
    lackingHeader |= failing;
    Finding& finding =
        context.report(from.source->locate(*inclusion.directive), failing, fmt("Windows has no <{0}>", name));
    finding.header = name;
    finding.help = "use the standard library in its place, or put it, and what needs it, under `#ifndef _WIN32`";
    // Windows builds often bring a port of these two.
    if (isOneOf(name, {"pthread.h", "getopt.h"})) finding.severity = Severity::Warning;
  }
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
    if (context.command.language == Language::Cuda && isGivenByCuda(name)) continue;
    // The project's own Windows shim may define it, which this machine's headers then override.
    const MacroState shim = MacroTable::View(context.trace.macros, windows.first(), windows).lookup(name);
    if (shim.definition != nullptr) continue;
    // What a missing header declares is that header's fault.
    Finding& finding = context.report(use, type == kTypes.end() ? windows - lackingHeader : windows,
                                      fmt("Windows has no `{0}`", name));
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
