#include "logs/missing.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

namespace cuvet {
namespace {

using Part = Component::Part;

struct Wording {
  Wording(Part wanted, const char* text, bool isLoader = false)
      : part(wanted), pattern(text, RE2::Latin1), atLoad(isLoader) {}
  Part part;
  RE2 pattern;
  bool atLoad;
};

ArrayRef<Wording> wordings() {
  static const auto kWordings = std::array{
      Wording(Part::Header, R"re((?:cannot open source file|C1083:[^"]*) ?"([\w./\\+-]+)")re"),
      Wording(Part::Header, R"re(error: ([\w./\\+-]+): No such file)re"),
      Wording(Part::Header, R"re("([\w./\\+-]+)" file not found)re"),
      Wording(Part::Library,
              R"re((?:cannot find|unable to find library|library not found for) (-l[\w+-]+|\S+\.(?:so|a|o)\b))re"),
      // GNU ld speaks the user's language.
      Wording(Part::Library, R"re(/ld: [^:/"]{0,40}?\B(-l[\w+-]+))re"),
      Wording(Part::Library, R"re(LNK1(?:104|181):[^"]*"([^"]+\.(?i:lib))")re"),
      Wording(Part::Library, R"re((?:No rule to make target|ninja: error:) "([^"]+\.(?:so[.\d]*|a|lib))")re"),
      Wording(Part::Library, R"re((\S+\.so[.\d]*), needed by .*not found)re"),
      Wording(Part::Library, R"re(set to NOTFOUND.*\bCUDA_([A-Za-z]+)_LIBRARY)re"),
      Wording(Part::Library, R"re((?:library|native static library) "([\w+-]+)"(?: not found|, perhaps))re"),
      Wording(Part::Library, R"re("CUDA::(\w+)" but the target was not found|to: CUDA::(\w+) but the target)re"),
      Wording(Part::Library, R"re(([\w+-]+\.so[.\d]*)"?:? (?:cannot open shared|=> not found|(?:is )?not found))re",
              true),
      Wording(
          Part::Library,
          R"re((?i)(?:could not|couldn"t|cannot|can"t|failed to|unable to|error) (?:open|load|loading|find|locate|dlopen)\b.{0,250}?([\w+-]+\.(?:so(?:\.\d+)*|dll))\b)re",
          true),
      Wording(Part::Library, R"re((?i)([\w+-]+\.dll)"? (?:(?:was|is) )?(?:not found|missing))re", true),
      Wording(Part::Symbol, R"re((?:ld(?:\.lld)?|mold): error: undefined symbol: ([\w:]+))re"),
      Wording(Part::Symbol, R"re(undefined symbol: (\w+))re", true),
      Wording(Part::Symbol, R"re(undefined reference to (?:symbol )?"(?:(?:typeinfo|vtable) for )?([^"@(]+))re"),
      Wording(
          Part::Symbol,
          R"re(LNK20(?:01|19):[^"A-Z_]*? (?:__imp_|_)?([a-z]+[A-Z]\w+)|LNK20(?:01|19):[^"]*? (?:__imp_)?(__cuda\w+|cu\w+))re"),
      Wording(Part::Package, R"re((?i)\b(cudnn|nccl|tensorrt|miopen) [^:/]{0,30}\bnot found)re"),
      Wording(Part::Package, R"re(dependency ([\w-]+) (?:\(.*\) )?found: NO)re"),
      Wording(Part::Package, R"re(configuration file provided by "([\w-]+)"|By not providing "Find([\w-]+)\.cmake)re"),
      Wording(Part::Package, R"re((?:Error.*Could NOT find|(?:ERROR: Dependency|No package) ") ?([\w-]+))re"),
      Wording(
          Part::Program,
          R"re("([^"]+)" is not recognized as|(?:Can"t exec|cannot run|ERROR: Program|compiler\(s\): \[\[) ?"([^"]+)")re"),
      Wording(Part::Program,
              R"re(([\w./+-]+): (?:[Cc]ommand )?not found|make(?:\[\d+\])?: ([\w./+-]+): No such file)re"),
      Wording(Part::Program,
              R"re(No such file or directory: "([^"]+)"|(?:command|execute) "([^"]+)"(?: failed)?: No such file)re"),
      Wording(
          Part::Program,
          R"re(checking compiler version for (\S+): \[(?:WinError|Errno) 2\]|\b(nvcc|hipcc)\b(?: was| is)? not (?:found|installed))re"),
  };
  return kWordings;
}

std::string fileName(StringRef path) { return llvm::sys::path::filename(path, llvm::sys::path::Style::windows).str(); }

void nameLibrary(Missing& missing) {
  static const RE2 kFile(
      R"((?i)(?:-l|lib)?(.+?)(?:(?:64)?_(\d+)(?:_\d+)*\.dll|\.so(?:\.(\d+).*)?|\.(?:dll|lib|a|o))?)");
  std::string dllNumber;
  std::string soNumber;
  missing.spelled = fileName(missing.spelled);
  RE2::FullMatch(missing.spelled, kFile, &missing.name, &dllNumber, &soNumber);
  // cudart64_110.dll and nvrtc64_120_0.dll put the minor release after the major one.
  StringRef(dllNumber.substr(0, 2) + soNumber).getAsInteger(10, missing.soname);
}

}  // namespace

std::optional<Missing> missingIn(const std::string& text) {
  for (const auto& [part, pattern, atLoad] : wordings()) {
    std::array<re2::StringPiece, 3> groups;
    if (!pattern.Match(text, 0, text.size(), RE2::UNANCHORED, groups.data(), 1 + pattern.NumberOfCapturingGroups()))
      continue;
    const std::string spelled(groups[1].empty() ? groups[2] : groups[1]);
    Missing missing{part, spelled, spelled, atLoad};
    if (part == Part::Header) std::ranges::replace(missing.name, '\\', '/');
    if (part == Part::Library) nameLibrary(missing);
    if (part == Part::Symbol) missing.name = missing.spelled = llvm::demangle(spelled);
    if (part == Part::Program) missing.name = StringRef(fileName(spelled)).split(".exe").first.str();
    return missing;
  }
  return std::nullopt;
}

}  // namespace cuvet
