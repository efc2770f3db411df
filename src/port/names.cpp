#include "facts/hip.h"
#include "port/translation.h"

namespace cuvet {
namespace {

class Renamer {
 public:
  explicit Renamer(Translation& file) : file_(file) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      const Token& token = file_[index];
      if (token.startsLine && token.is("#") && !file_[index + 1].is("define")) {
        index = file_.endOfDirective(index);
      } else if (token.isIdentifier() && !file_.isEdited(index)) {
        translate(index);
      }
    }
  }

 private:
  void rename(size_t index, StringRef hip) {
    file_.names[file_[index].text.str()] = hip.str();
    file_.replace(index, hip);
  }

  void translate(size_t index) {
    const StringRef word = file_[index].text;
    const StringRef before = file_[index - 1].text;
    if (before == "." || before == "->") return;
    if (isOneOf(word, {"asm", "__asm__", "__asm"})) return checkAssembly(index);
    if (isOneOf(word, {"cuda", "cu", "cublas", "curand", "cufft", "cusparse"}) && file_[index + 1].is("##"))
      return rename(index, word == "cuda" ? "hip" : "hip" + word.drop_front(2).str());
    if (word == "__CUDA_ARCH__") return file_.reportMissing(index, word);
    const bool isQualified = before == "::" && file_[index - 2].isIdentifier() &&
                             !isOneOf(file_[index - 2].text, {"return", "using", "const", "typename", "case", "else"});
    if (isQualified) return translateMember(index);
    if (word == "cub" && (file_[index + 1].is("::") || before == "namespace" || file_[index - 3].is("namespace")))
      return rename(index, "hipcub");
    if (word == "nvcuda") return file_.reportMissing(index, word);
    if (!(isToolkitName(word) || (file_[index + 1].is("(") && isUnprefixedFunction(word))) || file_.isOwnName(index) ||
        isWarpFunction(word))
      return;

    const auto hip = hipNameFor(word);
    if (!hip && isOneOf(word, {"CUDAAPI", "CUDARTAPI", "CUDART_CB", "CUDA_CB"})) return rename(index, "");
    if (!hip) return dropsCase(index) ? void() : file_.reportMissing(index, word);
    if (*hip == word) return;
    rename(index, *hip);
    // HIP has some of these as typedefs alone, and C++ needs the keyword for none.
    if (isOneOf(before, {"enum", "struct"}) && !file_[index + 1].is(";") && languageOf(file_.file.path) != Language::C)
      file_.replace(file_[index - 1].offset, file_[index].offset, "");
  }

  /// Those are another step's, whatever the release.
  static bool isWarpFunction(StringRef word) {
    return isOneOf(word, {"__syncwarp", "__activemask"}) ||
           (word.ends_with("_sync") && startsWithAny(word, {"__shfl", "__ballot", "__any", "__all"}));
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
           file_.wrapLines(index - 1, last, "#if 0  // HIP has no such value.");
  }

  void translateMember(size_t index) {
    const StringRef word = file_[index].text;
    const StringRef written = file_[index - 2].text;
    const std::string owner =
        file_.sources.aliases.contains(written) ? file_.sources.aliases.lookup(written) : written.str();
    const bool isInThrust = owner == "thrust" || (owner == "system" && file_[index - 4].is("thrust"));
    if (isInThrust && isOneOf(word, {"cuda", "cuda_category"})) return rename(index, "hip" + word.drop_front(4).str());
    const std::string name = fmt("{0}::{1}", owner, word);
    if (owner == "thrust" && file_[index + 1].is("(")) includeAlgorithm(word);
    const bool isNested =
        file_[index - 3].is("::") && file_[index - 4].isIdentifier() && !file_[index - 4].is("return");
    if (!isNested && isOneOf(owner, {"cub", "thrust", "cooperative_groups", "cuda"}) && cudaFacts().declares(name) &&
        !hipNameFor(name))
      file_.reportMissing(index, name);
    // `cudaMemcpyKind::cudaMemcpyDefault`
    if (const auto hip = isToolkitName(written) ? hipNameFor(word) : std::nullopt) rename(index, *hip);
  }

  /// rocThrust's headers bring in fewer of each other than Thrust's do.
  void includeAlgorithm(StringRef name) {
    const std::string header = fmt("thrust/{0}.h", name);
    if (hipHeaderFor(header) && !file_.file.thrustHeaders.contains(header))
      appendUnique(file_.prelude, fmt("#include <{0}>", header));
  }

  void checkAssembly(size_t index) {
    std::string text;
    for (size_t next = index + 1; next < index + 4 || file_[next].kind == Token::Kind::Literal; ++next)
      text += file_[next].kind == Token::Kind::Literal ? file_[next].text : "";
    if (looksLikePtx(text))
      file_.report("inline-ptx-on-hip", index, Severity::Error, "inline PTX does not compile for AMD GPUs");
  }

  Translation& file_;
};

}  // namespace

void translateNames(Translation& file) { Renamer(file).run(); }

}  // namespace cuvet
