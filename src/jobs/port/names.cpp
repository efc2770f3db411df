#include <re2/re2.h>

#include "facts/hip.h"
#include "jobs/port/portable_forms.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

namespace cuvet {
namespace {

using Owner = OwnNames::Owner;

class Renamer {
 public:
  explicit Renamer(Translation& file) : file_(file) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      if (file_.startsDirective(index) && !isOneOf(file_[index + 1].text, {"define", "undef"})) {
        index = file_.endOfDirective(index);
      } else if (file_[index].isIdentifier() && !file_.isSettled(index)) {
        translate(index);
      } else if (file_[index].kind == Token::Kind::Literal && file_.file.seesSymbolLookup) {
        checkLookup(index);
      }
    }
  }

 private:
  void translate(size_t index) {
    const StringRef word = file_[index].text;
    const StringRef before = file_[index - 1].text;

    if (word == "cub" && (file_[index + 1].is("::") || before == "namespace" || file_[index - 3].is("namespace")))
      return file_.rename(index, "hipcub");
    if (before == "define" && startsWithAny(word, {"CUDA_", "__CUDA_", "CUB_"})) checkSetting(index);
    if (word.starts_with("__") && isNvidiaMacro(word) && !isToolkitName(word)) return checkCompilerMacro(index);
    if (isToolkitName(word) || (isUnprefixedFunction(word) && file_[index + 1].is("(")))
      return translateToolkitName(index);
    if (before == "::" && canEndType(file_[index - 2])) return translateMember(index);
    if (word == "nvcuda" && !isOneOf(before, {".", "->"})) file_.reportMissing(index, word);
  }

  void translateToolkitName(size_t index) {
    const StringRef word = file_[index].text;
    const Owner owner = file_.ownerOf(index);
    if (owner == Owner::Project || (owner == Owner::Doubtful && isCallingConvention(word))) return;
    if (owner == Owner::Doubtful) return doubt(index, "may be the project's or the toolkit's here");
    const auto hip = file_.counterpartOf(word);
    if (owner == Owner::Both) {
      if (hip && *hip != word) file_.rename(index, *hip);
      return;
    }
    if (isQualified(file_.file.outline, file_.inOutline(index))) return checkUndeclaredMember(index);

    if (const auto portable = portableNameFor(word)) {
      file_.needSupportFor(*portable);
      return file_.rename(index, *portable);
    }
    const bool isUndefined = file_[index - 1].is("undef");
    if (!hip && isCallingConvention(word)) return isUndefined ? void() : file_.rename(index, "");
    if (!hip)
      return isUndefined || dropsCase(index) || comparesWithNoStatus(index) ? void() : file_.reportMissing(index, word);
    if (const ReleaseSet having = hipReleasesWithNameFor(word); !isSureOnHip(having, file_.target.version))
      file_.report("no-hip-counterpart", index, Severity::Warning,
                   fmt("`{0}` is in {1}, and the headers of HIP {2} have not been read", *hip, describeRocm(having),
                       file_.target.version.str()),
                   "see that your release has it");
    if (*hip == word) return;
    // The one structure whose tag in HIP is not its name.
    if (*hip == "hipGraphicsResource" && file_[index - 1].is("struct"))
      return file_.rename(index, "_hipGraphicsResource");
    file_.rename(index, *hip);
    if (isVersionMacro(word))
      file_.report("guard-on-undefined-macro", index, Severity::Warning,
                   fmt("`{0}` became `{1}`, which numbers its releases otherwise", word, *hip),
                   "see that nothing compares it with a release of CUDA, or takes it apart as one");
    // HIP has some of these as typedefs alone. C++ needs the keyword only to declare the structure behind a handle.
    const bool declares = file_[index + 1].is(";") || hip->starts_with("ihip");
    const bool hasKeyword = isOneOf(file_[index - 1].text, {"enum", "struct"}) && !declares;
    if (hasKeyword && languageOf(file_.file.path) != Language::C)
      file_.replace(file_[index - 1].offset, file_[index].offset, "");
  }

  void doubt(size_t index, StringRef why) {
    file_.report("cuda-name-in-hip-build", index, Severity::Warning,
                 fmt("`{0}` {1}, and was left as it is", file_[index].text, why),
                 "see that it is spelt alike where it is declared and where it is used");
  }

  /// A macro may have declared it, from an argument that was translated.
  void checkUndeclaredMember(size_t index) {
    const StringRef word = file_[index].text;
    const auto hip = hipNameFor(word);
    if (hip && *hip != word && !isUnprefixedFunction(word)) doubt(index, "is a member whose declaration was not found");
    if (file_[index - 1].is("::")) translateMember(index);
  }

  void checkSetting(size_t index) {
    const StringRef word = file_[index].text;
    if (!cudaFacts().isConfigurationMacro(word) || hipNameFor(word) || hipDeclares(word)) return;
    file_.report("cuda-name-in-hip-build", index, Severity::Warning,
                 fmt("`{0}` changes what NVIDIA's headers do, and HIP's ignore it", word),
                 "define HIP's counterpart, if it has one");
  }

  /// Outside a condition, though a macro may carry it into one.
  void checkCompilerMacro(size_t index) {
    const StringRef word = file_[index].text;
    if (word == "__CUDACC__") return file_.replace(index, "__HIPCC__");
    if (isOneOf(file_[index - 1].text, {"define", "undef"})) return;
    if (word == "__CUDA_ARCH__") return file_.reportMissing(index, word);
    file_.report("guard-on-undefined-macro", index, Severity::Warning, fmt("`{0}` is not defined on AMD", word),
                 "say what AMD should have here, under `#ifdef __HIP_PLATFORM_AMD__`");
  }

  /// Strings are not translated, so a symbol or a library that is named by one is still NVIDIA's.
  void checkLookup(size_t index) {
    static const RE2 kLibrary(R"((?:.*/)?(?:lib(?:cu|nv)\w+\.so[.\d]*|(?:cu|nv)\w+\.dll))", RE2::Latin1);
    const StringRef name = file_[index].text.ltrim('L').trim('"');
    const bool isFunction =
        isToolkitName(name) && llvm::any_of(cudaFacts().declarations(name), std::mem_fn(&Declaration::isFunction));
    if (!isFunction && !RE2::FullMatch({name.data(), name.size()}, kLibrary)) return;
    file_.report("cuda-name-in-hip-build", index, Severity::Warning,
                 fmt("`{0}` may be looked up when the program runs, and strings are not translated", name),
                 "name HIP's symbol or library");
  }

  /// `case NAME: return ...;` for a status or value that HIP never gives can be left out.
  bool dropsCase(size_t index) {
    size_t last = index + 2;
    if (!file_[index - 1].is("case") || !file_[index - 1].startsLine || !file_[last].is("return") ||
        !isOneOf(file_[index - 2].text, {";", "{"}))
      return false;
    while (!isOneOf(file_[last].text, {";", "#", ""})) ++last;
    size_t previous = index - 2;
    while (previous > 0 && !isOneOf(file_[previous].text, {":", "{"})) --previous;
    const bool isReachedOnlyByLabel =
        file_[index - 2].is("{") || isOneOf(file_[previous + 1].text, {"return", "break"});
    return file_[last].is(";") && isReachedOnlyByLabel &&
           file_.wrap({index - 1, last}, "#if 0  // HIP has no such value.");
  }

  /// No status of HIP's is -1.
  bool comparesWithNoStatus(size_t index) {
    const StringRef word = file_[index].text;
    const bool isCompared =
        isOneOf(file_[index - 1].text, {"==", "!="}) || isOneOf(file_[index + 1].text, {"==", "!="});
    const bool isStatus = containsAny(word, {"Error", "_ERROR", "_STATUS_"}) &&
                          cudaFacts().declarations(word).front().kind == "enumerator";
    if (isCompared && isStatus) file_.replace(index, fmt("-1 /* HIP has no {0} */", word));
    return isCompared && isStatus;
  }

  void translateMember(size_t index) {
    const StringRef word = file_[index].text;
    const StringRef written = file_[index - 2].text;
    const std::string owner =
        file_.sources.aliases.contains(written) ? file_.sources.aliases.lookup(written) : written.str();
    const bool isInThrust = owner == "thrust" || (owner == "system" && file_[index - 4].is("thrust"));
    if (isInThrust && isOneOf(word, {"cuda", "cuda_category"}))
      return file_.rename(index, "hip" + word.drop_front(4).str());
    const std::string name = fmt("{0}::{1}", owner, word);
    if (owner == "thrust" && file_[index + 1].is("(")) includeAlgorithm(word);
    const bool isNested =
        file_[index - 3].is("::") && file_[index - 4].isIdentifier() && !file_[index - 4].is("return");
    if (!isNested && isOneOf(owner, {"cub", "thrust", "cooperative_groups", "cuda"}) && cudaFacts().declares(name) &&
        !file_.counterpartOf(name) && !portableNameFor(name))
      file_.reportMissing(index, name);
  }

  /// rocThrust's headers bring in fewer of each other than Thrust's do.
  void includeAlgorithm(StringRef name) {
    // A fragment may be included inside a function.
    if (!languageOf(file_.file.path) && !isHeaderFile(file_.file.path)) return;
    const std::string header = fmt("thrust/{0}.h", name);
    if (hipHeaderFor(header, file_.target.version) && !file_.file.thrustHeaders.contains(header))
      appendUnique(file_.prelude, fmt("#include <{0}>", header));
  }

  Translation& file_;
};

}  // namespace

void translateNames(Translation& file) { Renamer(file).run(); }

}  // namespace cuvet
