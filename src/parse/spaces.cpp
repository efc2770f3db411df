#include "parse/spaces.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

namespace cuvet {
namespace {

Spaces readSpaces(const clang::FunctionDecl& function, bool countInherited) {
  Spaces spaces{hasSpace(function, "host", countInherited), hasSpace(function, "device", countInherited),
                function.hasAttr<clang::CUDAGlobalAttr>()};
  spaces.annotated = spaces.host || spaces.device || spaces.kernel;
  spaces.host |= !spaces.annotated;
  return spaces;
}

}  // namespace

bool hasSpace(const clang::Decl& decl, StringRef space, bool countInherited) {
  // HIP has Clang's own attributes, which are spelt as the annotations are.
  const auto isClangs = [&](const clang::Attr* attribute) {
    return llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr, clang::CUDASharedAttr, clang::CUDAConstantAttr>(
               attribute) &&
           !attribute->isImplicit() && space == attribute->getSpelling() &&
           (countInherited || !attribute->isInherited());
  };
  if (decl.getLangOpts().HIP) return llvm::any_of(decl.attrs(), isClangs);
  return llvm::any_of(decl.specific_attrs<clang::AnnotateAttr>(), [&](const clang::AnnotateAttr* attribute) {
    return attribute->getAnnotation() == space && (countInherited || !attribute->isInherited());
  });
}

Spaces spacesWrittenOn(const clang::FunctionDecl& function) { return readSpaces(function, false); }

Spaces spacesOf(const clang::FunctionDecl& function) {
  Spaces spaces = readSpaces(*function.getMostRecentDecl(), true);
  if (spaces.annotated) return spaces;
  if (const auto* pattern = function.getTemplateInstantiationPattern(); pattern != nullptr && pattern != &function) {
    if (const Spaces written = readSpaces(*pattern->getMostRecentDecl(), true); written.annotated) return written;
  }
  if (const clang::FunctionDecl* outer = functionAroundLambda(function)) {
    const Spaces around = spacesOf(*outer);
    return {around.host, around.runsOnDevice()};
  }
  spaces.device = function.isImplicit() || function.isDefaulted();
  return spaces;
}

const clang::FunctionDecl* functionAroundLambda(const clang::FunctionDecl& function) {
  if (!clang::isLambdaCallOperator(&function)) return nullptr;
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(function.getParentFunctionOrMethod());
}

}  // namespace cuvet
