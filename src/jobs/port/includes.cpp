#include "facts/hip.h"
#include "jobs/port/portable_forms.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Span = Translation::Span;

constexpr const char* kRuntimeHeader = "hip/hip_runtime.h";
constexpr const char* kGroupsHeader = "hip/hip_cooperative_groups.h";

/// `written` names a header, in an #include or in a macro that one uses.
void translateHeader(Translation& file, Span written, bool isInMacro) {
  const auto header = HeaderName::parse(file.tokensOf(written));
  if (!header || isBeside(*header, file.file)) return;
  const std::string& name = header->name;
  if (const std::string support = supportHeaderInPlaceOf(name); !support.empty()) {
    appendUnique(file.support, support);
    file.headers[name] = kGroupsHeader;
    return file.map(file[written.first].offset, file[written.second].end, fmt("<{0}>", kGroupsHeader));
  }
  const auto hip = hipHeaderFor(name, file.target.version);
  const bool hasNamesake = !file.sources.filesNamed(name, file.file).empty();
  if (!hip) {
    if (isNvidiaHeader(name) && (header->angled || !hasNamesake)) file.reportMissing(written.first, name);
    return;
  }
  file.headers[name] = *hip;
  if (*hip == name) return;
  // CUDA's math libraries bring in the half types, and code counts on it.
  const bool bringsHalf = !isInMacro && startsWithAny(*hip, {"hipblas", "hipsparse", "rccl"});
  const StringRef newline = newlineOf(file.text);
  const std::string setting = hip->starts_with("hipblas") ? hipblasSetting(file.target.version) : "";
  const std::string before =
      bringsHalf ? fmt("<hip/hip_fp16.h>{0}{1}{2}#include ", newline, setting, setting.empty() ? "" : newline) : "";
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

/// nvcc or NVIDIA's libraries bring in these headers of the C library, and ROCm 7 does not.
void includeWhatNvccBrings(Translation& file) {
  const auto has = [&](std::initializer_list<StringRef> words) {
    return llvm::any_of(file.tokens, [&](const Token& token) { return isOneOf(token.text, words); });
  };
  const auto includes = [&](std::initializer_list<StringRef> headers) {
    return llvm::any_of(file.file.includes,
                        [&](const PortFile::Include& one) { return isOneOf(one.header.name, headers); });
  };
  if (languageOf(file.file.path) != Language::Cuda && !has({"__global__", "__device__"})) return;
  if (has({"assert"}) && !includes({"assert.h", "cassert"})) file.prelude.emplace_back("#include <assert.h>");
  if (has({"memcpy", "memset", "memcmp", "memmove", "strlen", "strcmp", "strncmp", "strcpy", "strncpy", "strcat",
           "strchr", "strstr"}) &&
      !includes({"string.h", "cstring"}))
    file.prelude.emplace_back("#include <string.h>");
  if (has({"FLT_MAX", "FLT_MIN", "FLT_EPSILON", "DBL_MAX", "DBL_MIN", "DBL_EPSILON"}) &&
      !includes({"float.h", "cfloat"}))
    file.prelude.emplace_back("#include <float.h>");
}

}  // namespace

std::string hipblasSetting(Version release) {
  if (release.major >= 7) return "";
  return release.major == 6 ? "#define HIPBLAS_V2 1" : "#define ROCM_MATHLIBS_API_USE_HIP_COMPLEX 1";
}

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
  includeWhatNvccBrings(file);
}

}  // namespace cuvet
