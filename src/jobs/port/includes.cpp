#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Span = Translation::Span;

constexpr const char* kRuntimeHeader = "hip/hip_runtime.h";

/// `written` names a header, in an #include or in a macro that one uses.
void translateHeader(Translation& file, Span written, bool isInMacro) {
  const auto header = HeaderName::parse(file.tokensOf(written));
  if (!header || isBeside(*header, file.file)) return;
  const std::string& name = header->name;
  const auto hip = hipHeaderFor(name);
  const bool hasNamesake = !file.sources.filesNamed(name, file.file).empty();
  if (!hip) {
    if (isNvidiaHeader(name) && (header->angled || !hasNamesake))
      file.report("no-hip-counterpart", written.first, Severity::Error,
                  fmt("HIP {0} has nothing for <{1}>", file.target.version.str(), name));
    return;
  }
  file.headers[name] = *hip;
  if (*hip == name) return;
  // CUDA's math libraries bring in the half types, and code counts on it.
  const bool bringsHalf = !isInMacro && startsWithAny(*hip, {"hipblas", "hipsparse"});
  const std::string before = bringsHalf ? fmt("<hip/hip_fp16.h>{0}#include ", newlineOf(file.text)) : "";
  file.map(file[written.first].offset, file[written.second].end, fmt("{0}<{1}>", before, *hip));
  if (hasNamesake)
    file.report("cuda-name-in-hip-build", written.first, Severity::Warning,
                fmt("the project has a {0} too, and this was taken for the toolkit's", name),
                "if it means the project's, put it between `// cuvet: port-off` and `// cuvet: port-on`");
}

/// Only a macro that spells the whole name can be translated.
void checkComputedInclude(Translation& file, Span written) {
  const std::vector<const Macro*> macros = file.sources.definitionsOf(file[written.first].text, file.file);
  const bool isSpelt = written.first == written.second && !macros.empty() &&
                       llvm::all_of(macros, [](const Macro* macro) { return HeaderName::parse(macro->body); });
  if (isSpelt) return;
  const size_t hash = file.inOutline(written.first - 2);
  bool isKnown = false;
  for (const PortFile::Include& include : file.file.includes) {
    if (include.index == hash && !isNvidiaHeader(include.header.name)) isKnown = true;
  }
  if (!isKnown)
    file.report("cuda-name-in-hip-build", written.first, Severity::Warning,
                "the name of this header is computed, so it was not translated",
                "see that it names a header which suits AMD");
}

}  // namespace

void translateIncludes(Translation& file) {
  bool hasRuntimeFirst = file[2].is("<") && file[3].is("hip") && file[5].is("hip_runtime");
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (!file.startsDirective(index) || file.endOfDirective(index) < index + 2) continue;
    const Span operand = {index + 2, file.endOfDirective(index)};
    const StringRef keyword = file[index + 1].text;
    if (keyword == "define" && file.sources.headerMacros.contains(file[operand.first].text))
      translateHeader(file, {operand.first + 1, operand.second}, true);
    if (!isOneOf(keyword, {"include", "include_next"})) continue;
    if (file[operand.first].isIdentifier()) checkComputedInclude(file, operand);
    translateHeader(file, operand, false);
    if (index == 0 && !file.headers.empty()) hasRuntimeFirst |= file.headers.begin()->second == kRuntimeHeader;
  }
  // nvcc includes the runtime before the first line, and HIP's compiler does not.
  if (languageOf(file.file.path) == Language::Cuda && !hasRuntimeFirst)
    file.prelude.push_back(fmt("#include <{0}>", kRuntimeHeader));
}

}  // namespace cuvet
