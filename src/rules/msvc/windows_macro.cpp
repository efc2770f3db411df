#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// Where windows.h is first included, as a place in this parse.
std::optional<SourceLocation> firstInclusion(const AstContext& context) {
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.file != nullptr || inclusion.directive == nullptr || context.trace.find(inclusion.from)->external ||
        !bringsInWindowsH(inclusion.found.name)) {
      continue;
    }
    if (const SourceLocation place = context.unit.locationOf(inclusion); place.isValid()) return place;
  }
  return std::nullopt;
}

/// The passes in which windows.h defines `name` and the project leaves it so.
PassSet defining(const AstContext& context, StringRef name) {
  const auto holds = [&](StringRef macro, size_t pass) {
    return MacroTable::View(context.trace.macros, pass, PassSet::of(pass)).lookup(macro).defined != Truth::False;
  };
  const auto undefines = [&](const FileTrace& file) {
    return llvm::any_of(file.source->directives, [&](const Directive& one) {
      return one.kind == Directive::Kind::Undef && !one.tokens.empty() && one.tokens[0].is(name);
    });
  };
  PassSet passes;
  if (llvm::any_of(context.trace.projectFiles(), undefines)) return passes;
  for (const size_t pass : context.trace.visibility.passesThatInclude(mingwFacts(), "windows.h")) {
    // MinGW's headers differ from Microsoft's on these three.
    const StringRef unless = name == "small" ? "WIN32_LEAN_AND_MEAN" : "NOMINMAX";
    if (isOneOf(name, {"small", "min", "max"}) ? !holds(unless, pass) : holds(name, pass)) passes.insert(pass);
  }
  return passes;
}

void check(AstContext& context) {
  const auto start = firstInclusion(context);
  if (!start) return;
  const auto follows = [&](SourceLocation location) {
    return context.unit.sources().isBeforeInTranslationUnit(*start, context.unit.sources().getExpansionLoc(location));
  };
  context.nodes.forEachDecl<NamedDecl>([&](const NamedDecl& decl) {
    const StringRef name = decl.getIdentifier() != nullptr ? decl.getName() : "";
    // Macros in mixed case mostly rename a function to its A or W form, which does no harm.
    const bool isHarmful =
        isOneOf(name, {"small", "near", "far", "interface"}) || (name == name.upper() && mingwFacts().declares(name));
    if (!isHarmful || !isa<ValueDecl>(decl) || !follows(decl.getLocation())) return;
    // Without the header, Clang takes the WINAPI of `int WINAPI run()` for a variable.
    const std::optional<size_t> own = context.tokenIndex(decl.getLocation());
    if (!own || *own + 1 == context.unit.tokens.size() ||
        context.unit.tokens[*own + 1].isOneOf(tok::identifier, tok::star))
      return;
    const char* alternative = name == "small" ? "; WIN32_LEAN_AND_MEAN keeps it away too" : "";
    context.report(decl.getLocation(), defining(context, name), fmt("<windows.h> defines `{0}` as a macro", name))
        .help = fmt("rename it, or #undef the macro{0}", alternative);
  });
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  // The toolkit's crt/host_config.h defines NOMINMAX before a CUDA file's first line.
  const PassSet withMinMax = context.command.language == Language::Cuda ? PassSet() : defining(context, "max");
  for (size_t index = 1; !withMinMax.empty() && index + 1 < tokens.size(); ++index) {
    if (tokens[index].isNot(tok::identifier) || !tokens[index - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow) ||
        tokens[index + 1].isNot(tok::l_paren))
      continue;
    const StringRef name = tokens[index].getIdentifierInfo()->getName();
    const SourceLocation location = tokens[index].getLocation();
    if (!isOneOf(name, {"min", "max"}) || !context.unit.isSpeltInProject(location) || !follows(location)) continue;
    Finding& finding = context.report(location, withMinMax, fmt("<windows.h> defines `{0}` as a macro", name));
    finding.flag = FlagFault::missing({"NOMINMAX"});
    // Only cl.exe reads a host file.
    finding.evidence = Evidence::Reported;
    finding.help = fmt("define NOMINMAX before including <windows.h>, or write `(std::{0})(a, b)`", name);
    auto editor = Editor::at(context, location);
    if (editor && editor->nameStart() < -1 && !(*editor)[editor->nameStart()].is("::"))
      finding.fix = editor->insertBefore(editor->nameStart(), "(")
                        .replace(0, 0, fmt("{0})", name))
                        .finish("brackets around a qualified name change nothing");
  }
}

const AstRule kRule("windows-macro", check);

}  // namespace
}  // namespace cuvet
