#include "guards/trace.h"

#include "support/files.h"

namespace cuvet {
namespace {

using Kind = Directive::Kind;
using Found = FoundHeader::Kind;

constexpr unsigned kIncludeDepthLimit = 200;
constexpr size_t kDirectiveLimit = 20'000'000;

class FileScope : public MacroTable::View {
 public:
  FileScope(const Trace& trace, size_t pass, PassSet candidates, const HeaderSearch& search, StringRef path)
      : View(trace.macros, pass, std::move(candidates)), passes_(trace.passes), search_(search), path_(path) {}

  Truth hasInclude(const HeaderName& header) override {
    consultedTarget = true;
    const FoundHeader found = search_.find(header, path_);
    PassSet having = found.path.empty() ? PassSet() : passes_.all();
    if (found.kind == Found::Toolkit) having = passes_.having(cudaFacts(), cudaFacts().releasesWithHeader(found.name));
    if (found.kind == Found::Windows) having = passes_.windows;
    if (found.kind == Found::OtherVendor && !passes_.command().isNative())
      having = passes_.whereTarget([](const Target& target) { return !target.cuda; });
    if (found.kind == Found::Standard) {
      having = passes_.having(libstdcxxFacts(), libstdcxxFacts().releasesWithHeader(found.name));
      if (!found.name.ends_with(".h") || mingwFacts().isPublicHeader(found.name)) having |= passes_.windows;
    }
    return narrow(having) ? Truth::True : Truth::False;
  }

 private:
  const Passes& passes_;
  const HeaderSearch& search_;
  StringRef path_;
};

class Walker {
 public:
  struct Options {
    /// Whether the toolkit's headers are read like the project's dependencies, and not taken from the facts.
    bool readsToolkit = false;
    /// Says where an #include leads if its macros cannot be expanded.
    const Trace* guide = nullptr;
  };

  Walker(Trace& trace, const HeaderSearch& search, SourceFiles& files, Options options)
      : trace_(trace), search_(search), files_(files), options_(options) {}

  /// Whether an #include of the project's has macros that could not be expanded to a header's name.
  bool hasLostAnInclude() const { return hasLostAnInclude_; }

  Error run() {
    const CompileCommand& command = trace_.passes.command();
    auto main = files_.get(command.file);
    if (!main) return main.takeError();
    record(*main, false, command.namedPath());
    openPaths_.push_back(command.namedPath());
    const State everywhere{trace_.passes.all(), {}};
    for (const auto& define : command.defines) {
      if (define.value) trace_.visibility.define(define.name, everywhere.live);
    }
    for (const std::string& header : command.forcedIncludes) {
      if (Error error = include(*main, nullptr, {header, false}, everywhere, 0)) return error;
    }
    return walk(*main, everywhere, 0);
  }

 private:
  struct State {
    PassSet live;
    PassSet doubtful;
    bool targeted = false;
  };
  struct Conditional {
    State outer;
    /// The passes that may still take a later arm.
    State waiting;
  };

  void record(const SourceFile& file, bool external, const std::string& path) {
    const auto [entry, isNew] = trace_.files.try_emplace(&file);
    if (!isNew) return;
    const size_t regions = file.directives.size() + 1;
    entry->second = {&file, external, std::vector<PassSet>(regions), std::vector<PassSet>(regions),
                     std::vector<bool>(regions)};
    entry->second.openedAs = path;
  }

  /// Calls `visit` once for each group of `passes` that macros cannot tell apart.
  void forEachView(PassSet passes, llvm::function_ref<void(FileScope&)> visit) {
    while (!passes.empty()) {
      FileScope scope(trace_, passes.first(), passes, search_, openPaths_.back());
      visit(scope);
      passes -= scope.agreeing;
    }
  }

  State enterArm(const SourceFile& file, unsigned index, Conditional& conditional) {
    const Directive& directive = file.directives[index];
    State& waiting = conditional.waiting;
    if (!directive.hasCondition()) return std::exchange(waiting, {});
    Decision now;
    const std::vector<Token> condition = directive.condition();
    forEachView(waiting.live, [&](FileScope& scope) {
      const Truth truth = evaluate(condition, scope);
      now.targeted |= scope.consultedTarget;
      for (const StringRef macro : scope.unseenVersionMacros) now.withoutVersionHeader[macro] |= scope.agreeing;
      now.passesWhere(truth) |= scope.agreeing;
    });
    // Meeting an include guard again is no new decision.
    if (index > 0 || file.guard.empty()) {
      Decision& decision = trace_.files[&file].decisions[index];
      decision.whenTrue |= now.whenTrue;
      decision.whenFalse |= now.whenFalse;
      decision.undecided |= now.undecided;
      decision.targeted |= now.targeted;
      for (const auto& [macro, passes] : now.withoutVersionHeader) decision.withoutVersionHeader[macro] |= passes;
    }
    waiting.doubtful |= now.undecided;
    waiting.live -= now.whenTrue;
    waiting.targeted |= now.targeted;
    return {now.whenTrue | now.undecided, waiting.doubtful & (now.whenTrue | now.undecided), waiting.targeted};
  }

  void bind(const SourceFile& file, const Directive& directive, const State& state) {
    if (directive.tokens.empty()) return;
    const StringRef name = directive.tokens.front().text;
    const bool defines = directive.macro.has_value();
    trace_.macros.set(name, defines ? MacroState{Truth::True, &*directive.macro} : MacroState(), state.live);
    // A guard must hold even so, or a header that includes itself would never end.
    if (!state.doubtful.empty() && name != file.guard) trace_.macros.set(name, {Truth::Unknown}, state.doubtful);
    if (defines) trace_.visibility.define(name, state.live);
  }

  /// The header that the directive names in the guide, if that is the same for all of `passes` that read it there.
  std::optional<HeaderName> headerInGuide(const Directive& directive, const PassSet& passes) const {
    if (options_.guide == nullptr) return std::nullopt;
    std::optional<HeaderName> header;
    for (const Inclusion& inclusion : options_.guide->inclusions) {
      if (inclusion.directive != &directive || !inclusion.passes.intersects(passes)) continue;
      if (header && header->name != inclusion.written.name) return std::nullopt;
      header = inclusion.written;
    }
    return header;
  }

  /// Thousands of torch's headers include the same few. Once a dependency has included one that is read only once, no
  /// later #include of it changes anything.
  Error includeUnlessSettled(const SourceFile& file, const Directive& directive, const HeaderName& header,
                             const State& state, unsigned depth) {
    PassSet& settled = settled_[header.name];
    if (state.live.isSubsetOf(settled)) return Error::success();
    if (Error error = include(file, &directive, header, state, depth)) return error;
    const FoundHeader found = search_.find(header, "");
    if (found.kind != Found::Project && found.kind != Found::External && !options_.readsToolkit) settled |= state.live;
    if (found.kind == Found::External) settled |= includedOnce_[&llvm::cantFail(files_.get(found.path))];
    return Error::success();
  }

  Error includeAsWritten(const SourceFile& file, const Directive& directive, const State& state, unsigned depth) {
    if (const auto header = HeaderName::parse(directive.tokens)) {
      const bool mayRepeat = header->angled && directive.keyword == "include" && trace_.files[&file].external;
      return mayRepeat ? includeUnlessSettled(file, directive, *header, state, depth)
                       : include(file, &directive, *header, state, depth);
    }
    std::vector<std::pair<HeaderName, PassSet>> headers;
    forEachView(state.live, [&](FileScope& scope) {
      auto header = HeaderName::parse(expand(directive.tokens, scope));
      if (!header) header = headerInGuide(directive, scope.agreeing);
      hasLostAnInclude_ |= !header && !trace_.files[&file].external;
      // Under the macro's own name, it is reported as a header that cannot be found.
      if (!header && !directive.tokens.empty()) header = HeaderName{directive.tokens.front().text.str(), true};
      if (header) headers.emplace_back(*header, scope.agreeing);
    });
    for (const auto& [header, passes] : headers) {
      if (Error error = include(file, &directive, header, {passes, passes & state.doubtful, state.targeted}, depth))
        return error;
    }
    return Error::success();
  }

  Error include(const SourceFile& from, const Directive* directive, const HeaderName& header, const State& state,
                unsigned depth) {
    FoundHeader found =
        search_.find(header, openPaths_.back(), directive != nullptr && directive->keyword == "include_next");
    if (options_.readsToolkit && found.kind == Found::Toolkit && !found.path.empty()) found.kind = Found::External;
    if (found.kind == Found::Toolkit) trace_.visibility.include(cudaFacts(), found.name, state.live);
    if (found.kind == Found::Standard) trace_.visibility.include(libstdcxxFacts(), found.name, state.live);
    if (found.kind == Found::Windows) trace_.visibility.include(mingwFacts(), found.name, state.live);
    if (found.kind != Found::Project && bringsInWindowsH(found.name))
      trace_.visibility.include(mingwFacts(), "windows.h", state.live);
    const SourceFile* file = nullptr;
    if (found.kind == Found::Project || found.kind == Found::External) {
      auto source = files_.get(found.path);
      if (!source) return source.takeError();
      file = &*source;
    }
    const bool fromExternal = trace_.files[&from].external;
    const auto [known, isNew] = inclusions_.try_emplace({directive, header.name, file}, trace_.inclusions.size());
    if (isNew) trace_.inclusions.push_back({&from, directive, header, found, file});
    trace_.inclusions[known->second].passes |= state.live;
    if (file == nullptr) return Error::success();
    if (depth == kIncludeDepthLimit) {
      return failure("includes nest more than {0} deep at {1}; is an include guard missing?", kIncludeDepthLimit,
                     displayPath(file->path));
    }
    record(*file, found.kind == Found::External || (fromExternal && !header.angled), found.path);
    const PassSet live = state.live - includedOnce_[file];
    if (live.empty()) return Error::success();
    openPaths_.push_back(found.path);
    Error error = walk(*file, {live, live & state.doubtful, state.targeted}, depth + 1);
    openPaths_.pop_back();
    return error;
  }

  Error walk(const SourceFile& file, State state, unsigned depth) {
    std::vector<Conditional> open;
    for (unsigned index = 0;; ++index) {
      FileTrace& entry = trace_.files[&file];
      entry.live[index] |= state.live;
      entry.doubtful[index] |= state.doubtful;
      if (state.targeted) entry.targeted[index] = true;
      if (index == file.directives.size()) return Error::success();
      if (++directivesRead_ > kDirectiveLimit)
        return failure("preprocessing takes more than {0} directives", kDirectiveLimit);
      const Directive& directive = file.directives[index];
      if (directive.kind == Kind::If) open.push_back({state, state});
      if (directive.opensArm()) {
        state = enterArm(file, index, open.back());
        if (state.live.empty()) index = directive.next - 1;
      } else if (directive.kind == Kind::Endif) {
        state = std::move(open.back().outer);
        open.pop_back();
      } else if (directive.kind == Kind::Define || directive.kind == Kind::Undef) {
        bind(file, directive, state);
      } else if (directive.kind == Kind::Include) {
        if (Error error = includeAsWritten(file, directive, state, depth)) return error;
      } else if (directive.kind == Kind::Pragma && directive.tokens.size() == 1 &&
                 directive.tokens.front().is("once")) {
        includedOnce_[&file] |= state.live;
      }
    }
  }

  Trace& trace_;
  const HeaderSearch& search_;
  SourceFiles& files_;
  Options options_;
  bool hasLostAnInclude_ = false;
  std::map<const SourceFile*, PassSet> includedOnce_;
  llvm::StringMap<PassSet> settled_;
  std::map<std::tuple<const Directive*, std::string, const SourceFile*>, size_t> inclusions_;
  /// The path by which each file of the include stack was opened.
  Strings openPaths_;
  size_t directivesRead_ = 0;
};

}  // namespace

PassSet& Decision::passesWhere(Truth truth) {
  if (truth == Truth::Unknown) return undecided;
  return truth == Truth::True ? whenTrue : whenFalse;
}

PassSet FileTrace::reaching(const Directive& directive) const {
  const size_t index = &directive - source->directives.data();
  return live[index] - doubtful[index];
}

const FileTrace* Trace::find(const SourceFile* file) const {
  const auto* found = files.find(file);
  return found == files.end() ? nullptr : &found->second;
}

PassSet Trace::passesMissing(const Inclusion& inclusion) const {
  const FileTrace& from = *find(inclusion.from);
  if (from.external) return {};
  PassSet reaching =
      inclusion.directive == nullptr ? inclusion.passes : inclusion.passes & from.reaching(*inclusion.directive);
  switch (inclusion.found.kind) {
    case Found::Missing:
      return reaching;
    case Found::Windows:
      return isSurelyWindowsHeader(inclusion.written) ? PassSet() : reaching - passes.windows;
    case Found::OtherVendor:
      // Where they are not read, the facts speak for HIP's headers, and nothing does for SYCL's.
      if (passes.command().isNative() || !startsWithAny(inclusion.found.name, {"hip", "roc"})) return reaching;
      return reaching - passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Hip; });
    default:
      return {};
  }
}

std::vector<Note> Trace::includeChain(const SourceFile* file, const PassSet& wanted) const {
  std::vector<Note> chain;
  auto limit = inclusions.end();
  while (file != &mainFile()) {
    limit = std::find_if(inclusions.begin(), limit,
                         [&](const Inclusion& step) { return step.file == file && step.passes.intersects(wanted); });
    if (limit == inclusions.end() || limit->file != file || limit->directive == nullptr) break;
    chain.push_back({limit->from->locate(*limit->directive), "included from"});
    file = limit->from;
  }
  return chain;
}

Expected<std::unique_ptr<Trace>> traceFile(const Passes& passes, const HeaderSearch& search, SourceFiles& files) {
  auto trace = std::make_unique<Trace>(passes);
  Walker walker(*trace, search, files, {});
  if (Error error = walker.run()) return error;
  if (!walker.hasLostAnInclude()) return trace;

  // The facts lack the toolkit's private macros, and libraries that extend Thrust build paths from those.
  Trace guide(passes);
  if (Error error = Walker(guide, search, files, {.readsToolkit = true}).run()) return error;
  auto guided = std::make_unique<Trace>(passes);
  if (Error error = Walker(*guided, search, files, {.guide = &guide}).run()) return error;
  return guided;
}

}  // namespace cuvet
