#include <re2/re2.h>

#include "facts/hip.h"
#include "jobs/port/ptx.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

namespace cuvet {
namespace {

using Span = Translation::Span;
using ScopeKind = TokenOutline::Scope::Kind;

constexpr size_t kSpellingLimit = 16;

std::string valueOf(const Token& literal) {
  static const RE2 kLayout(R"(\\[nt])");
  std::string value = literal.text.drop_front().drop_back().str();
  RE2::GlobalReplace(&value, kLayout, " ");
  return value;
}

class AsmStatement {
 public:
  AsmStatement(Translation& file, size_t keyword) : file_(file), keyword_(keyword), open_(keyword + 1) {
    isVolatile_ = isOneOf(file[open_].text, {"volatile", "__volatile__", "__volatile"});
    open_ += static_cast<size_t>(isVolatile_);
    close_ = file[open_].is("(") ? closingBracket(file.tokens, open_) : file.tokens.size();
  }

  void translate() {
    if (close_ == file_.tokens.size()) return;
    size_t colon = open_ + 1;
    while (colon < close_ && !isOneOf(file_[colon].text, {":", "::"})) ++colon;
    const Strings spellings = spellingsOf(file_.tokensOf({open_ + 1, colon - 1}));
    if (llvm::none_of(spellings, looksLikePtx)) return;
    const bool isPlain = readOperands(colon);
    std::set<std::optional<std::string>> expressions;
    for (const std::string& ptx : spellings) expressions.insert(expressionForPtx(ptx, operands_, isVolatile_));
    const std::optional<std::string>& expression = *expressions.begin();
    if (!isPlain || expressions.size() > 1 || !expression) return refuse();
    write(*expression);
  }

 private:
  /// Each string that the tokens may stand for. What is not known is written `?`, which no instruction has.
  Strings spellingsOf(ArrayRef<Token> tokens, bool followsMacros = true) const {
    Strings spellings = {""};
    for (const Token& token : tokens) {
      Strings parts;
      for (const Macro* macro :
           followsMacros ? file_.sources.definitionsOf(token.text, file_.file) : std::vector<const Macro*>())
        llvm::append_range(parts, spellingsOf(macro->body, false));
      if (token.text.starts_with("\"")) parts = {valueOf(token)};
      if (parts.empty() || parts.size() * spellings.size() > kSpellingLimit) parts = {"?"};
      Strings longer;
      for (const std::string& start : spellings) {
        for (const std::string& part : parts) longer.push_back(start + part);
      }
      spellings = std::move(longer);
    }
    return spellings;
  }

  /// False if a directive divides them.
  bool readOperands(size_t colon) {
    for (size_t index = colon; index < close_; ++index) {
      if (file_[index].is("#")) return false;
      if (file_[index].kind != Token::Kind::Literal || !file_[index + 1].is("(")) continue;
      const size_t end = closingBracket(file_.tokens, index + 1);
      operands_.push_back({valueOf(file_[index]), textOf({index + 2, end - 1})});
      index = end;
    }
    return true;
  }

  /// On one line, since the statement may be in a macro, and with the toolkit's names translated.
  std::string textOf(Span span) const {
    std::string text;
    for (size_t index = span.first; index <= span.second; ++index) {
      if (index > span.first && (file_[index].followsSpace || file_[index].startsLine)) text += " ";
      const bool isToolkits = isToolkitName(file_[index].text) && file_.ownerOf(index) == OwnNames::Owner::Toolkit;
      text += isToolkits ? file_.counterpartOf(file_[index].text).value_or(file_[index].text) : file_[index].text;
    }
    return text;
  }

  void write(const std::string& expression) {
    const unsigned begin = file_[keyword_].offset;
    const unsigned end = file_[close_].end;
    // The lines after it keep their numbers.
    const bool isInMacro = file_.scopeOf(keyword_).kind == ScopeKind::Directive;
    std::string text = expression;
    for (size_t line = StringRef(file_.text).slice(begin, end).count('\n'); line > 0; --line)
      text += fmt("{0}{1}", isInMacro ? " \\" : "", newlineOf(file_.text));
    file_.replace(begin, end, text);
    file_.needSupportFor(expression);
    if (StringRef(expression).contains("warp32::")) file_.noteLanes(keyword_);
  }

  /// The position of the name of the function whose body holds the statement.
  std::optional<size_t> functionName() const {
    const TokenOutline& outline = file_.file.outline;
    const TokenOutline::Scope* body = &file_.scopeOf(keyword_);
    if (body->kind != ScopeKind::Block) return std::nullopt;
    while (isWithinFunction(outline.parentOf(*body))) body = &outline.parentOf(*body);
    size_t index = file_.inOutline(keyword_);
    while (index > 0 && (&outline.scopeOf(index) != &outline.parentOf(*body) || !outline[index].is("("))) --index;
    return index > 0 && outline[index - 1].isIdentifier() ? std::optional(index - 1) : std::nullopt;
  }

  static bool isWithinFunction(const TokenOutline::Scope& scope) {
    return scope.kind == ScopeKind::Block || scope.kind == ScopeKind::Parentheses;
  }

  /// No code is made for an inline function that nothing calls, so only its constraints are looked at.
  bool isNeverAssembled() const {
    const auto name = functionName();
    const auto isKnownToAmd = [](const AsmOperand& operand) {
      return isOneOf(StringRef(operand.constraint).ltrim("=+&"), {"r", "n"});
    };
    if (!name || !llvm::all_of(operands_, isKnownToAmd)) return false;
    const TokenOutline& outline = file_.file.outline;
    bool isInline = false;
    for (size_t index = *name; index > 0 && !isOneOf(outline[index].text, {";", "{", "}"}); --index)
      isInline |= isOneOf(outline[index].text, {"inline", "__inline__", "__forceinline__", "static"});
    size_t mentions = 0;
    for (const PortFile& other : file_.sources.files) {
      if (other.isCompiledWith(file_.file))
        mentions +=
            llvm::count_if(other.outline.tokens(), [&](const Token& token) { return token.is(outline[*name].text); });
    }
    return isInline && mentions == 1;
  }

  void refuse() {
    if (isNeverAssembled()) {
      return file_.report(
          "inline-ptx-on-hip", keyword_, Severity::Warning,
          "this PTX has no portable form, and will not compile for AMD GPUs once its function is called");
    }
    file_.report("inline-ptx-on-hip", keyword_, Severity::Error,
                 "inline PTX does not compile for AMD GPUs, and this has no portable form");
  }

  Translation& file_;
  size_t keyword_;
  size_t open_;
  size_t close_ = 0;
  bool isVolatile_ = false;
  std::vector<AsmOperand> operands_;
};

}  // namespace

void translateAssembly(Translation& file) {
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (isOneOf(file[index].text, {"asm", "__asm__", "__asm"})) AsmStatement(file, index).translate();
  }
}

}  // namespace cuvet
