#include "facts/limits.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// The base that gave thrust::tuple the member. It went when the tuple became libcu++'s.
constexpr StringRef kOldBase = "thrust::detail::cons";

std::optional<Fix> callFreeFunction(const AstContext& context, SourceLocation location, bool isSafe) {
  auto editor = Editor::at(context, location);
  if (!editor) return std::nullopt;
  const Editor& tokens = *editor;
  const int access = tokens[-1].is("template") ? -2 : -1;
  const int object = access - 1;
  const int close = tokens.partner(1);
  if (!tokens[object].isIdentifier() || isOneOf(tokens[object - 1].text, {".", "->", "::"}) || !tokens[1].is("<") ||
      !tokens[close + 1].is("(") || !tokens[close + 2].is(")"))
    return std::nullopt;
  const std::string call = fmt("{0}{1}({2}{3})", unhidden(context, "thrust::get"), tokens.text(1, close),
                               tokens[access].is("->") ? "*" : "", tokens[object].text);
  return editor->replace(object, close + 2, call).finish(isSafe ? "the free function returns the same element" : "");
}

void check(AstContext& context) {
  const ReleaseSet having = cudaFacts().releasesWith(kOldBase);
  const PassSet lacking = context.passes.coveredBy(cudaFacts()) - context.passes.having(cudaFacts(), having);
  // In a template the object may be of another type in other instantiations, so the fix is unsafe there.
  const auto report = [&](SourceLocation location, bool isInTemplate) {
    context
        .report(location, lacking, fmt("`thrust::tuple` has a member `get` only in CUDA {0}", describeReleases(having)))
        .fix = callFreeFunction(context, location, !isInTemplate);
  };
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.name != "get" || error.owner == nullptr || !context.unit.isInToolkit(error.owner->getLocation()) ||
        !error.owner->getName().starts_with("tuple"))
      continue;
    context.claim(error.location, context.passes.coveredBy(cudaFacts()));
    report(error.location, !error.instantiations.empty());
  }
  context.nodes.forEach<MemberExpr>([&](const MemberExpr& access, const Place& place) {
    const auto* method = dyn_cast<CXXMethodDecl>(access.getMemberDecl());
    if (method == nullptr || method->getIdentifier() == nullptr || method->getName() != "get" ||
        factName(*method->getParent()) != kOldBase)
      return;
    report(access.getMemberLoc(), place.function != nullptr && place.function->isTemplateInstantiation());
  });
}

const AstRule kRule("tuple-member-get", check);

}  // namespace
}  // namespace cuvet
