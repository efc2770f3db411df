#pragma once

#include "parse/parsed_unit.h"

namespace clang {
class CXXMethodDecl;
class TagDecl;
}  // namespace clang

namespace cuvet {

/// Whether this is the call operator of a lambda that is marked `__device__` and written in host code.
bool isExtendedLambda(const clang::CXXMethodDecl& call);

/// The prelude turns each of nvcc's built-in questions about a closure into an instance of a class template. If `tag`
/// is one, this fills in the answers, so that libraries treat the closure as they do under nvcc.
void answerClosureQuestions(const clang::Sema& sema, clang::TagDecl& tag);

/// Whether it is a library's static_assert against a `__device__` lambda.
bool refusesDeviceLambda(const ParsedUnit& unit, const ClangDiagnostic& error);

}  // namespace cuvet
