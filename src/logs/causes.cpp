#include "logs/causes.h"

#include <re2/re2.h>

#include "facts/knowledge.h"
#include "logs/advice.h"
#include "source/language.h"
#include "source/source_file.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr size_t kCauseLimit = 5;

/// Logs wrap lines anywhere, even within a word, so text and patterns are compared with no spaces at all.
std::string squeezed(std::string text) {
  llvm::erase_if(text, llvm::isSpace);
  return text;
}

class Signatures {
 public:
  Signatures() {
    RE2::Options options(RE2::Latin1);
    options.set_case_sensitive(false);
    for (const KnowledgeEntry& entry : knowledgeEntries()) {
      for (const auto& signature : entry.signatures) {
        all_.push_back({&entry, &signature, std::make_unique<RE2>(squeezed(signature.pattern), options),
                        std::make_unique<RE2>(squeezed(StringRef(signature.context).ltrim('!').str()), options)});
      }
    }
  }

  void match(const std::string& excerpt, const std::string& wholeLog, const BuildEnvironment& environment,
             std::vector<Cause>& causes) const {
    const std::string text = squeezed(excerpt);
    for (const auto& [entry, signature, pattern, context] : all_) {
      if (!RE2::PartialMatch(text, *pattern)) continue;
      const auto agreement = environment.agreement(signature->when);
      if (!agreement || RE2::PartialMatch(wholeLog, *context) == signature->context.starts_with('!')) continue;
      causes.push_back(causeOfRule(entry->name, 20 + signature->weight + (2 * *agreement)));
    }
  }

 private:
  struct Compiled {
    const KnowledgeEntry* entry;
    const KnowledgeEntry::Signature* signature;
    std::unique_ptr<RE2> pattern;
    std::unique_ptr<RE2> context;
  };
  std::vector<Compiled> all_;
};

bool isLibraryPath(StringRef path) {
  static const RE2 kLibrary(
      R"((?i)^/usr/|site-packages|Program Files|[/\\](cuda[^/\\]*|rocm[^/\\]*|MSVC|cccl|thrust|cub|clang|targets)[/\\])",
      RE2::Latin1);
  return RE2::PartialMatch(path.str(), kLibrary);
}

/// A header of the compiler, the C library or nvcc itself, which no project's code is meant to break.
bool isSystemHeader(StringRef path) {
  return firstMatch(
             path,
             R"((?i)(include/c\+\+/|/lib/gcc/|^/usr/include/([\w-]+-gnu/|bits/|\w+\.h$)|sysroot/usr/include|MSVC[/\\].*include|Windows Kits|[/\\]crt[/\\]|__clang_\w+\.h))")
      .has_value();
}

void locate(Cause& cause, const Excerpt& excerpt) {
  cause.logLine = excerpt.logLine;
  cause.message =
      excerpt.error && !excerpt.error->message.empty() ? excerpt.error->message : excerpt.text.substr(0, 200);
  if (!excerpt.error) return;
  cause.place = excerpt.error->place;
  if (!cause.place.file.empty() && !isLibraryPath(cause.place.file)) return;
  const auto own =
      llvm::find_if(excerpt.error->frames, [](const LogPlace& frame) { return !isLibraryPath(frame.file); });
  if (own != excerpt.error->frames.end()) {
    cause.place = *own;
  } else if (!excerpt.source.empty() && cause.place.line != 0 && excerpt.error->tool.empty()) {
    cause.place = {excerpt.source};
  }
}

/// The file that the error is in, if it is at hand.
std::unique_ptr<SourceFile> sourceOf(const Excerpt& excerpt) {
  if (!excerpt.error) return nullptr;
  const LogPlace& place = excerpt.error->place;
  if (place.line == 0 || !(languageOf(place.file) || isHeaderFile(place.file)) || !isFile(place.file)) return nullptr;
  return llvm::expectedToOptional(SourceFile::read(place.file)).value_or(nullptr);
}

/// Older compilers do not quote the line that they refuse, and it tells what the error names.
std::string withSourceLine(const Excerpt& excerpt, const SourceFile* source) {
  if (source == nullptr || StringRef(excerpt.error->detail).contains('^')) return excerpt.text;
  return excerpt.text + " " + source->line(excerpt.error->place.line).take_front(500).str();
}

Cause withoutRule(const Excerpt& excerpt, const Log& log) {
  Cause cause{"", "The first error, which is not a known toolchain fault",
              "mend this error first; those after it may only follow from it"};
  if (containsAny(excerpt.text, {"No such file", "file not found", "annot open", "does not contain a CMakeLists"})) {
    cause.help =
        "a file is missing: fetch the submodules (git submodule update --init --recursive), install the dependency, or "
        "mend the include path";
  } else if (StringRef(excerpt.text).contains("No module named")) {
    cause.help = "install the Python package first; if pip builds in isolation, pass --no-build-isolation";
  } else if (StringRef(excerpt.text).contains("No space left")) {
    cause.help = "free some disk space, or point TMPDIR and the build folder at a larger disk";
  } else if (!excerpt.error || excerpt.error->isEcho()) {
    cause.summary = "It failed, and the cause is not in this text";
    cause.help = log.sign ? log.sign->howToSeeMore.str() : "pass the whole output, with the lines above this one";
  }
  locate(cause, excerpt);
  return cause;
}

/// The first error that says more than that something failed, or else the first sign of failure.
const Excerpt* firstFailure(const Log& log) {
  const Excerpt* echo = nullptr;
  for (const Excerpt& excerpt : log.excerpts) {
    if (excerpt.error && !excerpt.error->isEcho()) return &excerpt;
    if (echo == nullptr && (excerpt.error || (log.sign && excerpt.logLine == log.signLine))) echo = &excerpt;
  }
  return echo;
}

/// Likeliest first. Only for the first failure is the source read.
std::vector<Cause> causesOf(const Excerpt& excerpt, bool isFirst, const std::string& wholeLog,
                            const BuildEnvironment& environment) {
  static const Signatures kSignatures;
  const std::unique_ptr<SourceFile> source = isFirst ? sourceOf(excerpt) : nullptr;
  const std::string text = withSourceLine(excerpt, source.get());
  std::vector<Cause> causes;
  kSignatures.match(text, wholeLog, environment, causes);
  const std::optional<Cause> fromFacts = causeFromFacts(text, environment);
  if (fromFacts) causes.push_back(*fromFacts);
  if (auto cause = causeFromComponents(text, environment); cause && (!fromFacts || fromFacts->rule == cause->rule)) {
    // It says the same as a signature of its rule, and says it of this library and this platform.
    for (const Cause& known : causes)
      cause->score = std::max(cause->score, known.rule == cause->rule ? known.score : 0);
    llvm::erase_if(causes, [&](const Cause& known) { return known.rule == cause->rule; });
    causes.push_back(std::move(*cause));
  }
  if (excerpt.error && isSystemHeader(excerpt.error->place.file)) {
    llvm::erase_if(causes, [](const Cause& cause) { return cause.rule == "missing-include"; });
    const bool isInstantiated =
        containsAny(text, {"instantiation", "required from", "No such file"}) || excerpt.error->isInstantiated;
    if (causes.empty() && isFirst && !isInstantiated && environment.facts.contains("compiler"))
      causes.push_back(causeOfRule(
          environment.facts.contains("other_cuda") ? "headers-of-another-toolkit" : "error-in-system-header", 9));
  }
  if (causes.empty() && source) {
    if (auto cause = causeFromSource(*source, excerpt.error->place.line, missingName(text)))
      causes.push_back(std::move(*cause));
  }
  llvm::stable_sort(causes, [](const Cause& a, const Cause& b) { return a.score > b.score; });
  for (Cause& cause : causes) {
    fitAdvice(cause, text, environment);
    locate(cause, excerpt);
  }
  return causes;
}

bool isWarning(const Excerpt& excerpt) {
  const StringRef start = StringRef(excerpt.text).take_front(300);
  if (excerpt.error || start.contains("fatal error")) return false;
  return firstMatch(start, R"((?i)(\bwarning\b|^-- |found: NO|(?:^|\d: )(?-i:[WI]) ))").has_value();
}

}  // namespace

Cause causeOfRule(StringRef rule, int score) {
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  return {entry.name, entry.summary, entry.help, entry.targets, score};
}

std::vector<Cause> findCauses(const Log& log, const BuildEnvironment& environment) {
  const Excerpt* const first = firstFailure(log);
  if (first == nullptr && !log.isFragment) return {};
  std::string wholeLog = log.surroundings;
  for (const Excerpt& excerpt : ArrayRef(log.excerpts).take_front(100)) wholeLog += excerpt.text;
  wholeLog = squeezed(std::move(wholeLog));
  const bool hasError = first != nullptr && first->error && !first->error->isEcho();

  std::vector<Cause> causes;
  for (const Excerpt& excerpt : log.excerpts) {
    // A warning is no cause, unless a short paste has no error.
    if (causes.size() >= kCauseLimit || (isWarning(excerpt) && (hasError || !log.isFragment))) continue;
    for (Cause& cause : causesOf(excerpt, &excerpt == first, wholeLog, environment)) {
      if (llvm::none_of(causes,
                        [&](const Cause& known) { return known.rule == cause.rule && known.summary == cause.summary; }))
        causes.push_back(std::move(cause));
    }
  }
  // A guess gives way to a later error that is plain.
  std::stable_partition(causes.begin(), causes.end(), [](const Cause& cause) { return cause.score >= 10; });
  if (first == nullptr || llvm::any_of(causes, [&](const Cause& cause) { return cause.logLine == first->logLine; }))
    return causes;
  // An earlier error of the same statement, or with no place, is part of the same failure. Any other comes first.
  const Cause plain = withoutRule(*first, log);
  const bool follows =
      !causes.empty() &&
      (plain.place.line == 0 || causes.front().place.line == 0 || isLibraryPath(first->error->place.file) ||
       (plain.place.file == causes.front().place.file &&
        llvm::AbsoluteDifference(plain.place.line, causes.front().place.line) < 3) ||
       plain.logLine > causes.front().logLine);
  if (!follows) causes.insert(causes.begin(), plain);
  return causes;
}

std::vector<Cause> causesInOutput(StringRef output, const Target& target) {
  LogReader reader;
  reader.feed(output);
  const Log log = llvm::expectedToOptional(reader.finish()).value_or(Log());
  BuildEnvironment environment = BuildEnvironment::readFrom(log);
  environment.overrideWith(target);
  return findCauses(log, environment);
}

}  // namespace cuvet
