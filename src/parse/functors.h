#pragma once

#include <vector>

namespace clang {
class CXXMethodDecl;
class FunctionDecl;
}  // namespace clang

namespace cuvet {

/// The project's call operators that an algorithm of Thrust or CUB will call, judged by its parameters alone, since
/// --quick parses no library's bodies. Where an operator is overloaded or a template, nothing can be told.
std::vector<clang::CXXMethodDecl*> operatorsGivenTo(const clang::FunctionDecl& algorithm);

}  // namespace cuvet
