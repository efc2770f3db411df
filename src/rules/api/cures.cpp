#include "rules/api/cures.h"

#include <re2/re2.h>

#include "rules/editor.h"

namespace cuvet {
namespace {

using MaybeFix = std::optional<Fix>;

class Cure {
 public:
  Cure(const AstContext& context, const Availability& use, const Replacement& replacement, Editor editor)
      : context_(context), use_(use), replacement_(replacement), editor_(std::move(editor)), name_(use.use->name()) {}

  MaybeFix make() {
    static const std::map<StringRef, MaybeFix (Cure::*)()> kMethods = {
        {"", &Cure::rename},
        {"helper", &Cure::callHelper},
        {"three-arguments", &Cure::renameThreeArgumentCall},
        {"device-attribute", &Cure::readAttribute},
        {"insert-null", &Cure::insertNull},
        {"drop-flag", &Cure::dropFlag},
        {"sync-mask", &Cure::addMask},
        {"drop-base", &Cure::dropBase},
        {"drop-case", &Cure::guardCase},
        {"versioned-typedef", &Cure::versionTypedef},
        {"template-arguments", &Cure::reorderTemplateArguments},
    };
    const auto method = kMethods.find(replacement_.method);
    // The name may have been pasted together, or be that of a using-declaration, whose uses would be left behind.
    if (method == kMethods.end() || !name_.ends_with(editor_[0].text) || editor_[editor_.nameStart() - 1].is("using"))
      return std::nullopt;
    return (this->*method->second)();
  }

 private:
  Fix done(bool isSafe = true) {
    Fix fix = editor_.finish(isSafe ? replacement_.safeBecause : "");
    if (llvm::any_of(use_.fitting, [](const Declaration& one) { return one.kind == "type"; }))
      fix.replacedTypes = {name_.str()};
    return fix;
  }

  bool isOldForm() const { return use_.fittingReleases().intersects(cudaFacts().all().oldest()); }

  /// A test, on a macro that comes with the name's own header, that holds from `release` on.
  std::string fromRelease(ReleaseSet release) const {
    StringRef macro = name_.starts_with("cu") && !name_.starts_with("cuda") ? "CUDA_VERSION" : "CUDART_VERSION";
    if (name_.starts_with("cub::")) macro = "CUB_VERSION";
    if (name_.starts_with("thrust::")) macro = "THRUST_VERSION";
    if (name_.starts_with("CUFFT")) macro = "CUFFT_VERSION";
    const auto declaration = llvm::find_if(cudaFacts().declarations(macro),
                                           [&](const Declaration& one) { return one.releases.intersects(release); });
    return fmt("{0} >= {1}", macro, declaration->detail);
  }

  ReleaseSet firstFailing() const {
    return (cudaFacts().all().from(use_.fittingReleases()) - use_.fittingReleases()).oldest();
  }

  std::string compatibilityMacro() const {
    std::string macro = "COMPAT_" + name_.str();
    RE2::GlobalReplace(&macro, "([a-z0-9])([A-Z])", R"(\1_\2)");
    RE2::GlobalReplace(&macro, "::", "_");
    return StringRef(macro).upper();
  }

  /// The releases in which the new spelling works once its header is included.
  ReleaseSet releasesWithReplacement() const {
    const StringRef plain = StringRef(replacement_.spelling).ltrim(':').split('<').first;
    ReleaseSet releases;
    for (const Declaration& declaration :
         cudaFacts().declarations(name_.contains("::") && !plain.contains("::") && !plain.starts_with("__")
                                      ? (name_.rsplit("::").first + "::" + plain).str()
                                      : plain.str())) {
      ReleaseSet reached = replacement_.header.empty() ? cudaFacts().all() : ReleaseSet();
      for (const StringRef file : replacement_.header.empty() ? std::vector<StringRef>() : declaration.files)
        reached |= cudaFacts().reach(replacement_.header, false).lookup(file);
      if (!declaration.optIn) releases |= declaration.releases & reached;
    }
    return releases;
  }

  /// Puts `text` for tokens up to `last`, through a macro if some target needs the old spelling.
  MaybeFix substitute(int last, const std::string& text) {
    const ReleaseSet available = releasesWithReplacement();
    const int first = editor_[-1].is(".") || editor_[-1].is("->") ? 0 : editor_.nameStart();
    const PassSet readers = context_.unit.liveAt(use_.use->location) & context_.passes.coveredBy(cudaFacts());
    if (readers.isSubsetOf(context_.passes.having(cudaFacts(), available))) {
      if (!replacement_.header.empty()) editor_.addInclude(replacement_.header);
      editor_.replace(first, last, text);
      return done();
    }
    const ReleaseSet since = available.after(cudaFacts().all() - available).oldest();
    if (last != 0 || since.empty() || since > firstFailing()) return std::nullopt;
    const std::string include = replacement_.header.empty() ? "" : fmt("#include <{0}>\n", replacement_.header);
    editor_.addPreamble(fmt("#if {0}\n{1}#define {2} {3}\n#else\n#define {2} {4}\n#endif", fromRelease(since), include,
                            compatibilityMacro(), text, name_));
    editor_.replace(first, 0, compatibilityMacro());
    return done();
  }

  MaybeFix rename() { return replacement_.spelling.empty() ? std::nullopt : substitute(0, replacement_.spelling); }

  MaybeFix renameThreeArgumentCall() {
    return use_.call != nullptr && use_.call->arguments.size() == 3 ? rename() : std::nullopt;
  }

  MaybeFix reorderTemplateArguments() {
    if (!editor_[1].is("<") || editor_.partner(1) == 1) return std::nullopt;
    const Strings arguments = editor_.argumentsAt(1);
    Strings kept;
    for (const StringRef position : splitOn(replacement_.helper, ' ')) {
      if (std::stoul(position.str()) > arguments.size()) return std::nullopt;
      kept.push_back(arguments[std::stoul(position.str()) - 1]);
    }
    return substitute(editor_.partner(1), fmt("{0}<{1}>", replacement_.spelling, llvm::join(kept, ", ")));
  }

  void addHelper(StringRef guard) {
    editor_.addPreamble(fmt("#ifndef {0}\n#define {0}\n{1}\n#endif", guard, replacement_.helper));
  }

  MaybeFix callHelper() {
    if (!editor_[1].is("(") || !isOldForm() || context_.command.language == Language::C) return std::nullopt;
    if (replacement_.spelling.empty()) {
      editor_.addPreamble(replacement_.helper);
      return done();
    }
    addHelper(compatibilityMacro());
    editor_.replace(editor_.nameStart(), 0, replacement_.spelling);
    return done();
  }

  MaybeFix readAttribute() {
    int first = 0;
    while (isOneOf(editor_[first - 1].text, {".", "->", "::"})) {
      first -= 2;
      while (isOneOf(editor_[first].text, {")", "]"}) && editor_.partner(first) != first)
        first = editor_.partner(first) - 1;
      if (!editor_[first].isIdentifier() || editor_[first].is("return")) return std::nullopt;
    }
    const bool isWritten =
        isOneOf(editor_[1].text, {"=", "+=", "-=", "*=", "/=", "++", "--"}) || editor_[first - 1].is("&");
    // In a template the object may be of another type in other instantiations.
    const bool isDependent = llvm::any_of(context_.unit.diagnostics, [&](const ClangDiagnostic& error) {
      return error.location == use_.use->location && !error.instantiations.empty();
    });
    bool isInstantiated = false;
    context_.nodes.forEach<clang::CXXDependentScopeMemberExpr>(
        [&](const auto& member, const Place&) { isInstantiated |= member.getMemberLoc() == use_.use->location; });
    if (first == 0 || isWritten || isDependent || isInstantiated || context_.command.language == Language::C)
      return std::nullopt;
    addHelper("COMPAT_DEVICE_ATTRIBUTE");
    editor_.replace(first, 0,
                    fmt("compat_deviceAttribute({0}{1}, {2})", editor_[-1].is("->") ? "*" : "", editor_.text(first, -2),
                        replacement_.spelling));
    return done();
  }

  /// For the graph functions that gained an edge-data pointer: its position is where the two signatures first differ.
  MaybeFix insertNull() {
    const std::vector<Declaration> all = use_.use->declarations();
    const auto newer = llvm::find_if(
        all, [&](const Declaration& one) { return one.isFunction() && one.releases.intersects(firstFailing()); });
    if (use_.call == nullptr || newer == all.end() || !editor_[1].is("(") || firstFailing().empty())
      return std::nullopt;
    const std::vector<StringRef> parameters = splitOn(newer->detail, ';');
    const size_t position =
        llvm::find_if(parameters, [](StringRef type) { return type.contains("EdgeData"); }) - parameters.begin();
    const size_t count = use_.call->arguments.size();
    if (position == parameters.size() || position > count || count + 1 > parameters.size()) return std::nullopt;
    Strings names;
    for (size_t index = 0; index < count; ++index) names.push_back(fmt("a{0}", index + 1));
    const std::string head = fmt("{0}_{1}({2})", compatibilityMacro(), count, llvm::join(names, ", "));
    const std::string before = llvm::join(names, ", ");
    names.insert(names.begin() + static_cast<ptrdiff_t>(position), "NULL");
    editor_.addPreamble(fmt("#if {0}\n#define {1} {2}({3})\n#else\n#define {1} {2}({4})\n#endif",
                            fromRelease(firstFailing()), head, name_, llvm::join(names, ", "), before));
    editor_.replace(editor_.nameStart(), 0, StringRef(head).split('(').first);
    return done();
  }

  MaybeFix dropFlag() {
    const int close = editor_.partner(1);
    if (!editor_[1].is("(") || !isOneOf(editor_[close - 1].text, {"false", "true"}) || !editor_[close - 2].is(","))
      return std::nullopt;
    editor_.replace(close - 2, close - 1, "");
    return done(editor_[close - 1].is("false"));
  }

  MaybeFix addMask() {
    if (!editor_[1].is("(")) return std::nullopt;
    editor_.replace(0, 1, replacement_.spelling + "(0xffffffffu, ");
    return done();
  }

  MaybeFix dropBase() {
    int first = editor_.nameStart();
    const int last = editor_.partner(1);
    if (isOneOf(editor_[first - 1].text, {"public", "private"})) --first;
    if (!editor_[1].is("<") || last == 1 || containsAny(editor_.file().text, {"argument_type", "result_type"}))
      return std::nullopt;
    if (editor_[last + 1].is(",") && editor_[first - 1].is(":")) {
      editor_.replace(first, last + 1, "");
      return done();
    }
    if (!editor_[last + 1].is("{") || !isOneOf(editor_[first - 1].text, {":", ","}) ||
        StringRef(editor_.text(first - 2, last)).contains('#'))
      return std::nullopt;
    editor_.replace(first - 2, last, editor_[first - 2].text);
    return done();
  }

  MaybeFix guardCase() {
    if (!editor_[-1].is("case") || !editor_[-1].startsLine || firstFailing().empty()) return std::nullopt;
    int last = 1;
    // After another label, the statements are that label's too.
    const bool isAlone = !editor_[-2].is(":");
    for (; isAlone && !isOneOf(editor_[last + 1].text, {"case", "default", "}", "#", ""}); ++last) {
      if (isOneOf(editor_[last + 1].text, {"(", "{"})) last = editor_.partner(last + 1) - 1;
    }
    if (!editor_[last + 1].startsLine) return std::nullopt;
    std::string condition = fromRelease(firstFailing());
    RE2::Replace(&condition, ">=", "<");
    editor_.wrapLines(-1, last, condition);
    return done();
  }

  MaybeFix versionTypedef() {
    std::map<unsigned, StringRef> versions;
    for (const Row& row : cudaFacts().rowsStartingWith("names", name_.str() + "_v")) {
      unsigned version = 0;
      const bool outlivesName =
          (cudaFacts().releasesWith(row.fields[0]) & use_.fittingReleases()) == use_.fittingReleases();
      if (!row.fields[0].drop_front(name_.size() + 2).getAsInteger(10, version) && outlivesName)
        versions[version] = row.fields[0];
    }
    if (versions.empty()) return std::nullopt;
    editor_.replace(0, 0, versions.rbegin()->second);
    return done(versions.size() == 1);
  }

  const AstContext& context_;
  const Availability& use_;
  const Replacement& replacement_;
  Editor editor_;
  StringRef name_;
};

}  // namespace

std::optional<Fix> cureFor(const AstContext& context, const Availability& use, const Replacement& replacement) {
  auto editor = Editor::at(context, use.use->location);
  return editor ? Cure(context, use, replacement, std::move(*editor)).make() : std::nullopt;
}

}  // namespace cuvet
