#include "facts/name_lists.h"
#include "parse/spaces.h"
#include "rules/editor.h"
#include "rules/msvc/variadic_macros.h"

namespace cuvet {
namespace {

using namespace clang;

struct Extension {
  StringRef word;
  StringRef advice;
  /// What can stand for it on every compiler.
  StringRef portable;
};

constexpr StringRef kWideAdvice =
    "guard it with `#ifdef __SIZEOF_INT128__`, and use two 64-bit halves or uint4 otherwise";
constexpr auto kExtensions = std::to_array<Extension>({
    {"__asm__", "write `asm`", "asm"},
    {"__volatile__", "write `volatile`", "volatile"},
    {"__attribute__",
     "use a standard attribute, alignas or CUDA's own spelling (__align__, __forceinline__), or guard it with `#ifdef "
     "__GNUC__`"},
    {"__typeof__", "write `decltype`"},
    {"typeof", "write `decltype`"},
    {"__PRETTY_FUNCTION__", "write `__func__`, or `__FUNCSIG__` under `#ifdef _MSC_VER`"},
    {"__int128", kWideAdvice},
    {"__int128_t", kWideAdvice},
    {"__uint128_t", kWideAdvice},
});

void checkWords(AstContext& context) {
  for (const clang::Token& token : context.unit.tokens) {
    const IdentifierInfo* word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
    if (word == nullptr || (!word->getName().starts_with("__") && token.isNot(tok::kw_typeof))) continue;
    const auto* extension =
        llvm::find_if(kExtensions, [&](const Extension& one) { return one.word == word->getName(); });
    if (extension == kExtensions.end() || !context.unit.isSpeltInProject(token.getLocation()) ||
        context.usage.declaredIdentifiers.contains(extension->word))
      continue;
    Finding& finding =
        context.report(token.getLocation(), context.passes.msvc, fmt("MSVC has no `{0}`", extension->word));
    finding.help = extension->advice;
    // Strict C has no `asm`.
    if (!extension->portable.empty() && (extension->portable != "asm" || context.command.language != Language::C))
      finding.fix = replaceToken(context, token.getLocation(), extension->portable, "both spell the same keyword");
  }
}

void checkMacroParameters(AstContext& context) {
  if (context.command.hasHostFlag("Zc:preprocessor")) return;
  for (const auto& [file, directive] : context.shared(usedVariadicMacros)) {
    if (directive->macro->parameters.back() == "__VA_ARGS__") continue;
    Finding& finding =
        context.report(file->source->locate(*directive), file->reaching(*directive) & context.passes.msvc,
                       "MSVC has no named variadic macro parameters");
    finding.help = "write `...` and `__VA_ARGS__`";
  }
}

bool msvcHasBuiltin(StringRef name) {
  static const NameList kBuiltins("windows", "builtins");
  return kBuiltins.contains(name);
}

void check(AstContext& context) {
  if (context.passes.msvc.empty()) return;
  checkWords(context);
  checkMacroParameters(context);
  const auto isDeviceOnly = [](const Place& place) {
    return place.function != nullptr && !spacesOf(*place.function).host;
  };
  const auto report = [&](SourceLocation location, const PassSet& where, std::string message, const char* help) {
    if (context.unit.isSpeltInProject(location)) context.report(location, where, std::move(message)).help = help;
  };
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const StringRef builtin = name.getDecl()->getIdentifier() != nullptr ? name.getDecl()->getName() : "";
    // nvcc supplies a few of them to device code itself.
    if (!builtin.starts_with("__builtin_") || msvcHasBuiltin(builtin) || isDeviceOnly(place) ||
        context.usage.declaredIdentifiers.contains(builtin))
      return;
    report(name.getLocation(), context.passes.msvc - context.passes.device, fmt("MSVC has no `{0}`", builtin),
           "use <bit> from C++20 or a portable loop, or MSVC's intrinsic under `#ifdef _MSC_VER`");
  });
  context.nodes.forEach<StmtExpr>([&](const StmtExpr& block, const Place&) {
    report(block.getBeginLoc(), context.passes.msvc, "MSVC has no statement expressions",
           "use an inline function or a lambda that is called at once");
  });
  context.nodes.forEach<BinaryConditionalOperator>([&](const BinaryConditionalOperator& choice, const Place&) {
    report(choice.getQuestionLoc(), context.passes.msvc, "MSVC needs the middle operand of `?:`", "write `a ? a : b`");
  });
  context.nodes.forEach<CaseStmt>([&](const CaseStmt& label, const Place&) {
    if (label.caseStmtIsGNURange())
      report(label.getEllipsisLoc(), context.passes.msvc, "MSVC has no case ranges", "list the cases, or use `if`");
  });
}

const AstRule kRule("gnu-extension", check);

}  // namespace
}  // namespace cuvet
