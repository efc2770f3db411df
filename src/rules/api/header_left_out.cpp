#include "rules/api/header_left_out.h"

#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// The header that Clang leaves out and that alone declares this global function, if there is one.
StringRef headerLeftOut(StringRef name, ArrayRef<const Expr*> arguments) {
  // <cmath> has these in std alone, and only C++'s own <math.h> makes them global.
  if (isOneOf(name, {"fpclassify", "isfinite", "isgreater", "isgreaterequal", "isinf", "isless", "islessequal",
                     "islessgreater", "isnan", "isnormal", "isunordered", "signbit"})) {
    const auto isNumber = [](const Expr* argument) { return argument->getType()->isBuiltinType(); };
    return llvm::all_of(arguments, isNumber) ? "math.h" : "";
  }
  const std::vector<Declaration>& declarations = libstdcxxFacts().declarations(name);
  if (declarations.size() != 1 || declarations[0].files.size() != 1) return "";
  return isOneOf(declarations[0].files[0], {"stdio.h", "time.h"}) ? declarations[0].files[0] : "";
}

bool standardHeaderBrings(StringRef included, StringRef header) {
  // The facts have one node for the <math.h> of C and of C++.
  if (header == "math.h") return included.ends_with("math.h") || included == "bits/stdc++.h";
  return libstdcxxFacts().reach(included, /*optIn=*/true).contains(header);
}

bool toolkitHeaderBrings(StringRef included, StringRef header) {
  // The C++ libraries include other headers for Clang than the facts record for nvcc.
  if (included.contains('/') || included == "cooperative_groups.h") return true;
  const auto& replacedByClang = cudaFacts().reach("cuda_runtime.h", /*optIn=*/true);
  return llvm::any_of(cudaFacts().reach(included, /*optIn=*/true).keys(), [&](StringRef file) {
    // cuComplex.h has its <math.h> for host compilers alone.
    if (replacedByClang.contains(file) || file == "cuComplex.h") return false;
    return llvm::any_of(cudaFacts().includesOf(file), [&](const Family::Edge& edge) {
      return edge.file.starts_with("<") && standardHeaderBrings(edge.file.trim("<>"), header);
    });
  });
}

bool mayBring(const FoundHeader& found, StringRef header) {
  switch (found.kind) {
    case FoundHeader::Kind::Project:
    case FoundHeader::Kind::External:
      return false;
    case FoundHeader::Kind::Standard:
      return standardHeaderBrings(found.name, header);
    case FoundHeader::Kind::Toolkit:
      return toolkitHeaderBrings(found.name, header);
    default:
      return true;
  }
}

/// Whether the project or a library of its own choosing declares the name, or brings it out of std.
bool isProvided(const AstContext& context, DeclarationName name) {
  const TranslationUnitDecl* global = context.unit.context().getTranslationUnitDecl();
  const auto opensStd = [](const UsingDirectiveDecl* directive) {
    return directive->getNominatedNamespace()->isStdNamespace();
  };
  bool provided = llvm::any_of(global->using_directives(), opensStd);
  context.nodes.forEachDecl<NamedDecl>([&](const NamedDecl& decl) {
    const auto* directive = dyn_cast<UsingDirectiveDecl>(&decl);
    provided |= directive != nullptr ? opensStd(directive) : decl.getDeclName() == name;
  });
  return provided || llvm::any_of(global->lookup(name), [&](const NamedDecl* decl) {
           const StringRef file = context.unit.sources().getFilename(decl->getLocation());
           return llvm::any_of(context.trace.inclusions, [&](const Inclusion& inclusion) {
             return inclusion.found.kind == FoundHeader::Kind::External && inclusion.found.path == file;
           });
         });
}

struct GlobalCall {
  DeclarationNameInfo callee;
  ArrayRef<const Expr*> arguments;
};

/// The calls in host code of what this parse found in the global namespace, or did not find at all.
std::vector<GlobalCall> globalCallsOnHost(const AstContext& context) {
  std::vector<GlobalCall> calls;
  const auto add = [&](const GlobalCall& call, const Place& place) {
    if (call.callee.getName().isIdentifier() && place.function != nullptr && !place.isInPattern() &&
        context.unit.isSpeltInProject(call.callee.getLoc()) && !spacesOf(*place.function).runsOnDevice())
      calls.push_back(call);
  };
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    const auto* callee = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
    if (callee != nullptr && callee->getFoundDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit())
      add({callee->getNameInfo(), {call.getArgs(), call.getNumArgs()}}, place);
  });
  context.nodes.forEach<RecoveryExpr>([&](const RecoveryExpr& recovery, const Place& place) {
    const ArrayRef<const Expr*> parts = recovery.subExpressions();
    const auto* callee = parts.empty() ? nullptr : dyn_cast<UnresolvedLookupExpr>(parts.front());
    if (callee != nullptr && !callee->getQualifier() && callee->getNumDecls() == 0)
      add({callee->getNameInfo(), parts.drop_front()}, place);
  });
  return calls;
}

}  // namespace

void checkHeadersLeftOutByClang(AstContext& context) {
  const PassSet clang = context.passes.whereTarget([](const Target& target) {
    return target.compiler == Compiler::Clang;
  }) - context.passes.libcxx;
  if (clang.empty() || context.command.language != Language::Cuda) return;
  // One line mends every call in a file, so the first stands for them all.
  std::map<std::pair<StringRef, std::string>, PassSet> judged;
  for (const auto& [callee, arguments] : globalCallsOnHost(context)) {
    const StringRef name = callee.getName().getAsIdentifierInfo()->getName();
    const StringRef header = headerLeftOut(name, arguments);
    if (header.empty()) continue;
    PassSet& known = judged[{name, context.unit.locate(callee.getLoc()).file}];
    PassSet failing = (clang & context.unit.liveAt(callee.getLoc())) - context.passes.windows - known;
    known |= failing;
    for (const Inclusion& inclusion : context.trace.inclusions) {
      if (!(failing & inclusion.passes).empty() && mayBring(inclusion.found, header)) failing -= inclusion.passes;
    }
    if (failing.empty() || isProvided(context, callee.getName())) continue;
    Finding& finding = context.report(callee.getLoc(), failing, fmt("`{0}` is used without <{1}>", name, header));
    finding.fix = includeHeader(context, callee.getLoc(), header);
    finding.help = fmt("add `#include <{0}>`; other headers bring it in with some toolchains only", header);
  }
}

}  // namespace cuvet
