#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// For each parameter in the list that follows the name at `location`, its last `*` and whether `__restrict__` follows.
std::vector<std::pair<const clang::Token*, bool>> writtenPointers(const AstContext& context, SourceLocation location) {
  const auto name = context.tokenIndex(location);
  if (!name) return {};
  std::vector<std::pair<const clang::Token*, bool>> parameters;
  int depth = 0;
  for (const clang::Token& token : ArrayRef(context.unit.tokens).drop_front(*name)) {
    const bool opensList = depth == 0 && token.is(tok::l_paren);
    if (opensList || (depth == 1 && token.is(tok::comma) && !parameters.empty())) parameters.emplace_back();
    if (token.isOneOf(tok::l_paren, tok::less)) ++depth;
    if (token.isOneOf(tok::r_paren, tok::greater)) --depth;
    if (token.is(tok::greatergreater)) depth -= 2;
    if (token.is(tok::semi) || (depth <= 0 && !parameters.empty())) break;
    if (depth != 1 || parameters.empty()) continue;
    if (token.is(tok::star)) parameters.back() = {&token, false};
    parameters.back().second |= token.is(tok::kw_restrict);
  }
  return parameters;
}

/// In Microsoft's mode the qualifier is a part of the type that an instantiation or specialisation must match.
void checkInstance(AstContext& context, const FunctionDecl& function) {
  const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
  const TemplateSpecializationKind kind = function.getTemplateSpecializationKind();
  if (primary == nullptr || kind == TSK_ImplicitInstantiation || function.isImplicit()) return;
  const SourceLocation name =
      kind == TSK_ExplicitSpecialization ? function.getLocation() : function.getPointOfInstantiation();
  const auto index = context.tokenIndex(name);
  // A use before an explicit instantiation keeps the point for itself.
  const auto isDeclared = [&] {
    const auto before = llvm::reverse(ArrayRef(context.unit.tokens).take_front(*index));
    const auto start = llvm::find_if(before, [](const clang::Token& token) {
      return token.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_template);
    });
    return start != before.end() && start->is(tok::kw_template) &&
           (start + 1 == before.end() || !start[1].isOneOf(tok::period, tok::arrow, tok::coloncolon));
  };
  const auto written =
      index && isDeclared() ? writtenPointers(context, name) : decltype(writtenPointers(context, name))();
  const FunctionDecl& pattern = *primary->getTemplatedDecl()->getFirstDecl();
  if (written.size() != pattern.getNumParams()) return;
  for (const auto [pointer, parameter] : llvm::zip(written, pattern.parameters())) {
    const auto [star, isRestricted] = pointer;
    if (star == nullptr || !parameter->getType()->isPointerType() ||
        isRestricted == parameter->getType().isRestrictQualified())
      continue;
    Finding& finding = context.report(
        star->getLocation(), context.passes.msvc,
        fmt("this matches no template `{0}` with MSVC, since only one of the two has `__restrict__` here",
            function.getNameAsString()));
    finding.evidence = Evidence::Derived;
    finding.notes.push_back({context.unit.locate(parameter->getLocation()), "declared at"});
    // Without a body, the qualifier promises nothing.
    if (!isRestricted && kind != TSK_ExplicitSpecialization)
      finding.fix = replaceToken(context, star->getLocation(), "* __restrict__", "the template has it already");
  }
}

void check(AstContext& context) {
  if (context.passes.windows.empty()) return;
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) { checkInstance(context, function); });
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    // The failure is reported only for kernels and templates. Projects that link on Windows have the same mismatch on
    // ordinary functions.
    const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
    if (primary == nullptr && !function.hasAttr<CUDAGlobalAttr>()) return;
    const FunctionDecl* declared = (primary != nullptr ? primary->getTemplatedDecl() : &function)->getFirstDecl();
    if (declared == &function || !function.doesThisDeclarationHaveABody() || function.isExternC() ||
        function.isInlined() || !function.isExternallyVisible() || function.isTemplated() ||
        function.isTemplateInstantiation() || declared->getNumParams() != function.getNumParams() ||
        context.unit.locate(declared->getLocation()).file == context.unit.locate(function.getLocation()).file) {
      return;
    }
    for (const auto [ours, theirs] : llvm::zip(function.parameters(), declared->parameters())) {
      if (ours->getType().isRestrictQualified() == theirs->getType().isRestrictQualified()) continue;
      Finding& finding = context.report(
          ours->getLocation(),
          primary == nullptr ? context.passes.windows : context.passes.windows - context.passes.msvc,
          fmt("`__restrict__` is on only one of the declarations of `{0}`, which gives it two names on Windows",
              function.getNameAsString()));
      finding.severity = Severity::Warning;
      finding.notes.push_back({context.unit.locate(theirs->getLocation()), "declared at"});
      return;
    }
  });
}

const AstRule kRule("restrict-mismatch", check);

}  // namespace
}  // namespace cuvet
