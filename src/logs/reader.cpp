#include "logs/reader.h"

#include <llvm/Support/FileSystem.h>
#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {
namespace {

constexpr size_t kLineLimit = 4096;
constexpr size_t kErrorLimit = 300;
constexpr size_t kExcerptLimit = 2000;
constexpr size_t kSurroundingsLimit = size_t{256} << 10;
/// A short paste may be a fragment with no telling word, so every one of its lines is kept.
constexpr size_t kLinesAlwaysKept = 40;
constexpr unsigned kFollowedLines = 12;

std::string undecorated(StringRef raw) {
  static const RE2 kColour(R"(\x1b\[[0-9;?]*[A-Za-z])", RE2::Latin1);
  static const RE2 kPrefix(
      R"(^(?:\s*(?:\d{4}-\d\d-\d\dT[\d:.]+Z |\[?\d\d:\d\d:\d\d(?:\.\d+)?\]? |\d+>|#\d+ [\d.]+ |\d+\.\d+ |\[build\] |##\[\w+\]|\[[\d:TZ.-]{15,}\] ))+)",
      RE2::Latin1);
  static const RE2 kProject(R"(\s\[[^\[\]]*\.vcxproj\]\s*$)", RE2::Latin1);
  std::string line = raw.str();
  for (const RE2* decoration : {&kColour, &kPrefix, &kProject}) RE2::GlobalReplace(&line, *decoration, "");
  return line;
}

std::string sourceNamedIn(StringRef line) {
  return firstMatch(line, R"re((?:-c "?|source file |cu -?c? ?"?|\s")([^\s"]+\.cu)(?:["\s]|\.\.\.|$))re").value_or("");
}

void appendPlain(std::string& text, StringRef line) {
  static const RE2 kQuote(R"(['`]|\xE2\x80[\x98\x99\x9C\x9D])", RE2::Latin1);
  std::string plain = line.trim().take_front(1500).str();
  RE2::GlobalReplace(&plain, kQuote, "\"");
  text += (text.empty() ? "" : " ") + plain;
}

}  // namespace

LogReader::LogReader()
    : parser_([this](LogDiagnostic diagnostic) {
        const auto excerpt = llvm::find_if(llvm::reverse(log_.excerpts),
                                           [&](const Excerpt& one) { return one.logLine <= diagnostic.logLine; });
        if (diagnostic.level != LogDiagnostic::Level::Error || excerpt == log_.excerpts.rend() || excerpt->error)
          return;
        if (++errors_ == 1) log_.surroundings += lastCommand_ + "\n";
        excerpt->source = sourceNamedIn(compiling_);
        excerpt->error = std::move(diagnostic);
      }) {}

void LogReader::noteOutcome(StringRef line) {
  if (runs_.noteSuccess(line, number_)) passedAt_ = number_;
  const std::optional<FailureSign> sign = failureSignIn(line);
  if (!sign || line.contains("(ignored)")) return;
  forgetPassingTrouble();
  if (!log_.sign) log_.signLine = number_;
  if (!log_.sign || log_.sign->isWeak) log_.sign = sign;
  lastSignAt_ = number_;
}

void LogReader::forgetPassingTrouble() {
  const bool wentOn = passedAt_ > lastSignAt_ || number_ - lastSignAt_ > kLinesAlwaysKept;
  if (log_.sign && log_.sign->isWeak && wentOn) log_.sign.reset();
}

void LogReader::takeLine(StringRef raw) {
  static const RE2 kGrave(
      R"((?i)(?:^|[^\w-]|[a-z]{4})error\b|fatal|undefined ref|multiple def|relocation trunc|hidden symbol|cannot find|/ld: |\b(?:C|LNK|D)\d{4}\b|Exception:|no kernel image|unsupported|insufficient|#20280|[a-z]Error: |recompile with -fPIC|undefined symbol|cannot open shared|' not found \(required)",
      RE2::Latin1);
  static const RE2 kAlarming(
      kGrave.pattern() +
          R"(|\*\*\* |fail|killed|\bfault|abort|not found|recognized as|traceback|terminate call|errno |winerror|illegal instr|could ?n.t|can.?n?.t |unable to|no such file|success|succeeded|\[100%\]|files have been written|incomplete|exited with code|no solution|unmet dep|found: NO|no device of|is too long|^E: |^Installed \d)",
      RE2::Latin1);
  static const RE2 kTelling(
      R"(nvcc|CUDA|cudart_static|cl\.exe|MSVC|identification|hipcc|rocm|icpx|clang|site-packages|Meson|Retry|generator)",
      RE2::Latin1);
  static const RE2 kFrame(R"(^(?:In file included|\s+from )|required from)", RE2::Latin1);
  ++number_;
  runs_.noteStart(raw, number_);
  const re2::StringPiece piece(raw.data(), raw.size());
  const bool isAlarming = RE2::PartialMatch(piece, kAlarming);
  if (!isAlarming && errors_ == 0 && RE2::PartialMatch(piece, kTelling)) {
    lastCommand_.assign(raw.begin(), raw.end());
    if (raw.contains(".cu")) compiling_ = lastCommand_;
    if (log_.surroundings.size() < kSurroundingsLimit) log_.surroundings += lastCommand_ + "\n";
  }
  const bool isKept = isAlarming || number_ <= kLinesAlwaysKept;
  if (!isKept && linesToFollow_ == 0 && !RE2::PartialMatch(piece, kFrame)) return;
  const std::string line = undecorated(raw);
  // A flood of warnings must not crowd out the error that follows it.
  if (log_.excerpts.size() >= kExcerptLimit) {
    log_.excerpts.erase(std::remove_if(log_.excerpts.begin(), log_.excerpts.end() - 1,
                                       [&](const Excerpt& one) { return !one.error && one.logLine != log_.signLine; }),
                        log_.excerpts.end() - 1);
  }
  if (isAlarming) noteOutcome(line);
  // A line that only sounds bad stays with the message that it continues.
  const bool continues = linesToFollow_ > 0 && log_.signLine != number_ && !RE2::PartialMatch(piece, kGrave);
  if (isKept && !continues && (isAlarming || linesToFollow_ == 0)) {
    log_.excerpts.push_back({number_});
    linesToFollow_ = kFollowedLines;
  }
  if (linesToFollow_ > 0) appendPlain(log_.excerpts.back().text, line);
  parser_.feed(line, number_);
  if (linesToFollow_ == 1) parser_.finish();
  if (linesToFollow_ > 0) --linesToFollow_;
}

void LogReader::feedText(StringRef text) {
  while (!text.empty() && errors_ < kErrorLimit) {
    const size_t end = text.find('\n');
    line_ += text.take_front(end).take_front(kLineLimit - line_.size());
    if (end == StringRef::npos) return;
    takeLine(StringRef(line_).rtrim('\r'));
    line_.clear();
    text = text.drop_front(end + 1);
  }
}

bool LogReader::feed(StringRef bytes) {
  if (!std::exchange(started_, true)) {
    // A terminal's capture may hold a few.
    constexpr size_t kToleratedNulls = 4;
    encoding_ = Encoding::of(bytes);
    bytes.consume_front(encoding_.mark());
    isBinary_ = !encoding_.isUtf16() && looksBinary(bytes, kToleratedNulls);
  }
  if (isBinary_) return false;
  if (!encoding_.isUtf16()) {
    feedText(bytes);
    return errors_ < kErrorLimit;
  }
  // A piece may end within a character; the rest of that waits for the next one.
  undecoded_ += bytes;
  const StringRef whole = encoding_.decodableStart(undecoded_);
  const auto text = llvm::expectedToOptional(encoding_.decode(whole));
  undecoded_.erase(0, whole.size());
  isBinary_ = !text;
  feedText(text.value_or(""));
  return !isBinary_ && errors_ < kErrorLimit;
}

Expected<Log> LogReader::finish() {
  if (isBinary_) return failure("it {0}", kNotText);
  if (!line_.empty()) takeLine(line_);
  parser_.finish();
  forgetPassingTrouble();
  llvm::erase_if(log_.excerpts, [&](const Excerpt& one) {
    const size_t end = runs_.passedRunAround(one.logLine);
    return end != 0 && (!log_.sign || log_.signLine > end);
  });
  log_.isFragment = number_ <= kLinesAlwaysKept;
  return std::move(log_);
}

Expected<Log> readLog(const std::string& path) {
  namespace fs = llvm::sys::fs;
  const auto unreadable = [&](Error error) {
    return failure("cannot read {0}: {1}", path == "-" ? "standard input" : path, toString(std::move(error)));
  };
  auto file = path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file) return unreadable(file.takeError());
  LogReader reader;
  std::vector<char> buffer(size_t{1} << 20);
  for (bool wanted = true;;) {
    auto size = fs::readNativeFile(*file, buffer);
    if (!size) return unreadable(size.takeError());
    wanted = wanted && *size > 0 && reader.feed({buffer.data(), *size});
    // A build that writes into the pipe must be left to finish.
    if (*size == 0 || (!wanted && path != "-")) break;
  }
  auto log = reader.finish();
  if (!log) return unreadable(log.takeError());
  return log;
}

}  // namespace cuvet
