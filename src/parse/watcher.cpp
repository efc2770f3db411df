#include "parse/watcher.h"

#include <clang/Lex/MacroArgs.h>

#include "parse/preamble.h"
#include "parse/target_macros.h"
#include "support/files.h"

namespace cuvet {
namespace {

namespace tok = clang::tok;

class Watcher : public clang::PPCallbacks {
 public:
  Watcher(ParsedUnit& unit, clang::Preprocessor& preprocessor)
      : unit_(unit), preprocessor_(preprocessor), macros_(unit.trace, unit.pass, unit.dialect, preprocessor) {
    preprocessor.setTokenWatcher([this](const clang::Token& token) { see(token); });
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, SourceLocation) override {
    const SourceLocation start = unit_.sources().getLocForStartOfFile(file);
    const FileTrace* own = unit_.projectFileAt(start);
    if (own != nullptr && reason == LexedFileChangeReason::EnterFile) unit_.readings[file].file = own;
    // The main file is entered before the predefines, which must not find the target's macros in place.
    if ((own != nullptr) == inProject_ || std::exchange(isFirstChange_, false)) return;
    inProject_ = own != nullptr;
    macros_.swap(start);
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation) override {
    if (!inProject_) return;
    const auto [file, begin] = unit_.sources().getDecomposedLoc(range.getBegin());
    unit_.readings[file].skipped.emplace_back(begin, unit_.sources().getFileOffset(range.getEnd()));
  }

  void InclusionDirective(SourceLocation hash, const clang::Token&, StringRef, bool, clang::CharSourceRange,
                          clang::OptionalFileEntryRef file, StringRef, StringRef, const clang::Module*, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    if (file && unit_.preamble != nullptr && clang::SrcMgr::isSystem(kind))
      unit_.libraryIncludes.push_back({hash, realPath(file->getName()), braceDepth_ > 0});
  }

  /// The parse goes on without the header.
  bool FileNotFound(StringRef name) override {
    // An #include is always read from a file.
    auto* lexer = static_cast<clang::Lexer*>(preprocessor_.getCurrentFileLexer());
    unit_.missingHeaders.emplace_back(lexer->getSourceLocation().getLocWithOffset(-1), name.str());
    return true;
  }

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const StringRef spelling = name.getIdentifierInfo()->getName();
    const bool isOwn = inProject_ || unit_.sources().isWrittenInCommandLineFile(name.getLocation());
    if (!isOwn || configuresLibraries(spelling)) return;
    unit_.ownMacros.emplace_back(spelling, name.getLocation());
    ownMacros_.insert(directive->getMacroInfo());
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& definition, clang::SourceRange,
                    const clang::MacroArgs* arguments) override {
    if (preprocessor_.isParsingIfOrElifDirective()) return;
    const clang::MacroInfo& macro = *definition.getMacroInfo();
    if (inProject_) {
      unit_.macroUses.push_back({name.getIdentifierInfo()->getName(), name.getLocation(), &macro});
      noteQuotedTokens(macro, arguments);
    } else if (ownMacros_.contains(&macro)) {
      noteRewriting(name, macro);
    }
  }

 private:
  void see(const clang::Token& token) {
    if (token.isAnnotation()) return;
    if (token.is(tok::l_brace)) ++braceDepth_;
    if (token.is(tok::r_brace)) --braceDepth_;
    if (inProject_) {
      unit_.tokens.push_back(token);
    } else if (token.is(tok::identifier)) {
      unit_.libraryIdentifiers.insert(token.getIdentifierInfo());
    }
  }

  void noteRewriting(const clang::Token& name, const clang::MacroInfo& macro) {
    const SourceLocation place = unit_.sources().getExpansionLoc(name.getLocation());
    if (unit_.isSpeltInProject(name.getLocation()) ||
        !unit_.mayMeet(name.getIdentifierInfo()->getName(), macro.getDefinitionLoc(), unit_.isInToolkit(place)))
      return;
    unit_.rewrittenHeaders.insert(unit_.sources().getFilename(place).str());
  }

  void noteQuotedTokens(const clang::MacroInfo& macro, const clang::MacroArgs* arguments) {
    const ArrayRef<clang::Token> body = macro.tokens();
    for (const auto [index, token] : llvm::enumerate(body)) {
      const bool isString = index > 0 && body[index - 1].is(tok::hash) && arguments != nullptr;
      // `, ## __VA_ARGS__` only drops a comma.
      const bool followsPaste = index > 1 && body[index - 1].is(tok::hashhash) && body[index - 2].isNot(tok::comma);
      const bool precedesPaste = index + 1 < body.size() && body[index + 1].is(tok::hashhash);
      if (!isString && !followsPaste && !precedesPaste) continue;
      const int parameter =
          token.getIdentifierInfo() != nullptr ? macro.getParameterNum(token.getIdentifierInfo()) : -1;
      if (parameter < 0 || arguments == nullptr) {
        unit_.quotedTokens.push_back(token.getLocation());
        continue;
      }
      const clang::Token* first = arguments->getUnexpArgument(parameter);
      const ArrayRef<clang::Token> given(first, clang::MacroArgs::getArgLength(first));
      for (const auto [position, part] : llvm::enumerate(given)) {
        if (isString || (followsPaste && position == 0) || (precedesPaste && position + 1 == given.size()))
          unit_.quotedTokens.push_back(part.getLocation());
      }
    }
  }

  ParsedUnit& unit_;
  clang::Preprocessor& preprocessor_;
  TargetMacros macros_;
  llvm::DenseSet<const clang::MacroInfo*> ownMacros_;
  int braceDepth_ = 0;
  bool inProject_ = false;
  bool isFirstChange_ = true;
};

}  // namespace

void watchPreprocessor(ParsedUnit& unit, clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(unit, preprocessor));
}

}  // namespace cuvet
