#include <clang/Basic/DiagnosticSema.h>

#include "facts/name_lists.h"
#include "parse/spaces.h"
#include "rules/editor.h"
#include "rules/msvc/refused_extensions.h"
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
    {"__asm", "write `asm`", "asm"},
    {"__volatile", "write `volatile`", "volatile"},
    {"__const", "write `const`", "const"},
    {"__const__", "write `const`", "const"},
    {"__signed", "write `signed`", "signed"},
    {"__signed__", "write `signed`", "signed"},
    {"__decltype", "write `decltype`", "decltype"},
    {"__typeof", "write `decltype`"},
    {"__thread", "write `thread_local`"},
    {"__null", "write `nullptr`"},
    {"__extension__", "leave it out"},
    {"__label__", "give the label a name that is unique in its function"},
    {"__attribute", "use a standard attribute"},
    {"_Complex", "use std::complex or cuda::std::complex"},
    {"__complex__", "use std::complex or cuda::std::complex"},
    {"_Float16", "use __half"},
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

bool isDeviceOnly(const FunctionDecl* function) { return function != nullptr && !spacesOf(*function).host; }

void checkWords(AstContext& context) {
  for (const clang::Token& token : context.unit.tokens) {
    const IdentifierInfo* word = token.isLiteral() ? nullptr : token.getIdentifierInfo();
    if (word == nullptr || (!word->getName().starts_with("_") && token.isNot(tok::kw_typeof))) continue;
    const auto* extension =
        llvm::find_if(kExtensions, [&](const Extension& one) { return one.word == word->getName(); });
    if (extension == kExtensions.end() || !context.unit.isSpeltInProject(token.getLocation()) ||
        context.usage.declaredIdentifiers.contains(extension->word))
      continue;
    // nvcc's front end knows this one, so only host code fails, in cl.exe.
    const bool isForCl = extension->word == "__PRETTY_FUNCTION__";
    if (isForCl && isDeviceOnly(context.functionAround(token.getLocation()))) continue;
    // Microsoft's own `__asm` is for 32-bit code, and has no brackets.
    if (extension->word == "__asm" && context.unit.isForWindowsAlone(token.getLocation())) continue;
    Finding& finding =
        context.report(token.getLocation(), context.passes.msvc - (isForCl ? context.passes.device : PassSet()),
                       fmt("MSVC has no `{0}`", extension->word));
    if (isForCl) finding.evidence = Evidence::Reported;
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
    finding.evidence = Evidence::Reported;
  }
}

bool msvcHasBuiltin(StringRef name) {
  static const NameList kBuiltins("windows", "builtins");
  return kBuiltins.contains(name);
}

void checkBuiltin(AstContext& context, StringRef name, SourceLocation location, const Place& place) {
  // nvcc supplies a few of them to device code itself.
  if (!startsWithAny(name, {"__builtin_", "__sync_", "__atomic_"}) || msvcHasBuiltin(name) ||
      isDeviceOnly(place.function) || context.usage.declaredIdentifiers.contains(name) ||
      !context.unit.isSpeltInProject(location))
    return;
  Finding& finding =
      context.report(location, context.passes.msvc - context.passes.device, fmt("MSVC has no `{0}`", name));
  finding.help = "use <atomic>, <bit> from C++20 or a portable loop, or MSVC's intrinsic under `#ifdef _MSC_VER`";
  // The front end knows many of them, and leaves them for cl.exe to refuse.
  if (name.starts_with("__builtin_")) finding.evidence = Evidence::Reported;
}

/// Clang refuses it too. GCC takes it, apart from `++` and `--`.
void checkVoidArithmetic(AstContext& context) {
  const PassSet withClang = context.passes.whereTarget([](const Target& target) { return !target.isNvcc(); });
  const PassSet withGcc =
      context.passes.whereTarget([](const Target& target) { return target.isNvcc() && target.host == Host::Gcc; });
  for (const ClangDiagnostic* error : context.projectDiagnostics({diag::err_typecheck_pointer_arith_void_type})) {
    const auto index = context.tokenIndex(error->location);
    if (!index || !context.unit.tokens[*index].isOneOf(tok::plus, tok::minus, tok::plusequal, tok::minusequal))
      continue;
    context.claim(error->location, withClang | withGcc | context.passes.msvc);
    context.report(error->location, withClang | context.passes.msvc, "only GCC does arithmetic on a pointer to void")
        .help = "cast it to `char*` first";
  }
}

void check(AstContext& context) {
  checkVoidArithmetic(context);
  if (context.passes.msvc.empty()) return;
  checkWords(context);
  checkMacroParameters(context);
  for (const RefusedExtension& extension : context.shared(refusedExtensions)) {
    if (extension.standard == 0)
      reportRefused(context, extension, "MSVC's dialect refuses this: " + extension.warning->message).help =
          "write it in standard C++";
  }
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    // Clang gives `__sync_fetch_and_add` the size of its operand as a suffix.
    if (const auto index = name.getDecl()->isImplicit() ? context.tokenIndex(name.getLocation()) : std::nullopt) {
      const clang::Token& token = context.unit.tokens[*index];
      if (token.is(tok::identifier))
        checkBuiltin(context, token.getIdentifierInfo()->getName(), name.getLocation(), place);
    }
  });
  context.nodes.forEach<AtomicExpr>([&](const AtomicExpr& call, const Place& place) {
    checkBuiltin(context, call.getOpAsString(), call.getBuiltinLoc(), place);
  });
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    if (isDeviceOnly(place.function) || statement.isSimple() || !context.unit.isSpeltInProject(statement.getAsmLoc()))
      return;
    context
        .report(statement.getAsmLoc(), context.passes.msvc - context.passes.device,
                "MSVC has no inline assembly in host code")
        .help = "use an intrinsic, or put device code's assembly under `#ifdef __CUDA_ARCH__`";
  });
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    const ConstantArrayType* array = context.unit.context().getAsConstantArrayType(variable.getType());
    if (array != nullptr && array->isZeroSize() && !variable.isTemplated() && !variable.hasInit() &&
        !variable.hasExternalStorage())
      context.report(variable.getLocation(), context.passes.msvc, "MSVC has no arrays of no elements").help =
          "give it one element";
  });
}

const AstRule kRule("gnu-extension", check);

}  // namespace
}  // namespace cuvet
