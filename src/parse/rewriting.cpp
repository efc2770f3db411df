#include "parse/rewriting.h"

#include <re2/re2.h>

#include "source/launches.h"

namespace cuvet {
namespace {

void overwrite(std::string& text, const Directive& directive, StringRef replacement) {
  if (StringRef(text).slice(directive.begin, directive.end).find_first_of("\r\n") < replacement.size()) return;
  if (directive.end - directive.begin < replacement.size()) return;
  std::replace_if(
      text.begin() + directive.begin, text.begin() + directive.end, [](char c) { return c != '\n' && c != '\r'; }, ' ');
  text.replace(directive.begin, replacement.size(), replacement);
}

/// nvcc's Windows front end gives a character of Latin-1 one byte in a plain string, whatever the flags, and code tests
/// that.
void narrowToCodePage(std::string& text) {
  static const RE2 kLatin1(R"(\\u00([A-Fa-f][0-9A-Fa-f]))", RE2::Latin1);
  if (!StringRef(text).contains("\\u00")) return;
  for (const Token& token : lex(text)) {
    std::string literal = text.substr(token.offset, token.end - token.offset);
    if (literal.starts_with('"') && !StringRef(literal).contains("\\\\") &&
        RE2::GlobalReplace(&literal, kLatin1, R"(\\x\1"")") > 0)
      llvm::copy(literal, text.begin() + token.offset);
  }
}

}  // namespace

std::string rewriteForPass(const Trace& trace, const FileTrace& file, size_t pass, const Dialect& dialect) {
  std::string text = file.source->text;
  if (dialect.rocm) return text;
  if (dialect.isWindows() && dialect.cuda) narrowToCodePage(text);
  for (const auto& [index, decision] : file.decisions) {
    const Directive& directive = file.source->directives[index];
    const bool taken = decision.whenTrue.contains(pass);
    // A file that is included twice may decide both ways, which is left to the macros.
    if (!decision.targeted || taken == decision.whenFalse.contains(pass) || decision.undecided.contains(pass)) continue;
    overwrite(text, directive, fmt("#{0} {1}", directive.kind == Directive::Kind::If ? "if" : "elif", taken ? 1 : 0));
  }
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.from != file.source || inclusion.directive == nullptr || !inclusion.passes.contains(pass)) continue;
    const size_t written =
        StringRef(text).take_front(inclusion.directive->end).find(inclusion.written.name, inclusion.directive->begin);
    if (inclusion.found.name == "hip/hip_fp16.h") {
      // HIP's half types go by CUDA's names, so CUDA's header lets the code that uses them be read.
      overwrite(text, *inclusion.directive, "#include <cuda_fp16.h>");
    } else if (inclusion.found.path.empty()) {
      overwrite(text, *inclusion.directive, "");
    } else if (written != StringRef::npos) {
      text.replace(written, inclusion.written.name.size(), inclusion.found.name);
    }
  }
  // nvcc reads its preprocessor's output again, so `#define UNROLL #pragma unroll` works there.
  for (const Directive& directive : file.source->directives) {
    const ArrayRef<Token> body = directive.macro ? ArrayRef(directive.macro->body) : ArrayRef<Token>();
    if (body.size() > 1 && body[0].is("#") && body[1].is("pragma") && !directive.macro->isFunction)
      overwrite(text, directive, fmt("#define {0}", directive.macro->name));
  }
  joinLaunchBrackets(text);
  return text;
}

}  // namespace cuvet
