#include "logs/causes.h"

#include <re2/re2.h>

#include "facts/knowledge.h"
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
                        std::make_unique<RE2>(squeezed(signature.context), options)});
      }
    }
  }

  void match(const std::string& excerpt, const std::string& wholeLog, const BuildEnvironment& environment,
             std::vector<Cause>& causes) const {
    const std::string text = squeezed(excerpt);
    for (const auto& [entry, signature, pattern, context] : all_) {
      if (!RE2::PartialMatch(text, *pattern)) continue;
      const auto agreement = environment.agreement(signature->when);
      if (!agreement || !RE2::PartialMatch(wholeLog, *context)) continue;
      causes.push_back(
          {entry->name, entry->summary, entry->help, entry->targets, 20 + signature->weight + (2 * *agreement)});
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
      R"((?i)^/usr/|site-packages|[/\\](cuda[^/\\]*|rocm[^/\\]*|MSVC|cccl|thrust|cub|clang|targets)[/\\])",
      RE2::Latin1);
  return RE2::PartialMatch(path.str(), kLibrary);
}

void locate(Cause& cause, const Excerpt& excerpt) {
  cause.logLine = excerpt.logLine;
  cause.message = excerpt.error ? excerpt.error->message : excerpt.text.substr(0, 200);
  if (!excerpt.error) return;
  cause.place = excerpt.error->place;
  const auto own =
      llvm::find_if(excerpt.error->frames, [](const LogPlace& frame) { return !isLibraryPath(frame.file); });
  if (isLibraryPath(cause.place.file) && own != excerpt.error->frames.end()) cause.place = *own;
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

Cause withoutRule(const Excerpt& excerpt) {
  Cause cause{"", "The first error, which is not a known toolchain fault",
              "mend this error first; those after it may only follow from it"};
  if (containsAny(excerpt.text, {"No such file", "file not found", "annot open", "does not contain a CMakeLists"})) {
    cause.help =
        "a file is missing: fetch the submodules (git submodule update --init --recursive), install the dependency, or "
        "mend the include path";
  } else if (StringRef(excerpt.text).contains("No module named")) {
    cause.help = "install the Python package first; if pip builds in isolation, pass --no-build-isolation";
  }
  locate(cause, excerpt);
  return cause;
}

}  // namespace

std::vector<Cause> findCauses(const Log& log, const BuildEnvironment& environment) {
  static const Signatures kSignatures;
  std::string wholeLog = log.surroundings;
  for (const Excerpt& excerpt : ArrayRef(log.excerpts).take_front(100)) wholeLog += excerpt.text;
  wholeLog = squeezed(std::move(wholeLog));
  const auto isFailure = [](const Excerpt& one) { return one.error && !one.error->isEcho(); };
  auto first = llvm::find_if(log.excerpts, isFailure);
  if (first == log.excerpts.end())
    first = llvm::find_if(log.excerpts, [](const Excerpt& one) { return one.error.has_value(); });
  const bool hasError = first != log.excerpts.end();

  std::vector<Cause> causes;
  for (const Excerpt& excerpt : log.excerpts) {
    // A warning is no failure, unless it is all that was pasted.
    if (causes.size() >= kCauseLimit ||
        (!excerpt.error && log.excerpts.size() > 2 && firstMatch(excerpt.text.substr(0, 300), R"((?i)(\bwarning\b))")))
      continue;
    std::vector<Cause> here;
    const std::unique_ptr<SourceFile> source = &excerpt == std::to_address(first) ? sourceOf(excerpt) : nullptr;
    const std::string text = withSourceLine(excerpt, source.get());
    kSignatures.match(text, wholeLog, environment, here);
    if (auto fromFacts = causeFromFacts(text, environment)) here.push_back(std::move(*fromFacts));
    if (here.empty() && source) {
      if (auto fromSource = causeFromSource(*source, excerpt.error->place.line, missingName(text)))
        here.push_back(std::move(*fromSource));
    }
    llvm::stable_sort(here, [](const Cause& a, const Cause& b) { return a.score > b.score; });
    for (Cause& cause : here) {
      locate(cause, excerpt);
      if (llvm::none_of(causes,
                        [&](const Cause& known) { return known.rule == cause.rule && known.summary == cause.summary; }))
        causes.push_back(std::move(cause));
    }
  }
  // A guess gives way to a later error that is plain.
  std::stable_partition(causes.begin(), causes.end(), [](const Cause& cause) { return cause.score >= 10; });
  if (!hasError || llvm::any_of(causes, [&](const Cause& cause) { return cause.logLine == first->logLine; }))
    return causes;
  // An earlier error of the same statement, or with no place, is part of the same failure. Any other comes first.
  const Cause plain = withoutRule(*first);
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
