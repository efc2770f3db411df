#include "parse/target_macros.h"

#include "facts/name_lists.h"
#include "facts/windows.h"
#include "guards/predefined.h"

namespace cuvet {
namespace {

/// The target's macros that the project mentions, each with its definition in this pass or null.
std::vector<std::pair<StringRef, const Macro*>> targetMacrosInUse(const Trace& trace, size_t pass,
                                                                  const Dialect& dialect) {
  const bool lacksWindowsWords = trace.passes.windows.contains(pass) && !dialect.isWindows();
  if (dialect.rocm) return {};
  const bool hasSdk = trace.visibility.passesThatInclude(mingwFacts(), "windows.h").contains(pass);
  std::set<StringRef> names;
  static const Strings kMsvcKeywords = listIn("windows", "keywords");
  std::set<StringRef> windowsWords;
  if (lacksWindowsWords) windowsWords.insert(kMsvcKeywords.begin(), kMsvcKeywords.end());
  const auto consider = [&](StringRef name) {
    if (isTargetMacro(name)) names.insert(name);
    // SAL's annotations come with the C runtime, and WINAPI and its like with the SDK.
    const bool isGiven = lacksWindowsWords && (hasSdk || name.starts_with("_"));
    if (const auto annotation = isGiven ? windowsAnnotation(name) : std::nullopt) windowsWords.insert(*annotation);
  };
  for (const FileTrace& file : trace.projectFiles()) {
    llvm::for_each(file.source->identifiers, consider);
    for (const Directive& directive : file.source->directives) {
      for (const Token& token : directive.tokens) {
        consider(token.text);
      }
    }
  }
  names.erase("__cplusplus");
  const MacroList predefined = predefinedMacros(trace.passes[pass], trace.passes.command());
  std::vector<std::pair<StringRef, const Macro*>> macros;
  for (const StringRef name : names) {
    if (trace.passes.command().definesMacro(name) && !name.contains("WIN")) continue;
    const auto found = llvm::find_if(predefined, [&](const auto& entry) { return entry.first == name; });
    const Macro* macro = found == predefined.end() ? nullptr : found->second.definition;
    macros.emplace_back(
        name,
        found != predefined.end() && macro == nullptr
            ? Macro::fromText(fmt("{0} {1}", name, name == "__CUDA_ARCH_LIST__" ? archList(trace.passes, pass) : "99"))
            : macro);
  }
  for (const StringRef word : windowsWords) macros.emplace_back(Macro::fromText(word)->name, Macro::fromText(word));
  return macros;
}

}  // namespace

TargetMacros::TargetMacros(const Trace& trace, size_t pass, const Dialect& dialect, clang::Preprocessor& preprocessor)
    : preprocessor_(preprocessor) {
  for (const auto& [name, macro] : targetMacrosInUse(trace, pass, dialect))
    swapped_.emplace_back(preprocessor.getIdentifierInfo(name), macro == nullptr ? nullptr : translate(*macro));
}

void TargetMacros::swap(clang::SourceLocation at) {
  for (auto& [name, other] : swapped_) {
    clang::MacroInfo* current = preprocessor_.getMacroInfo(name);
    if (other != nullptr) {
      preprocessor_.appendDefMacroDirective(name, other, at);
    } else if (current != nullptr) {
      preprocessor_.appendMacroDirective(name,
                                         new (preprocessor_.getPreprocessorAllocator()) clang::UndefMacroDirective(at));
    }
    other = current;
  }
}

clang::MacroInfo* TargetMacros::translate(const Macro& macro) {
  std::vector<clang::Token> body;
  for (const Token& token : macro.body) {
    clang::Token& made = body.emplace_back();
    made.startToken();
    made.setKind(token.isIdentifier() ? preprocessor_.getIdentifierInfo(token.text)->getTokenID()
                                      : clang::tok::numeric_constant);
    if (token.text == ",") made.setKind(clang::tok::comma);
    preprocessor_.CreateString(token.text, made);
    if (token.isIdentifier()) made.setIdentifierInfo(preprocessor_.getIdentifierInfo(token.text));
  }
  clang::Token anchor;
  anchor.startToken();
  preprocessor_.CreateString(macro.name, anchor);
  clang::MacroInfo* info = preprocessor_.AllocateMacroInfo(anchor.getLocation());
  info->setDefinitionEndLoc(anchor.getLocation());
  info->setTokens(body, preprocessor_.getPreprocessorAllocator());
  if (macro.isFunction) {
    info->setIsFunctionLike();
    info->setIsC99Varargs();
    info->setParameterList({preprocessor_.getIdentifierInfo("__VA_ARGS__")}, preprocessor_.getPreprocessorAllocator());
  }
  return info;
}

}  // namespace cuvet
