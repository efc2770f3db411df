#include "parse/meaning.h"

#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/MacroInfo.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/xxhash.h>

namespace cuvet {
namespace {

using namespace clang;
using Mark = Meaning::Mark;
using Digest = std::optional<uint32_t>;

class Describer {
 public:
  Describer(const ParsedUnit& unit, const std::set<std::string>& replacedTypes)
      : unit_(unit), sources_(unit.sources()), replacedTypes_(replacedTypes), policy_(unit.context().getLangOpts()) {
    // The text must not depend on line numbers, nor on the namespace in which a release of Thrust hides.
    policy_.AnonymousTagLocations = false;
    policy_.SuppressInlineNamespace = llvm::to_underlying(PrintingPolicy::SuppressInlineNamespaceMode::All);
  }

  Meaning run(const Nodes& nodes) {
    findReads(nodes);
    nodes.forEach<Expr>([&](const Expr& expression, const Place& place) {
      const auto* parent = dyn_cast_or_null<Expr>(place.parent);
      // If this release lacks a base of the class, Clang matches inner braces to the wrong members.
      const bool isInnerList = isa<InitListExpr>(expression) && isa_and_nonnull<InitListExpr>(parent);
      if (isInnerList || (parent != nullptr && parent->containsErrors())) unsettled_.insert(expression.IgnoreParens());
      // The text of an `asm` is no value, so its length means nothing.
      if (isa<StringLiteral>(expression) && isa_and_nonnull<AsmStmt>(place.parent)) unsettled_.insert(&expression);
    });
    nodes.forEach<Expr>([&](const Expr& expression, const Place&) { addExpression(expression); });
    nodes.forEach<DeclRefExpr>(
        [&](const DeclRefExpr& name, const Place&) { addName(name.getLocation(), *name.getDecl()); });
    nodes.forEach<MemberExpr>(
        [&](const MemberExpr& member, const Place&) { addName(member.getMemberLoc(), *member.getMemberDecl()); });
    for (const auto& [location, decl] : nodes.typeNames) addName(location, *decl);
    for (const MacroUse& use : unit_.macroUses) addMacro(use);
    for (const SourceLocation token : unit_.quotedTokens) add(Mark::Kind::Quoted, spellingOf(token, token), 0);
    llvm::sort(meaning_.marks);
    meaning_.marks.erase(llvm::unique(meaning_.marks), meaning_.marks.end());
    return std::move(meaning_);
  }

 private:
  void findReads(const Nodes& nodes) {
    nodes.forEach<Expr>([&](const Expr& expression, const Place& place) {
      const bool isDiscarded =
          isa_and_nonnull<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchCase, LabelStmt>(place.parent);
      if (isDiscarded) onlyRead_.insert(expression.IgnoreParens());
    });
    nodes.forEach<ImplicitCastExpr>([&](const ImplicitCastExpr& cast, const Place&) {
      if (cast.getCastKind() == CK_LValueToRValue) onlyRead_.insert(cast.getSubExpr()->IgnoreParens());
    });
    // The nodes have a list's elements as they are written, without their conversions.
    nodes.forEach<InitListExpr>([&](const InitListExpr& list, const Place&) {
      const InitListExpr* written = list.getSyntacticForm();
      if (written == nullptr || !list.getType()->isArrayType() ||
          list.getType()->getArrayElementTypeNoTypeQual()->isRecordType())
        return;
      for (const Expr* element : written->inits()) onlyRead_.insert(element->IgnoreParens());
    });
    // std::min and std::max return a reference to an argument. The mark on the call shows whether that reference is
    // kept.
    nodes.forEach<CallExpr>([&](const CallExpr& call, const Place&) {
      const FunctionDecl* callee = call.getDirectCallee();
      if (callee == nullptr || !callee->isInStdNamespace() || callee->getIdentifier() == nullptr ||
          !isOneOf(callee->getName(), {"min", "max"}))
        return;
      for (const Expr* argument : call.arguments()) onlyRead_.insert(argument->IgnoreParenImpCasts());
    });
  }

  Digest digestOf(StringRef text) const {
    if (llvm::any_of(replacedTypes_, [&](StringRef type) { return text.contains(type); })) return std::nullopt;
    return static_cast<uint32_t>(llvm::xxh3_64bits(text));
  }

  Digest digestOf(QualType type) {
    const auto [entry, isNew] = types_.try_emplace(type.getCanonicalType());
    if (isNew) entry->second = digestOf(entry->first.getAsString(policy_));
    return entry->second;
  }

  Digest digestOf(const NamedDecl& decl) {
    const auto [entry, isNew] = decls_.try_emplace(&decl);
    if (!isNew || decl.isInvalidDecl()) return entry->second;
    std::string text;
    llvm::raw_string_ostream out(text);
    if (decl.getParentFunctionOrMethod() != nullptr) {
      out << "local " << decl.getDeclName();
    } else {
      decl.printQualifiedName(out, policy_);
    }
    if (const auto* value = dyn_cast<ValueDecl>(&decl)) {
      if (value->getType()->containsErrors()) return std::nullopt;
      value->getType().getCanonicalType().print(out, policy_);
    }
    return entry->second = digestOf(text);
  }

  CharSourceRange spellingOf(SourceLocation first, SourceLocation last) const {
    const auto tokens = CharSourceRange::getTokenRange(sources_.getSpellingLoc(first), sources_.getSpellingLoc(last));
    if (unit_.projectFileAt(tokens.getBegin()) == nullptr) return {};
    return Lexer::getAsCharRange(tokens, sources_, unit_.context().getLangOpts());
  }

  void add(Mark::Kind kind, CharSourceRange range, Digest digest) {
    const FileTrace* file = digest && range.isValid() ? unit_.projectFileAt(range.getBegin()) : nullptr;
    if (file == nullptr || !sources_.isWrittenInSameFile(range.getBegin(), range.getEnd())) return;
    const auto [position, isNew] = files_.try_emplace(file, meaning_.files.size());
    if (isNew) meaning_.files.push_back(file->source->path);
    meaning_.marks.push_back({position->second, kind, sources_.getFileOffset(range.getBegin()),
                              sources_.getFileOffset(range.getEnd()), *digest});
  }

  void addExpression(const Expr& expression) {
    const QualType type = expression.getType();
    // What a callee's type was matters only through the type of the call.
    if (type.isNull() || expression.isInstantiationDependent() || type->isFunctionType() || type->isPlaceholderType() ||
        isa<ParenExpr>(expression) || expression.IgnoreUnlessSpelledInSource() != &expression ||
        expression.getSourceRange().isInvalid() || unsettled_.contains(&expression))
      return;
    // A value that is only read is the same whether it came from an object or from a call.
    const bool isValue = onlyRead_.contains(&expression) || expression.isPRValue();
    const Digest digest = digestOf(isValue && !type->isRecordType() ? type.getUnqualifiedType() : type);
    if (!digest) return;
    CharSourceRange range = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(expression.getSourceRange()),
                                                     sources_, unit_.context().getLangOpts());
    if (range.isInvalid()) range = spellingOf(expression.getBeginLoc(), expression.getEndLoc());
    add(Mark::Kind::Expression, range, *digest + (isValue ? VK_PRValue : expression.getValueKind()));
  }

  void addName(SourceLocation location, const NamedDecl& decl) {
    if (location.isInvalid()) return;
    const CharSourceRange range = spellingOf(location, location);
    if (range.isInvalid()) return;
    add(Mark::Kind::Name, range, digestOf(decl));
    const bool isOwn = unit_.isInProject(decl.getCanonicalDecl()->getLocation()) && !decl.isImplicit();
    if (isOwn && decl.getDeclContext()->getRedeclContext()->isFileContext()) add(Mark::Kind::OwnName, range, 0);
  }

  void addMacro(const MacroUse& use) {
    const ArrayRef<clang::Token> body = use.definition->tokens();
    const bool isConstant = body.size() == 1 && body.front().is(tok::numeric_constant);
    const std::string value =
        isConstant ? Lexer::getSpelling(body.front(), sources_, unit_.context().getLangOpts()) : "";
    // The parses of one class may follow different targets, whose own macros differ.
    const bool isPredefined = sources_.isWrittenInScratchSpace(use.definition->getDefinitionLoc());
    if (!isPredefined) add(Mark::Kind::Name, spellingOf(use.location, use.location), digestOf("macro " + value));
  }

  const ParsedUnit& unit_;
  const SourceManager& sources_;
  const std::set<std::string>& replacedTypes_;
  PrintingPolicy policy_;
  Meaning meaning_;
  llvm::DenseSet<const Expr*> onlyRead_;
  /// Expressions whose type or use Clang may have got wrong, such as the operands of an expression with an error.
  llvm::DenseSet<const Expr*> unsettled_;
  llvm::DenseMap<QualType, Digest> types_;
  llvm::DenseMap<const NamedDecl*, Digest> decls_;
  llvm::DenseMap<const FileTrace*, uint32_t> files_;
};

}  // namespace

Meaning meaningOf(const ParsedUnit& unit, const Nodes& nodes, const std::set<std::string>& replacedTypes) {
  return Describer(unit, replacedTypes).run(nodes);
}

llvm::json::Value toJSON(const Meaning& meaning) {
  const StringRef marks(reinterpret_cast<const char*>(meaning.marks.data()), meaning.marks.size() * sizeof(Mark));
  return llvm::json::Object{{"passes", meaning.passes},
                            {"files", llvm::toHex(llvm::join(meaning.files, StringRef("\0", 1)))},
                            {"marks", llvm::encodeBase64(marks)}};
}

bool fromJSON(const llvm::json::Value& value, Meaning& meaning, llvm::json::Path path) {
  llvm::json::ObjectMapper fields(value, path);
  std::string files;
  std::string marks;
  std::vector<char> bytes;
  if (!fields || !fields.map("passes", meaning.passes) || !fields.map("files", files) || !fields.map("marks", marks) ||
      llvm::errorToBool(llvm::decodeBase64(marks, bytes)))
    return false;
  for (const std::string paths = llvm::fromHex(files); const StringRef file : splitOn(paths, '\0'))
    meaning.files.push_back(file.str());
  meaning.marks.resize(bytes.size() / sizeof(Mark));
  std::copy_n(bytes.data(), meaning.marks.size() * sizeof(Mark), reinterpret_cast<char*>(meaning.marks.data()));
  return true;
}

}  // namespace cuvet
