#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

namespace cuvet {
namespace {

// The runtime and the driver have types of their own, such as cudaError_t and CUresult, and HIP has one for both. So
// two overloads may become one function with two definitions.

using Span = Translation::Span;
using ScopeKind = TokenOutline::Scope::Kind;

struct Definition {
  size_t name = 0;
  Span whole;
  /// The words of its parameters' types, before and after the translation.
  std::string written;
  std::string translated;
};

std::optional<Definition> definitionAt(const Translation& file, size_t name) {
  if (!file[name].isIdentifier() || !file[name + 1].is("(") || file[name - 1].is("::")) return std::nullopt;
  if (!llvm::is_contained({ScopeKind::File, ScopeKind::Namespace}, file.scopeOf(name).kind)) return std::nullopt;
  const size_t open = closingBracket(file.tokens, name + 1) + 1;
  if (!file[open].is("{")) return std::nullopt;
  Definition definition{name, {name, closingBracket(file.tokens, open)}};
  if (definition.whole.second == file.tokens.size()) return std::nullopt;
  for (size_t& first = definition.whole.first; first > 0 && !isOneOf(file[first - 1].text, {";", "{", "}"}) &&
                                               file.scopeOf(first - 1).kind != ScopeKind::Directive;)
    --first;
  for (size_t index = name + 2; index + 1 < open; ++index) {
    const StringRef word = file[index].text;
    if (canEndType(file[index - 1]) && file[index].isIdentifier() && isOneOf(file[index + 1].text, {",", ")"}))
      continue;
    definition.written += word.str() + " ";
    definition.translated += (isToolkitName(word) ? file.counterpartOf(word).value_or(word) : word).str() + " ";
  }
  return definition;
}

/// Either may be under an #if, so whichever the compiler meets first is kept.
void keepFirst(Translation& file, ArrayRef<Definition> twins, size_t number) {
  const StringRef name = file[twins.front().name].text;
  const std::string guard = fmt("PORT_DEFINED_{0}_{1}_{2}", name.ltrim('_'), file.file.number, number);
  for (const Definition& twin : twins) {
    const bool isGuarded = file.wrap(twin.whole, fmt("#ifndef {0}{1}#define {0}", guard, newlineOf(file.text)));
    if (&twin == &twins.front() && isGuarded) continue;
    file.report("toolkit-collision", twin.name, isGuarded ? Severity::Warning : Severity::Error,
                fmt("two overloads of `{0}` take the same types in HIP{1}", name,
                    isGuarded ? ", so only the first is kept" : ""),
                "merge them, or give them different names");
  }
}

}  // namespace

void translateOverloads(Translation& file) {
  std::map<std::pair<StringRef, std::string>, std::vector<Definition>> bySignature;
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (auto definition = definitionAt(file, index); definition && definition->written != definition->translated)
      bySignature[{file[index].text, definition->translated}].push_back(*definition);
  }
  size_t number = 0;
  for (const std::vector<Definition>& twins : llvm::make_second_range(bySignature)) {
    const auto differs = [&](const Definition& other) { return other.written != twins.front().written; };
    if (llvm::any_of(twins, differs)) keepFirst(file, twins, ++number);
  }
}

}  // namespace cuvet
