#include "jobs/port/paste_tracer.h"

#include "jobs/port/toolkit_names.h"

namespace cuvet {
namespace {

using Traced = std::vector<TracedToken>;

TracedToken traced(const Token& token, const PortFile* file) { return {token.text.str(), {{file, &token}}}; }

class Tracer {
 public:
  Tracer(const PortFile& file, const PortSources& sources) : file_(file), sources_(sources) {}

  PasteTrace run(const Traced& written) {
    constexpr size_t kChoiceLimit = 16;
    Traced all;
    for (choice_ = 0; choice_ < std::min(choices_, kChoiceLimit); ++choice_) llvm::append_range(all, expand(written));
    return {std::move(all), wasTooDeep_ || steps_ >= kStepLimit || choices_ > kChoiceLimit};
  }

 private:
  static constexpr size_t kStepLimit = 100'000;
  static constexpr size_t kDepthLimit = 64;

  const MacroDefinition* definitionOf(StringRef name) {
    const auto found = sources_.macros.find(name);
    if (found == sources_.macros.end() || isToolkitName(name) || llvm::is_contained(active_, name)) return nullptr;
    std::vector<const MacroDefinition*> candidates;
    for (const MacroDefinition& definition : found->second) {
      if (mayHoldIn(definition, file_)) candidates.push_back(&definition);
    }
    choices_ = std::max(choices_, candidates.size());
    return candidates.empty() ? nullptr : candidates[choice_ % candidates.size()];
  }

  /// Moves `index` from the macro's name to the closing bracket, if it is called.
  static std::optional<std::vector<Traced>> takeArguments(const Traced& tokens, size_t& index, const Macro& macro) {
    if (index + 1 == tokens.size() || tokens[index + 1].text != "(") return std::nullopt;
    std::vector<Traced> arguments(1);
    int depth = 0;
    for (size_t next = index + 2; next < tokens.size(); ++next) {
      const StringRef text = tokens[next].text;
      if (text == ")" && depth == 0) {
        index = next;
        arguments.resize(macro.parameters.size());
        return arguments;
      }
      depth += int{text == "("} - int{text == ")"};
      const bool isInLast = macro.isVariadic && arguments.size() == macro.parameters.size();
      if (text == "," && depth == 0 && !isInLast) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(tokens[next]);
      }
    }
    return std::nullopt;
  }

  Traced substitute(const MacroDefinition& definition, const std::vector<Traced>& arguments) {
    const std::vector<Token>& body = definition.macro.body;
    const std::vector<StringRef>& parameters = definition.macro.parameters;
    Traced result;
    bool hasLeftSide = false;
    for (size_t index = 0; index < body.size(); ++index) {
      const StringRef before = index == 0 ? "" : body[index - 1].text;
      if (body[index].is("##") || before == "#") continue;
      const bool isPasted = before == "##" || (index + 1 < body.size() && body[index + 1].is("##"));
      const size_t position = llvm::find(parameters, body[index].text) - parameters.begin();
      Traced part = {traced(body[index], definition.file)};
      if (position < parameters.size()) part = isPasted ? arguments[position] : expand(arguments[position]);
      const bool joins = before == "##" && hasLeftSide && result.back().text != ",";
      hasLeftSide = joins || !part.empty();
      steps_ += part.size();
      if (steps_ > kStepLimit) break;
      if (joins && !part.empty()) {
        result.back().text += part.front().text;
        llvm::append_range(result.back().pieces, part.front().pieces);
        part.erase(part.begin());
      }
      llvm::append_range(result, part);
    }
    return result;
  }

  Traced expand(const Traced& tokens) {
    wasTooDeep_ |= depth_ == kDepthLimit;
    if (depth_ == kDepthLimit) return tokens;
    ++depth_;
    Traced result;
    for (size_t index = 0; index < tokens.size() && ++steps_ < kStepLimit; ++index) {
      const TracedToken& name = tokens[index];
      const MacroDefinition* definition = definitionOf(name.text);
      std::optional<std::vector<Traced>> arguments;
      if (definition != nullptr)
        arguments =
            definition->macro.isFunction ? takeArguments(tokens, index, definition->macro) : std::vector<Traced>();
      // A pasted name must be right even if it is a macro's.
      if (!arguments || name.pieces.size() > 1) result.push_back(name);
      if (!arguments) continue;
      const Traced body = substitute(*definition, *arguments);
      active_.push_back(definition->macro.name);
      llvm::append_range(result, expand(body));
      active_.pop_back();
    }
    --depth_;
    return result;
  }

  const PortFile& file_;
  const PortSources& sources_;
  std::vector<StringRef> active_;
  size_t choice_ = 0;
  size_t choices_ = 1;
  size_t steps_ = 0;
  size_t depth_ = 0;
  bool wasTooDeep_ = false;
};

}  // namespace

PasteTrace tracePastes(ArrayRef<Token> written, const PortFile& file, const PortSources& sources) {
  Traced tokens;
  for (const Token& token : written) tokens.push_back(traced(token, &file));
  return Tracer(file, sources).run(tokens);
}

}  // namespace cuvet
