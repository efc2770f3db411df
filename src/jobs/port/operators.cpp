#include "facts/hip.h"
#include "jobs/port/by_component.h"
#include "jobs/port/translation.h"

// CUDA's vector and complex types have no arithmetic, so projects write their own. HIP's have it, for each component.
// The project's operator yields to HIP's only where it is shown to do the same.

namespace cuvet {
namespace {

using Span = Translation::Span;

StringRef vectorBehind(StringRef type) {
  if (isOneOf(type, {"cuComplex", "cuFloatComplex", "cufftComplex"})) return "float2";
  if (isOneOf(type, {"cuDoubleComplex", "cufftDoubleComplex"})) return "double2";
  return isVectorType(type) ? type : "";
}

bool isArithmetic(StringRef type) {
  return isOneOf(type,
                 {"float", "double", "int", "uint", "unsigned", "short", "ushort", "char", "uchar", "long", "size_t"});
}

/// HIP converts a scalar to the type of the components first, which must lose nothing that the project's would keep.
bool convertsAlike(StringRef scalar, StringRef vector) {
  const StringRef component = vector.drop_back();
  if (scalar == "unsigned") scalar = "uint";
  return scalar == component || (scalar == "int" && isOneOf(component, {"float", "double", "uint"})) ||
         (scalar == "float" && component == "double");
}

class OperatorRepair {
 public:
  OperatorRepair(Translation& file, size_t keyword) : file_(file), keyword_(keyword) {
    definition_.symbol = file[keyword + 1].text;
    definition_.assigns = !compares() && definition_.symbol.consume_back("=");
  }

  void run() {
    const bool isInMacro = file_.scopeOf(keyword_).kind == TokenOutline::Scope::Kind::Directive;
    const bool isComputed = isInMacro && file_[keyword_ + 1].isIdentifier();
    const bool isHips = compares() || isOneOf(definition_.symbol,
                                              {"+", "-", "*", "/", "%", "&", "|", "^", "~", "<<", ">>", "++", "--"});
    const bool isMember =
        file_.scopeOf(keyword_).kind == TokenOutline::Scope::Kind::Class || file_[keyword_ - 1].is("::");
    const size_t open = keyword_ + (isComputed && file_[keyword_ + 2].is("##") ? 4 : 2);
    if ((!isHips && !isComputed) || isMember || !findExtent(open)) return;
    const std::vector<Span> parameters = file_.argumentsAt(open);
    if (parameters.empty() || parameters.size() > 2) return;
    if (parameters.size() == 1 && isOneOf(definition_.symbol, {"+", "*", "&"})) return;
    for (const Span parameter : parameters) readOperand(parameter);
    if (isGeneric_ && usesComponents()) return report(Severity::Warning);
    if (isGeneric_ || isForeign_ || definition_.vector.empty()) return;
    // HIP's is a template, so the project's is the better match for two vectors.
    if (compares() && scalars_.empty()) return;
    const bool isSame =
        isHips && isExact_ && hasBody_ && returnsVector() && scalarsConvertAlike() && worksByComponent(definition_);
    if (isSame && file_.wrap(extent_, "#ifndef __HIP_PLATFORM_AMD__")) return;
    report(isAmbiguous() && isExact_ && !isInMacro ? Severity::Error : Severity::Warning);
  }

 private:
  bool compares() const { return isOneOf(definition_.symbol, {"==", "!="}); }

  bool findExtent(size_t open) {
    if (!file_[open].is("(")) return false;
    size_t brace = closingBracket(file_.tokens, open) + 1;
    if (file_[brace].is("noexcept")) ++brace;
    while (!isOneOf(file_[brace].text, {"{", ";", "#", ""})) {
      isExact_ = false;
      ++brace;
    }
    extent_ = {keyword_, closingBracket(file_.tokens, brace)};
    hasBody_ = file_[brace].is("{") && extent_.second < file_.tokens.size();
    if (hasBody_) definition_.body = file_.tokensOf({brace + 1, extent_.second - 1});
    const size_t scope = file_.file.outline.placeOf(file_.inOutline(keyword_)).scope;
    while (extent_.first > 0 && !isOneOf(file_[extent_.first - 1].text, {";", "{", "}"})) {
      const size_t before = file_.inOutline(extent_.first - 1);
      const bool isDirective = file_.file.outline.scopeOf(before).kind == TokenOutline::Scope::Kind::Directive;
      if (isDirective && file_.file.outline.placeOf(before).scope != scope) break;
      // A line that ends in a bracket may be a macro that declares something else.
      if (file_[extent_.first].startsLine && file_[extent_.first - 1].is(")")) break;
      --extent_.first;
    }
    return true;
  }

  /// What a type's name may stand for, through the project's aliases and macros.
  std::set<StringRef> meaningsOf(StringRef type) const {
    std::vector<StringRef> names = {type};
    std::set<StringRef> meanings;
    for (size_t index = 0; index < names.size(); ++index) {
      const StringRef name = names[index];
      std::vector<StringRef> next;
      for (const auto& [where, word] : file_.sources.typeAliases.lookup(name)) {
        if (where->isCompiledWith(file_.file)) next.push_back(word);
      }
      for (const Macro* macro : file_.sources.definitionsOf(name, file_.file)) {
        if (macro->body.size() == 1) next.push_back(macro->body.front().text);
      }
      if (!vectorBehind(name).empty()) {
        meanings.insert(vectorBehind(name));
      } else if (next.empty() || isArithmetic(name)) {
        meanings.insert(name);
      } else {
        for (const StringRef word : next) appendUnique(names, word);
      }
    }
    return meanings;
  }

  /// Whether the template or macro that holds the operator has a parameter of this name.
  bool isParameter(StringRef type) const {
    for (size_t index = extent_.first; index < keyword_; ++index) {
      if (!file_[index].is(type)) continue;
      if (isOneOf(file_[index - 1].text, {"class", "typename"})) return true;
      if (file_.file.outline.isMacroParameter(file_.inOutline(index))) return true;
    }
    return false;
  }

  void readOperand(Span parameter) {
    std::vector<StringRef> words;
    bool isConstant = false;
    bool isReference = false;
    for (const Token& token : file_.tokensOf(parameter)) {
      isConstant |= token.is("const");
      isReference |= token.is("&");
      if (!isOneOf(token.text, {"const", "&", "::", "struct"})) words.push_back(token.text);
    }
    if (words.size() == 3 && words[0] == "unsigned" && words[1] == "int") words.erase(words.begin() + 1);
    const StringRef type = words.empty() ? "" : words.front();
    isExact_ &= words.size() == 2;
    isGeneric_ |= isParameter(type) && !llvm::is_contained(words, "<");
    const std::set<StringRef> meanings = meaningsOf(type);
    isExact_ &= meanings.size() == 1;
    const auto vector = llvm::find_if(meanings, isVectorType);
    const bool isVector = vector != meanings.end() && !llvm::is_contained(words, "*");
    definition_.operands.push_back({words.empty() ? "" : words.back(), isVector, isReference && !isConstant});
    if (!isVector) {
      isForeign_ |= !isParameter(type) && llvm::none_of(meanings, isArithmetic);
      llvm::append_range(scalars_, meanings);
      return;
    }
    // HIP's is no better a match for two different vectors than the project's.
    isForeign_ |= isExact_ && !definition_.vector.empty() && definition_.vector != *vector;
    definition_.vector = *vector;
    llvm::append_values(definition_.typeNames, type, *vector);
  }

  bool usesComponents() const {
    if (isForeign_) return false;
    const auto isComponent = [](const Token& dot, const Token& name) { return dot.is(".") && name.is("x"); };
    return !definition_.vector.empty() ||
           std::ranges::adjacent_find(definition_.body, isComponent) != definition_.body.end();
  }

  bool scalarsConvertAlike() const {
    return llvm::all_of(scalars_, [&](StringRef scalar) { return convertsAlike(scalar, definition_.vector); });
  }

  bool returnsVector() const {
    const bool isReference = file_[keyword_ - 1].is("&");
    const StringRef type = file_[keyword_ - (isReference ? 2 : 1)].text;
    if (type == "void") return definition_.assigns;
    return meaningsOf(type) == std::set{definition_.vector} && (definition_.assigns || !isReference);
  }

  /// HIP's forms of these are not templates, so a call would be ambiguous. For the other operators, some calls would
  /// pick HIP's and some the project's.
  bool isAmbiguous() const {
    return scalars_.empty() &&
           (definition_.assigns || definition_.operands.size() == 1 || isOneOf(definition_.symbol, {"*", "/"}));
  }

  void report(Severity severity) {
    file_.report("toolkit-collision", keyword_, severity,
                 severity == Severity::Error
                     ? "HIP's vector types have this operator already, for each component"
                     : "HIP's vector types have this operator too, for each component, and a use may now call theirs",
                 "delete it on AMD if it does the same, and otherwise make it a named function");
  }

  Translation& file_;
  size_t keyword_;
  Span extent_;
  VectorOperator definition_;
  std::vector<StringRef> scalars_;
  bool hasBody_ = false;
  /// Whether its whole signature was understood, and each type has one meaning.
  bool isExact_ = true;
  /// Whether the type of an operand is a template's or a macro's parameter.
  bool isGeneric_ = false;
  /// Whether it takes something that HIP's does not.
  bool isForeign_ = false;
};

}  // namespace

void translateOperators(Translation& file) {
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (file[index].is("operator")) OperatorRepair(file, index).run();
  }
}

}  // namespace cuvet
