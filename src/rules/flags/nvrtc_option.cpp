#include "facts/refusals.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

std::optional<Refusal> refusalOfLiteral(StringRef option, Version release) {
  const auto name = firstMatch(option, R"(^(?:--gpu-architecture|-arch)[= ]((?:sm|compute)_\d\d\d?[af]?)$)");
  if (const auto arch = Arch::parse(name.value_or(""))) return refusalOfArchitecture(*arch, release);
  const auto year = firstMatch(option, R"(^--?std[= ]c\+\+(\d\d)$)");
  return year ? refusalOfStandard(std::stoi(*year), release) : std::nullopt;
}

void check(AstContext& context) {
  // Code that asks for NVRTC's version may choose its options by it.
  if (!context.projectMentions({"nvrtcCompileProgram"}) ||
      context.projectMentions({"nvrtcVersion", "nvrtcGetSupportedArchs"}))
    return;
  context.nodes.forEach<clang::StringLiteral>([&](const clang::StringLiteral& literal, const Place&) {
    if (!literal.isOrdinary() || !literal.getString().starts_with("-")) return;
    std::map<Refusal, PassSet> refused;
    for (const auto [index, pass] : llvm::enumerate(context.passes.list())) {
      const auto refusal = pass.target->cuda ? refusalOfLiteral(literal.getString(), *pass.target->cuda) : std::nullopt;
      if (refusal) refused[*refusal].insert(index);
    }
    for (const auto& [refusal, passes] : refused)
      context.report(literal.getBeginLoc(), passes, "NVRTC refuses this option: " + refusal.message).severity =
          Severity::Warning;
  });
}

const AstRule kRule("nvrtc-option", check);

}  // namespace
}  // namespace cuvet
