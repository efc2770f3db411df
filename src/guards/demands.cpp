#include "guards/demands.h"

namespace cuvet {

std::optional<int> standardDemandedAt(const SourceFile& file, size_t index) {
  if (index == 0 || !file.directives[index - 1].hasCondition()) return std::nullopt;
  const std::vector<Token>& tokens = file.directives[index - 1].tokens;
  for (size_t position = 2; position < tokens.size(); ++position) {
    const bool isTest =
        isOneOf(tokens[position - 2].text, {"__cplusplus", "_MSVC_LANG"}) && tokens[position - 1].is("<");
    const auto year = firstMatch(tokens[position].text, R"(^20(11|14|17|20|23)\d\dL?$)");
    if (isTest && year) return std::stoi(*year);
  }
  return std::nullopt;
}

std::vector<StandardDemand> standardsDemandedByDependencies(const Trace& trace) {
  std::vector<StandardDemand> demands;
  for (const auto& [source, file] : trace.files) {
    if (!file.external) continue;
    for (const auto [index, directive] : llvm::enumerate(source->directives)) {
      if (directive.kind != Directive::Kind::Error || file.reaching(directive).empty()) continue;
      if (const auto standard = standardDemandedAt(*source, index))
        demands.push_back({source, *standard, file.reaching(directive)});
    }
  }
  return demands;
}

}  // namespace cuvet
