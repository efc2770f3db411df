#include "parse/ownership.h"

#include "parse/nodes.h"

namespace cuvet {

Expected<Ownership> settleOwnership(const Trace& trace, const Dialect& dialect, const std::set<std::string>& names) {
  Ownership ownership;
  Error error = parseUnit(trace, dialect, {}, [&](const ParsedUnit& unit) {
    const auto settle = [&](SourceLocation location, const clang::NamedDecl& decl) {
      const SourceLocation spelling = unit.sources().getSpellingLoc(location);
      const FileTrace* file = unit.projectFileAt(spelling);
      if (file != nullptr && decl.getIdentifier() != nullptr && names.contains(decl.getName().str()))
        ownership[{file->source->path, unit.sources().getFileOffset(spelling)}] =
            unit.isInToolkit(static_cast<const clang::Decl&>(decl).getCanonicalDecl()->getLocation());
    };
    const Nodes nodes(unit);
    nodes.forEachDecl<clang::NamedDecl>([&](const clang::NamedDecl& decl) { settle(decl.getLocation(), decl); });
    nodes.forEach<clang::DeclRefExpr>(
        [&](const clang::DeclRefExpr& name, const Place&) { settle(name.getLocation(), *name.getDecl()); });
    nodes.forEach<clang::MemberExpr>(
        [&](const clang::MemberExpr& member, const Place&) { settle(member.getMemberLoc(), *member.getMemberDecl()); });
    for (const auto& [location, decl] : nodes.typeNames) settle(location, *decl);
  });
  if (error) return error;
  return ownership;
}

}  // namespace cuvet
