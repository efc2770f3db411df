#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const Passes& passes = context.passes;
  const PassSet hip =
      passes.device & passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Hip; });
  const PassSet sycl =
      passes.device & passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Dpcpp; });
  const PassSet defining =
      sycl & passes.whereTarget([](const Target& target) { return target.version == Version{2023, 1}; });
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto& [index, decision] : file.decisions) {
      const Directive& directive = file.source->directives[index];
      const auto mention =
          llvm::find_if(directive.tokens, [](const Token& token) { return token.is("__CUDA_ARCH__"); });
      if (mention == directive.tokens.end()) continue;
      const unsigned end = file.source->endifOf(index);
      const auto provides = [&](StringRef vendor) {
        return llvm::any_of(ArrayRef(file.source->directives).slice(index, end - index), [&](const Directive& arm) {
          return arm.hasCondition() &&
                 llvm::any_of(arm.tokens, [&](const Token& token) { return token.text.contains(vendor); });
        });
      };
      // A test of the architecture's number picks a fast path, and the other arm is meant to work anywhere.
      const bool picksSide = llvm::none_of(
          directive.tokens, [](const Token& token) { return token.kind == Token::Kind::Number && !token.is("0"); });
      const PassSet reaching = decision.whenTrue | decision.whenFalse;
      const auto warn = [&](const char* rule, const PassSet& where, const char* message) {
        context.report(rule, file.source->locate(*mention), reaching & where, message).severity = Severity::Warning;
      };
      if (picksSide && !provides("HIP") && !provides("ROCM"))
        warn("cuda-arch-on-hip", hip, "HIP does not define `__CUDA_ARCH__`, so its device code takes the host's arm");
      if (provides("SYCL")) continue;
      warn("cuda-arch-on-sycl", sycl - defining,
           "this DPC++ does not define `__CUDA_ARCH__`, so SYCL code for NVIDIA loses this arm");
      warn("cuda-arch-on-sycl", defining,
           "this DPC++ defines `__CUDA_ARCH__` in its device pass, where there is no CUDA compiler");
    }
  }
}

const SourceRule kRule("cuda-arch-on-hip", check);

}  // namespace
}  // namespace cuvet
