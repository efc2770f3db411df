#include "parse/foreign_names.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/IR/Intrinsics.h>

#include "facts/hip.h"
#include "facts/windows.h"

namespace cuvet {
namespace {

using namespace clang;

bool isBuiltinOf(StringRef processor, StringRef name) {
  return name.starts_with("__builtin_") &&
         llvm::Intrinsic::getIntrinsicForClangBuiltin(processor, name) != llvm::Intrinsic::not_intrinsic;
}

class TypeSupplier : public ExternalSemaSource {
 public:
  explicit TypeSupplier(ParsedUnit& unit) : unit_(unit), names_(unit.trace) {}

  bool LookupUnqualified(LookupResult& result, Scope*) override {
    IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    const SourceLocation location = result.getNameLoc();
    if (name == nullptr || result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName ||
        !unit_.isInProject(location))
      return false;
    const auto foreign = names_.find(name->getName(), unit_.pass);
    if (!foreign || !foreign->isType) return false;
    if (recorded_.insert(location).second) {
      unit_.diagnostics.push_back({.id = diag::err_unknown_typename,
                                   .kind = ClangDiagnostic::Kind::Undeclared,
                                   .location = location,
                                   .message = fmt("unknown type name '{0}'", name->getName()),
                                   .name = name->getName()});
    }
    result.addDecl(&standInFor(*name, location));
    return true;
  }

 private:
  /// Clang says nothing more of what depends on the type of an expression that failed.
  TypedefDecl& standInFor(IdentifierInfo& name, SourceLocation location) {
    TypedefDecl*& alias = standIns_[&name];
    if (alias != nullptr) return *alias;
    ASTContext& context = unit_.context();
    Expr* failed = RecoveryExpr::Create(context, context.DependentTy, location, location, {});
    TypeSourceInfo* type = context.getTrivialTypeSourceInfo(context.getDecltypeType(failed, context.DependentTy));
    alias = TypedefDecl::Create(context, context.getTranslationUnitDecl(), location, location, &name, type);
    alias->setImplicit();
    return *alias;
  }

  ParsedUnit& unit_;
  ForeignNames names_;
  llvm::DenseSet<SourceLocation> recorded_;
  llvm::DenseMap<const IdentifierInfo*, TypedefDecl*> standIns_;
};

}  // namespace

ForeignNames::ForeignNames(const Trace& trace)
    : passes_(trace.passes),
      hip_(passes_.whereTarget([](const Target& target) { return target.compiler == Compiler::Hip; })),
      arm_(passes_.whereTarget([](const Target& target) { return target.aarch64; })) {
  withWindowsSdk_ = trace.visibility.passesThatInclude(mingwFacts(), "windows.h");
  for (const Inclusion& inclusion : trace.inclusions) {
    const FoundHeader& header = inclusion.found;
    const bool isCRuntime = isOneOf(header.name, {"io.h", "direct.h", "process.h", "conio.h", "intrin.h", "tchar.h"});
    if (header.kind == FoundHeader::Kind::Windows && !isCRuntime) withWindowsSdk_ |= inclusion.passes;
  }
  withWindowsSdk_ &= passes_.windows;
}

std::optional<ForeignName> ForeignNames::find(StringRef name, size_t pass) const {
  if (passes_.windows.contains(pass)) {
    const auto known = windowsName(name);
    if (!known || known->isMemberOnly) return std::nullopt;
    const PassSet& having = known->needsSdkHeader ? withWindowsSdk_ : passes_.windows;
    if (having.contains(pass)) return ForeignName{Explainer::WindowsName, having, known->isType};
  }
  if (hip_.contains(pass)) {
    const PassSet& having = passes_.having(hipFacts(), hipReleasesWith(name));
    if (having.contains(pass) && !hipDeclaresOnlyAsMember(name))
      return ForeignName{Explainer::HipName, having, hipDeclaresType(name)};
    if (isBuiltinOf("amdgcn", name)) return ForeignName{Explainer::ProcessorBuiltin, hip_};
  }
  if (arm_.contains(pass) && isBuiltinOf("aarch64", name)) return ForeignName{Explainer::ProcessorBuiltin, arm_};
  return std::nullopt;
}

bool ForeignNames::isMember(StringRef name, size_t pass) const {
  return (passes_.windows.contains(pass) && windowsName(name)) || (hip_.contains(pass) && hipDeclares(name));
}

void supplyForeignTypes(ParsedUnit& unit) {
  const Target& target = *unit.trace.passes[unit.pass].target;
  if (target.windows || target.compiler == Compiler::Hip)
    unit.sema->addExternalSource(llvm::makeIntrusiveRefCnt<TypeSupplier>(unit));
}

}  // namespace cuvet
