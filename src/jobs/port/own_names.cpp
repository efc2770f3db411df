#include "jobs/port/own_names.h"

#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"

namespace cuvet {
namespace {

using Kind = OwnDeclaration::Kind;
using ScopeKind = TokenOutline::Scope::Kind;

bool isToolkitType(StringRef name) {
  return llvm::any_of(cudaFacts().declarations(name), [](const Declaration& one) { return one.kind == "type"; });
}

bool isUsedAsType(const TokenOutline& tokens, size_t index) {
  const Token& next = tokens[index + 1];
  if (!isToolkitType(tokens[index].text)) return false;
  if (isOneOf(tokens[index - 1].text, {"struct", "enum", "const"})) return true;
  if (tokens[index - 1].is("<") && isOneOf(next.text, {">", ">>"})) return true;
  const bool isCast = tokens[index - 1].is("(") && next.is(")") && tokens[index + 2].isIdentifier() &&
                      !isOneOf(tokens[index - 2].text, {"if", "while", "switch"}) && !canEndType(tokens[index - 2]);
  return isCast || (next.isIdentifier() && !next.startsLine) || isOneOf(next.text, {"*", "&", "::"});
}

bool isGlobal(const TokenOutline& tokens, size_t index) {
  return tokens[index - 1].is("::") && !isQualified(tokens, index);
}

ArrayRef<Token> bodyOfMacro(const OwnDeclaration& macro) {
  return macro.file->outline.between(macro.index + 1, macro.scope->last);
}

/// `#define cudaFree hipFree` and `#define cudaThreadExit cudaDeviceReset` say what translating does.
bool isSynonym(const OwnDeclaration& declaration) {
  if (declaration.kind != Kind::Macro) return false;
  const ArrayRef<Token> body = bodyOfMacro(declaration);
  const auto hip = hipNameFor(declaration.name());
  if (!hip || body.size() != 1 || body.front().is(declaration.name())) return false;
  return body.front().is(*hip) || hipNameFor(body.front().text) == hip;
}

/// Such a macro is the project's own port, and serves on AMD as it is.
bool mapsToHip(const OwnDeclaration& declaration) {
  return declaration.kind == Kind::Macro && llvm::any_of(bodyOfMacro(declaration), [](const Token& token) {
           return token.text.starts_with_insensitive("hip") && hipDeclares(token.text);
         });
}

bool standsIn(const OwnDeclaration& declaration) {
  const PortFile& file = *declaration.file;
  if (declaration.kind == Kind::Using) return true;
  if (isUnprefixedFunction(declaration.name()) || mapsToHip(declaration)) return false;
  if (declaration.kind != Kind::Macro && !declaration.isGlobal()) return false;
  if (file.isOptional || file.outline.placeOf(declaration.index).isConditional) return true;
  return declaration.kind == Kind::Macro &&
         llvm::any_of(bodyOfMacro(declaration), [&](const Token& token) { return token.is(declaration.name()); });
}

bool isGlobalFunction(const OwnDeclaration& declaration) {
  return declaration.kind == Kind::Function && declaration.isGlobal();
}

bool isIdentifier(StringRef text) {
  return llvm::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

}  // namespace

bool isQualified(const TokenOutline& tokens, size_t index) {
  const Token& name = tokens[index];
  const Token& before = tokens[index - 1];
  const Token& owner = tokens[index - 2];
  if (before.is("->")) {
    const bool isReturnType = isToolkitType(name.text) && before.followsSpace && name.followsSpace;
    return !isReturnType && !isUsedAsType(tokens, index) && !tokens[index + 1].is("{");
  }
  if (!before.is("::")) return before.is(".");
  // `public ::name` and `a > ::name` are global.
  if (before.followsSpace && !name.followsSpace) return false;
  return isOneOf(owner.text, {">", ">>"}) || (canEndType(owner) && !isToolkitType(owner.text));
}

OwnNames::OwnNames(const PortSources& sources) : sources_(sources) {
  std::vector<std::vector<OwnDeclaration>> declarations;
  llvm::StringSet<> defined;
  for (const PortFile& file : sources.files) {
    for (const OwnDeclaration& declaration : declarations.emplace_back(ownDeclarationsIn(file))) {
      if (isGlobalFunction(declaration) && !declaration.isPrototype()) defined.insert(declaration.name());
    }
  }
  for (const PortFile& file : sources.files) {
    std::vector<OwnDeclaration>& own = declarations[file.number];
    // A prototype that nothing in the project defines is of the toolkit's function.
    std::erase_if(own, [&](const auto& one) { return isGlobalFunction(one) && !defined.contains(one.name()); });
    markScopes(file, own);
    addEntries(own);
  }
  for (const PortFile& file : sources.files) findSharedNames(file);
  findRenamedNames();
}

void OwnNames::addEntries(ArrayRef<OwnDeclaration> declarations) {
  std::set<std::tuple<StringRef, Kind, ScopeKind, bool>> known;
  for (const OwnDeclaration& declaration : declarations) {
    if (declaration.isLocal() || isSynonym(declaration)) continue;
    const bool isStandIn = standsIn(declaration);
    if (!known.emplace(declaration.name(), declaration.kind, declaration.scope->kind, isStandIn).second) continue;
    byName_[declaration.name()].push_back(&entries_.emplace_back(declaration, isStandIn));
    if (isStandIn) shared_.insert(declaration.name());
  }
}

void OwnNames::markScopes(const PortFile& file, ArrayRef<OwnDeclaration> declarations) {
  const TokenOutline& tokens = file.outline;
  llvm::BitVector& declaring = declaring_.emplace_back(tokens.size());
  llvm::BitVector& local = local_.emplace_back(tokens.size());
  llvm::BitVector& inScope = inScope_.emplace_back(tokens.size());
  if (declarations.empty()) return;
  // How far each name is in force.
  llvm::StringMap<size_t> localUntil;
  llvm::StringMap<size_t> memberUntil;
  for (size_t index = 0; index < tokens.size(); ++index) {
    const StringRef word = tokens[index].text;
    if (!declarations.empty() && declarations.front().index == index) {
      const OwnDeclaration& declaration = declarations.consume_front();
      const TokenOutline::Scope& scope = *declaration.scope;
      const bool isEnumerator = scope.kind == ScopeKind::Enum;
      size_t last = isEnumerator ? tokens.parentOf(scope).last : scope.last;
      if (scope.kind == ScopeKind::Directive && !declaration.isLocal()) last = SIZE_MAX;
      size_t& until = declaration.isLocal() ? localUntil[word] : memberUntil[word];
      until = std::max(until, last);
      declaring.set(index);
    }
    if (tokens.startsDirective(index - 2, "undef")) memberUntil.erase(word);
    local[index] = index > 0 && index <= localUntil.lookup(word);
    inScope[index] = index > 0 && index <= memberUntil.lookup(word);
  }
}

OwnNames::Entries OwnNames::visibleIn(const PortFile& file, StringRef name) const {
  Entries visible = byName_.lookup(name);
  std::erase_if(visible, [&](const Entry* entry) { return !file.isCompiledWith(*entry->declaration.file); });
  return visible;
}

bool OwnNames::isKept(const PortFile& file, StringRef name) const {
  return !renamed_.contains(name) && !visibleIn(file, name).empty();
}

bool OwnNames::isPlainlyToolkits(const PortFile& file, size_t index, const Entries& visible) const {
  if (declaring_[file.number][index] || isQualified(file.outline, index)) return false;
  const auto all = [&](auto test) {
    return llvm::all_of(visible, [&](const Entry* entry) { return test(entry->declaration); });
  };
  if (isGlobal(file.outline, index))
    return all([](const OwnDeclaration& one) { return one.kind != Kind::Macro && !one.isGlobal(); });
  return isUsedAsType(file.outline, index) && all([](const OwnDeclaration& one) { return one.kind == Kind::Value; });
}

bool OwnNames::mayBeToolkits(const PortFile& file, size_t index, const Entries& visible) const {
  const TokenOutline& tokens = file.outline;
  const StringRef name = tokens[index].text;
  const bool isTested = tokens[index - 1].text.ends_with("def") && tokens[index - 2].is("#");
  if (declaring_[file.number][index] || local_[file.number][index] || isQualified(tokens, index) ||
      isUnprefixedFunction(name) || isTested || tokens[index - 1].is("defined") || tokens[index - 2].is("defined") ||
      sources_.ownership.contains({file.path, tokens[index].offset}) || isPlainlyToolkits(file, index, visible))
    return false;
  return llvm::none_of(visible, [&](const Entry* entry) {
    const OwnDeclaration& declaration = entry->declaration;
    if (entry->standsIn) return false;
    // A variable cannot be mistaken for a type.
    if (declaration.kind == Kind::Value && isToolkitType(name)) return true;
    const bool isEverywhere = declaration.kind == Kind::Macro || declaration.isGlobal();
    if (isEverywhere && declaration.kind == Kind::Function) return false;
    return (isEverywhere && declaration.file != &file && file.reads(*declaration.file)) || inScope_[file.number][index];
  });
}

void OwnNames::findSharedNames(const PortFile& file) {
  for (size_t index = 0; index < file.outline.size(); ++index) {
    const StringRef word = file.outline[index].text;
    if (!byName_.contains(word)) continue;
    const Entries visible = visibleIn(file, word);
    if (!mayBeToolkits(file, index, visible)) continue;
    if (visible.empty()) {
      usedAsToolkits_.insert(word);
    } else {
      shared_.insert(word);
    }
  }
}

void OwnNames::findRenamedNames() {
  // Two of CUDA's names may have one counterpart, and then two members would clash.
  std::map<std::pair<const PortFile*, StringRef>, std::set<StringRef>> spellings;
  for (const Entry& entry : entries_) {
    const StringRef name = entry.declaration.name();
    if (const auto hip = hipNameFor(name); hip && !entry.standsIn)
      spellings[{entry.declaration.file, *hip}].insert(name);
  }
  for (const StringRef name : shared_.keys()) {
    const auto hip = hipNameFor(name);
    if (!hip || !isIdentifier(*hip)) continue;
    const bool isTaken = llvm::any_of(byName_[name], [&](const Entry* entry) {
      const PortFile* file = entry->declaration.file;
      const auto isCounterpart = [&](const Token& token) { return token.is(*hip); };
      return spellings[{file, *hip}].size() > 1 || llvm::any_of(file->outline.tokens(), isCounterpart);
    });
    if (*hip == name || !isTaken) renamed_.insert(name);
  }
}

OwnNames::Owner OwnNames::ownerAt(const PortFile& file, size_t index) const {
  const StringRef name = file.outline[index].text;
  const bool isDeclaring = declaring_[file.number][index];
  const bool isMember = isQualified(file.outline, index);
  if (local_[file.number][index] && !isMember)
    return isPlainlyToolkits(file, index, {}) ? Owner::Toolkit : Owner::Project;
  const Entries visible = visibleIn(file, name);
  if (visible.empty()) return isDeclaring ? Owner::Project : Owner::Toolkit;
  if (renamed_.contains(name)) {
    const bool areStandIns = llvm::all_of(visible, [](const Entry* entry) { return entry->standsIn; });
    return areStandIns && !isDeclaring && !isMember ? Owner::Toolkit : Owner::Both;
  }
  const auto settled = sources_.ownership.find({file.path, file.outline[index].offset});
  if (settled != sources_.ownership.end() && settled->second) return Owner::Toolkit;
  // Other files may count on being linked to it in place of the toolkit's.
  const bool mayInterpose =
      isDeclaring && usedAsToolkits_.contains(name) &&
      llvm::any_of(visible, [](const Entry* entry) { return isGlobalFunction(entry->declaration); });
  if (mayInterpose) return Owner::Doubtful;
  if (settled != sources_.ownership.end()) return Owner::Project;
  if (isPlainlyToolkits(file, index, visible)) return Owner::Toolkit;
  return mayBeToolkits(file, index, visible) ? Owner::Doubtful : Owner::Project;
}

}  // namespace cuvet
