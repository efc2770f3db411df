#include "parse/preamble_effects.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/MacroInfo.h>

#include "parse/built_preamble.h"
#include "parse/usage.h"
#include "support/files.h"

namespace cuvet {
namespace {

using namespace clang;

bool mentions(const std::string& path, StringRef name) {
  const std::string text = llvm::expectedToOptional(readBytes(path)).value_or("");
  if (!StringRef(text).contains(name)) return false;
  bool found = false;
  forEachToken(text, /*withComments=*/false, [&](const cuvet::Token& token) { found |= token.is(name); });
  return found;
}

/// Works out where the file itself would have read each of the preamble's headers, and holds the parse against that.
class Auditor {
 public:
  Auditor(const ParsedUnit& unit, const Nodes& nodes)
      : unit_(unit),
        nodes_(nodes),
        sources_(unit.sources()),
        headers_(unit.preamble->headers),
        readAt_(headers_.size()) {
    for (const auto [index, header] : llvm::enumerate(headers_)) positions_[header.path] = index;
    reach(0, {});
    for (const LibraryInclude& include : unit.libraryIncludes) {
      const auto header = positions_.find(include.path);
      if (header == positions_.end() || readAt_[header->second]) continue;
      isSuspect_ |= include.isInBraces;
      reach(header->second, include.place);
    }
  }

  bool run() {
    for (const auto& [name, place] : unit_.ownMacros) isSuspect_ = isSuspect_ || rewritesHeader(name, place);
    if (!isSuspect_) checkUses();
    return isSuspect_;
  }

 private:
  void reach(size_t first, SourceLocation place) {
    for (std::vector<size_t> pending = {first}; !pending.empty();) {
      const size_t header = pending.back();
      pending.pop_back();
      if (readAt_[header]) continue;
      readAt_[header] = place;
      isSuspect_ |= headers_[header].hasError;
      llvm::append_range(pending, headers_[header].includes);
    }
  }

  bool rewritesHeader(StringRef macro, SourceLocation definition) const {
    if (!StringRef(unit_.preamble->identifiers).contains(fmt("\n{0}\n", macro))) return false;
    const bool isFlag = !unit_.isInProject(definition);
    if (isFlag && llvm::is_contained(unit_.preamble->flags, macro)) return false;
    for (const auto [header, place] : llvm::zip(headers_, readAt_)) {
      if (!place || !unit_.mayMeet(macro, definition, unit_.isToolkitHeader(header.path))) continue;
      const bool comesLater = isFlag || (place->isValid() && sources_.isBeforeInTranslationUnit(definition, *place));
      if (comesLater && mentions(header.path, macro)) return true;
    }
    return false;
  }

  /// Where the file would have read this place: an invalid location for "before its first line", nothing for "never".
  std::optional<SourceLocation> whenRead(SourceLocation location) {
    if (location.isInvalid() || !sources_.isLoadedSourceLocation(location)) return SourceLocation();
    const FileID file = sources_.getFileID(sources_.getExpansionLoc(location));
    const auto [entry, isNew] = byFile_.try_emplace(file, SourceLocation());
    if (!isNew) return entry->second;
    if (const auto name = sources_.getFileEntryRefForID(file)) {
      const auto header = positions_.find(realPath(name->getName()));
      if (header != positions_.end()) entry->second = readAt_[header->second];
    }
    return entry->second;
  }

  /// An invalid `use` may come anywhere, as in an instantiation.
  bool isReadBefore(SourceLocation location, SourceLocation use) {
    const auto place = whenRead(location);
    if (!place) return false;
    return place->isInvalid() || use.isInvalid() ||
           sources_.isBeforeInTranslationUnit(*place, sources_.getExpansionLoc(use));
  }

  /// Several C headers may each define a type or macro, and the preamble knows only the first. The facts know them all.
  bool isLeftToFacts(StringRef name, SourceLocation home) {
    return !whenRead(home) && !name.contains("::") && (libstdcxxFacts().declares(name) || cudaFacts().declares(name));
  }

  void needDeclaration(const NamedDecl* decl, SourceLocation use) {
    if (decl == nullptr || !decl->isFromASTFile() || isReadBefore(decl->getLocation(), use)) return;
    if (llvm::any_of(decl->redecls(), [&](const Decl* other) { return isReadBefore(other->getLocation(), use); }))
      return;
    isSuspect_ |= isa<FunctionDecl>(decl) || !isLeftToFacts(factName(*decl), decl->getLocation());
  }

  void needDefinition(QualType type, SourceLocation use) {
    const CXXRecordDecl* record = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return;
    const CXXRecordDecl* pattern = record->getTemplateInstantiationPattern();
    isSuspect_ |= !isReadBefore((pattern != nullptr ? pattern : record->getDefinition())->getLocation(), use);
  }

  void checkUses() {
    const auto at = [](SourceLocation location, const Place& place) {
      const bool isInstantiated = place.function != nullptr && place.function->isTemplateInstantiation();
      return isInstantiated ? SourceLocation() : location;
    };
    nodes_.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
      const NamedDecl* found = name.getFoundDecl();
      if (const FunctionDecl* function = found->getAsFunction(); function != nullptr && function->getPrimaryTemplate())
        found = function->getPrimaryTemplate();
      needDeclaration(found, at(name.getLocation(), place));
    });
    nodes_.forEach<MemberExpr>([&](const MemberExpr& member, const Place& place) {
      const QualType object = member.getBase()->IgnoreImpCasts()->getType();
      needDefinition(member.isArrow() ? object->getPointeeType() : object, at(member.getMemberLoc(), place));
    });
    nodes_.forEach<CXXConstructExpr>([&](const CXXConstructExpr& made, const Place& place) {
      if (place.function != nullptr) needDefinition(made.getType(), at(made.getLocation(), place));
    });
    nodes_.forEach<CastExpr>([&](const CastExpr& cast, const Place&) {
      if (!cast.path_empty()) needDefinition(cast.getSubExpr()->getType(), {});
    });
    nodes_.forEach<UnaryExprOrTypeTraitExpr>(
        [&](const UnaryExprOrTypeTraitExpr& size, const Place&) { needDefinition(size.getTypeOfArgument(), {}); });
    nodes_.forEachDecl<DeclaratorDecl>([&](const DeclaratorDecl& decl) {
      const auto* variable = dyn_cast<VarDecl>(&decl);
      const bool isObject = variable != nullptr && !isa<ParmVarDecl>(variable) && !variable->hasExternalStorage();
      if (isObject || isa<FieldDecl>(decl)) needDefinition(decl.getType(), {});
    });
    nodes_.forEachDecl<CXXRecordDecl>([&](const CXXRecordDecl& record) {
      if (!record.isThisDeclarationADefinition()) return;
      for (const CXXBaseSpecifier& base : record.bases()) needDefinition(base.getType(), {});
    });
    for (const auto& [location, decl] : nodes_.typeNames) needDeclaration(decl, location);
    for (const MacroUse& use : unit_.macroUses) {
      const SourceLocation home = use.definition->getDefinitionLoc();
      if (unit_.isSpeltInProject(use.location) && !isReadBefore(home, use.location))
        isSuspect_ |= !isLeftToFacts(use.name, home);
    }
  }

  const ParsedUnit& unit_;
  const Nodes& nodes_;
  const SourceManager& sources_;
  ArrayRef<BuiltPreamble::Header> headers_;
  llvm::StringMap<size_t> positions_;
  std::vector<std::optional<SourceLocation>> readAt_;
  llvm::DenseMap<FileID, std::optional<SourceLocation>> byFile_;
  bool isSuspect_ = false;
};

}  // namespace

bool preambleMayHideErrors(const ParsedUnit& unit, const Nodes& nodes) { return Auditor(unit, nodes).run(); }

}  // namespace cuvet
