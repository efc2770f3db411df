#include "rules/api/cures.h"

#include <re2/re2.h>

#include "rules/api/case_guard.h"
#include "rules/api/functor_base.h"
#include "rules/api/property_read.h"
#include "rules/editor.h"
#include "rules/own_macros.h"

// Where the new spelling is not the same thing under another name, a cure chooses with `#if`, and leaves the old tokens
// to every build but the one that needs the new. Older releases, HIP and builds without CUDA then cannot change.

namespace cuvet {
namespace {

using MaybeFix = std::optional<Fix>;
using NameInFile = std::pair<clang::FileID, StringRef>;

/// The names that a file passes directly to a macro that turns them into a string, as `CHECK(call)` often does. Editing
/// such a name would change the string. Defining a macro of that name would not, unless another macro expands the
/// argument first.
std::set<NameInFile> directlyQuotedNames(const AstContext& context) {
  const clang::SourceManager& sources = context.unit.sources();
  llvm::DenseMap<SourceLocation, bool> isExpandedFirst;
  for (const SourceLocation token : context.unit.quotedTokens)
    isExpandedFirst[sources.getSpellingLoc(token)] |= token.isMacroID();
  std::set<NameInFile> direct;
  std::set<NameInFile> expanded;
  for (const Availability& use : context.uses) {
    const auto quoted = isExpandedFirst.find(sources.getSpellingLoc(use.use->location));
    if (quoted == isExpandedFirst.end()) continue;
    std::set<NameInFile>& names = quoted->second ? expanded : direct;
    names.emplace(sources.getFileID(quoted->first), use.use->name());
  }
  for (const NameInFile& name : expanded) direct.erase(name);
  return direct;
}

/// The folders, such as `cub`, from which the project includes under an #if. Its other arm may supply a stand-in.
std::set<StringRef> optionalLibraries(const AstContext& context) {
  std::set<StringRef> libraries;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.found.kind != FoundHeader::Kind::Toolkit || inclusion.directive == nullptr) continue;
    const SourceLocation place = context.unit.locationOf(inclusion);
    const auto directive = place.isValid() ? Editor::at(context, place) : std::nullopt;
    if (directive && directive->isGuarded()) libraries.insert(StringRef(inclusion.found.name).split('/').first);
  }
  return libraries;
}

class Cure {
 public:
  Cure(const AstContext& context, const Availability& use, const Replacement& replacement, Editor editor)
      : context_(context), use_(use), replacement_(replacement), editor_(std::move(editor)), name_(use.use->name()) {}

  MaybeFix make() {
    static const std::map<StringRef, MaybeFix (Cure::*)()> kMethods = {
        {"", &Cure::rename},
        {"helper", &Cure::callHelper},
        {"macro", &Cure::restoreMacro},
        {"three-arguments", &Cure::renameThreeArgumentCall},
        {"first-argument-type", &Cure::renameIfResultKeepsType},
        {"device-attribute", &Cure::readAttribute},
        {"insert-null", &Cure::insertNull},
        {"drop-flag", &Cure::dropFlag},
        {"sync-mask", &Cure::addMask},
        {"drop-base", &Cure::dropBase},
        {"drop-case", &Cure::dropCase},
        {"versioned-typedef", &Cure::versionTypedef},
        {"template-arguments", &Cure::reorderTemplateArguments},
    };
    const auto method = kMethods.find(replacement_.method);
    // The name may have been pasted together, or be that of a using-declaration, whose uses would be left behind.
    if (method == kMethods.end() || !name_.ends_with(editor_[0].text) || editor_[editor_.nameStart() - 1].is("using"))
      return std::nullopt;
    // An earlier fix kept the old name there on purpose.
    if (editor_.macro().starts_with_insensitive("compat_")) return std::nullopt;
    return (this->*method->second)();
  }

 private:
  MaybeFix done(bool isSafe = true) {
    MaybeFix fix = editor_.finish(isSafe ? replacement_.safeBecause : "");
    if (fix && llvm::any_of(use_.fitting, [](const Declaration& one) { return one.kind == "type"; }))
      fix->replacedTypes = {name_.str()};
    return fix;
  }

  bool isGlobal() const { return !name_.contains("::"); }

  bool isOldForm() const {
    return use_.fittingReleases().intersects(cudaFacts().all().oldest()) && !firstFailing().empty();
  }

  ReleaseSet firstFailing() const {
    return (cudaFacts().all().from(use_.fittingReleases()) - use_.fittingReleases()).oldest();
  }

  /// The macro that comes with the name's own header, and its value in `release`.
  std::pair<StringRef, StringRef> versionIn(ReleaseSet release) const {
    StringRef macro = name_.starts_with("cu") && !name_.starts_with("cuda") ? "CUDA_VERSION" : "CUDART_VERSION";
    if (name_.starts_with("cub::")) macro = "CUB_VERSION";
    if (name_.starts_with("thrust::")) macro = "THRUST_VERSION";
    if (name_.starts_with("CUFFT")) macro = "CUFFT_VERSION";
    const auto declaration = llvm::find_if(cudaFacts().declarations(macro),
                                           [&](const Declaration& one) { return one.releases.intersects(release); });
    return {macro, declaration->detail};
  }

  /// `newer` from `release` on, and `older`, if any, for every other build.
  std::string choice(ReleaseSet release, StringRef newer, StringRef older = {}) const {
    const auto [macro, value] = versionIn(release);
    const std::string otherwise = older.empty() ? "" : fmt("#else\n{0}\n", older);
    return fmt("#if defined({0}) && {0} >= {1}\n{2}\n{3}#endif", macro, value, newer.rtrim(), otherwise);
  }

  static std::string once(StringRef guard, StringRef lines) {
    return fmt("#ifndef {0}\n#define {0}\n{1}\n#endif", guard, lines.rtrim());
  }

  /// C emits no code for a plain `inline` function, and nvcc warns of a `static` one that a source does not call.
  std::string helperFunctions() const {
    std::string code = replacement_.helper;
    const bool isSource = &editor_.file() == &context_.trace.mainFile();
    const bool mayBeC = isSource ? context_.command.language == Language::C : editor_.file().path.ends_with(".h");
    if (mayBeC) RE2::GlobalReplace(&code, "(?m)^inline ", "static inline ");
    return code;
  }

  std::string compatibilityMacro() const {
    std::string macro = "COMPAT_" + name_.str();
    RE2::GlobalReplace(&macro, "([a-z0-9])([A-Z])", R"(\1_\2)");
    RE2::GlobalReplace(&macro, "::", "_");
    return StringRef(macro).upper();
  }

  /// Puts `text` for the name and the tokens up to `last`. A global name that was qualified stays so.
  void replaceName(int last, StringRef text) {
    const int first = editor_.nameStart();
    editor_.replace(first, last, first < 0 && isGlobal() ? "::" + text.ltrim(':').str() : unhidden(context_, text));
  }

  /// Whether the cure is a macro of the old name, for the releases that need it, and leaves the uses as they are.
  bool mustKeepSpelling() const {
    const clang::FileID file = context_.unit.sources().getDecomposedSpellingLoc(use_.use->location).first;
    return isGlobal() && isOldForm() && !(use_.absent | use_.noOverload).empty() &&
           context_.shared(directlyQuotedNames).contains({file, name_}) &&
           !context_.usage.declaredIdentifiers.contains(name_) && ownMacrosNamed(context_, name_).empty();
  }

  MaybeFix redirect(StringRef lines) {
    editor_.addHelper(lines);
    MaybeFix fix = done();
    if (fix) fix->replacedTypes = {name_.str()};
    return fix;
  }

  /// The releases in which the new spelling works once its header is included, and means what the old one does.
  ReleaseSet releasesWithReplacement() const {
    const StringRef plain = StringRef(replacement_.spelling).ltrim(':').split('<').first;
    ReleaseSet releases;
    for (const Declaration& declaration : cudaFacts().declarations(plain)) {
      if (declaration.optIn) continue;
      if (replacement_.header.empty()) {
        releases |= declaration.releases;
        continue;
      }
      for (const StringRef file : declaration.files)
        releases |= declaration.releases & cudaFacts().reach(replacement_.header, false).lookup(file);
    }
    if (replacement_.differsIn.empty()) return releases;
    return releases - Family::parse(replacement_.differsIn, cudaFacts().releases());
  }

  /// Whether another configuration of the project has a meaning of its own for the old name.
  bool hasStandIn() const {
    if (isGlobal()) {
      const auto isOther = [&](const OwnMacro& macro) { return !macro.text().contains(replacement_.spelling); };
      return llvm::any_of(ownMacrosNamed(context_, name_), isOther);
    }
    const bool isOutsideGuards = !editor_.isGuarded() || !editor_.macro().empty();
    return isOutsideGuards && context_.shared(optionalLibraries).contains(name_.split("::").first);
  }

  /// Puts `text` for tokens up to `last`, through a macro if some build needs the old spelling.
  MaybeFix substitute(int last, const std::string& text, bool isSafe = true) {
    const ReleaseSet available = releasesWithReplacement();
    const PassSet readers = context_.unit.liveAt(use_.use->location) & context_.passes.coveredBy(cudaFacts());
    const bool suitsAll = readers.isSubsetOf(context_.passes.having(cudaFacts(), available));
    const ReleaseSet lacking = cudaFacts().all() - available;
    const ReleaseSet since = (lacking.empty() ? available : available.after(lacking)).oldest();
    const bool canChoose = last == 0 && !since.empty() && !(since > firstFailing());
    if (canChoose && mustKeepSpelling() && unhidden(context_, text) == text && ownMacrosNamed(context_, text).empty())
      return redirect(choice(firstFailing(), fmt("#define {0} {1}", name_, text)));
    if (suitsAll && !(canChoose && hasStandIn())) {
      if (!replacement_.header.empty()) editor_.addInclude(replacement_.header);
      replaceName(last, text);
      return done(isSafe && !hasStandIn());
    }
    if (!canChoose) return std::nullopt;
    const std::string macro = compatibilityMacro();
    const std::string include = replacement_.header.empty() ? "" : fmt("#include <{0}>\n", replacement_.header);
    editor_.addHelper(
        choice(since, fmt("{0}#define {1} {2}", include, macro, text), fmt("#define {0} {1}", macro, name_)));
    replaceName(0, macro);
    // The macro is the same for all uses, so it cannot qualify a name for one.
    return done(isSafe && unhidden(context_, text) == text);
  }

  MaybeFix rename() { return replacement_.spelling.empty() ? std::nullopt : substitute(0, replacement_.spelling); }

  MaybeFix renameThreeArgumentCall() {
    return use_.call != nullptr && use_.call->arguments.size() == 3 ? rename() : std::nullopt;
  }

  /// The old function returned the type of its first argument, and the new one returns the common type of both.
  MaybeFix renameIfResultKeepsType() {
    const auto keepsType = [&](const Call& call) {
      const auto isInteger = [](const clang::Expr* argument) { return argument->getType()->isIntegerType(); };
      if (call.arguments.size() != 2 || !llvm::all_of(call.arguments, isInteger)) return false;
      const clang::ASTContext& ast = context_.unit.context();
      const clang::QualType first = call.arguments[0]->getType();
      return !ast.isPromotableIntegerType(first) && ast.getIntegerTypeOrder(first, call.arguments[1]->getType()) >= 0;
    };
    return substitute(0, replacement_.spelling, use_.call != nullptr && keepsType(*use_.call));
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

  MaybeFix restoreMacro() {
    if (!editor_[1].is("(")) return std::nullopt;
    editor_.addHelper(StringRef(replacement_.helper).rtrim());
    return done();
  }

  MaybeFix callHelper() {
    if (!editor_[1].is("(") || !isOldForm()) return std::nullopt;
    const std::string alias = fmt("#define {0} {1}", replacement_.spelling, name_);
    const std::string helper = once(compatibilityMacro(), choice(firstFailing(), helperFunctions(), alias));
    if (mustKeepSpelling()) {
      const std::string redirection = fmt("#undef {0}\n#define {0} {1}", name_, replacement_.spelling);
      return redirect(fmt("{0}\n{1}", helper, choice(firstFailing(), redirection)));
    }
    editor_.addHelper(helper);
    replaceName(0, replacement_.spelling);
    return done();
  }

  MaybeFix readAttribute() {
    const std::optional<int> first = startOfPlainRead(context_, use_, editor_);
    if (!first || !isOldForm()) return std::nullopt;
    constexpr StringRef kDefinition = "#define COMPAT_DEVICE_PROPERTY(properties, member, attribute)";
    const std::string query = fmt("{0}\n{1} compat_deviceAttribute(properties, attribute)",
                                  once("COMPAT_DEVICE_ATTRIBUTE", helperFunctions()), kDefinition);
    editor_.addHelper(choice(firstFailing(), query, fmt("{0} (properties).member", kDefinition)));
    editor_.replace(*first, 0,
                    fmt("COMPAT_DEVICE_PROPERTY({0}{1}, {2}, {3})", editor_[-1].is("->") ? "*" : "",
                        editor_.text(*first, -2), editor_[0].text, replacement_.spelling));
    // The device knows nothing of a value that the program stored.
    return done(!isStoredTo(context_, name_));
  }

  /// For the graph functions that gained an edge-data pointer: its position is where the two signatures first differ.
  MaybeFix insertNull() {
    const std::vector<Declaration> all = use_.use->declarations();
    const auto newer = llvm::find_if(
        all, [&](const Declaration& one) { return one.isFunction() && one.releases.intersects(firstFailing()); });
    if (use_.call == nullptr || newer == all.end() || !editor_[1].is("(")) return std::nullopt;
    const std::vector<StringRef> parameters = splitOn(newer->detail, ';');
    const size_t position =
        llvm::find_if(parameters, [](StringRef type) { return type.contains("EdgeData"); }) - parameters.begin();
    const size_t count = use_.call->arguments.size();
    if (position == parameters.size() || position > count || count + 1 > parameters.size()) return std::nullopt;
    Strings names;
    for (size_t index = 0; index < count; ++index) names.push_back(fmt("a{0}", index + 1));
    const std::string before = llvm::join(names, ", ");
    names.insert(names.begin() + static_cast<ptrdiff_t>(position), "NULL");
    const auto definition = [&](StringRef macro, StringRef arguments) {
      return fmt("#define {0}({1}) {2}({3})", macro, before, name_, arguments);
    };
    // The other names may be macros of the toolkit, which a second definition would lose.
    if (mustKeepSpelling() && name_.starts_with("cudaGraph"))
      return redirect(choice(firstFailing(), definition(name_, llvm::join(names, ", "))));
    const std::string macro = fmt("{0}_{1}", compatibilityMacro(), count);
    editor_.addHelper(choice(firstFailing(), definition(macro, llvm::join(names, ", ")), definition(macro, before)));
    replaceName(0, macro);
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

  /// Where the base may matter, an equal one takes its place.
  MaybeFix dropBase() {
    if (dropFunctorBase(context_, use_, editor_)) return done();
    editor_.addHelper(once(compatibilityMacro(), replacement_.helper));
    replaceName(0, replacement_.spelling);
    return done();
  }

  MaybeFix dropCase() {
    if (firstFailing().empty()) return std::nullopt;
    const auto [macro, value] = versionIn(firstFailing());
    return guardCase(editor_, fmt("{0} < {1}", macro, value)) ? done() : std::nullopt;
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
