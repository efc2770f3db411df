#include "logs/diagnostic.h"

#include <re2/re2.h>

#include "support/text.h"

namespace cuvet {
namespace {

constexpr unsigned kDetailLineLimit = 40;
constexpr size_t kFrameLimit = 64;

struct Pattern : RE2 {
  explicit Pattern(const char* text) : RE2(text, RE2::Latin1) {}
};

LogDiagnostic::Level levelOf(StringRef word) {
  return word.contains_insensitive("warn") || word.contains_insensitive("remark") ? LogDiagnostic::Level::Warning
                                                                                  : LogDiagnostic::Level::Error;
}

std::optional<LogDiagnostic> parseHead(re2::StringPiece line) {
  // nvcc's front end and MSVC, which may be localised and is then known by its code.
  static const Pattern kParenthesised(
      R"(^\s*(.+?)\((\d{1,9})(?:,(\d{1,9}))?\)\s*:\s*(?i:((?:fatal |catastrophic |internal )?error|warning|remark)\s*(#\d+(?:-D)?|[A-Z]+\d\w*|G[0-9A-F]{8})?|([^:]{1,30}?) (C\d{4}))\s*:\s*(.*))");
  static const Pattern kColons(
      R"(^\s*((?:[A-Za-z]:)?[^:]+):(\d{1,9}):(?:(\d{1,9}):)?\s*((?:fatal |internal compiler )?error|warning|ERROR)\s*:\s*(.*))");
  static const Pattern kPtxas(R"(^\s*ptxas (.*), line (\d{1,9}); (error|fatal|warning)\s*:\s*(.*))");
  static const Pattern kTool(
      R"(^\s*(?:(?:[A-Za-z]:)?\S*[/\\])?([\w.+<>-]+?(?:\([^)]*\))?)\s*:?\s+(?i:(?:command[ -]line )?(fatal error|error|fatal|warning))\s*([A-Z]+\d+)?\s*:\s*(.*))");
  static const Pattern kBare(R"(^\s*(?i:((?:fatal )?error))\s*(#\d+(?:-D)?|[A-Z]+\d+)?\s*:\s+(.*))");
  static const Pattern kLinker(
      R"((undefined reference to .*|multiple definition of .*|relocation truncated to fit.*|cannot find -l.*|hidden symbol .* isn't defined))");
  static const Pattern kCmake(
      R"(^\s*CMake (Error|Warning)(?: (?:at|in) (.+?)(?::(\d{1,9}))?(?: \(\w+\))?)?:(?:\s+(.*)|$))");
  static const Pattern kPython(R"(^\s*(?:[\w.]+\.)?(\w*(?:Error|Exception)): (.*))");

  LogDiagnostic found;
  std::array<std::string, 5> parts;
  auto& [number, column, level, localisedLevel, localisedCode] = parts;
  if (RE2::PartialMatch(line, kParenthesised, &found.place.file, &number, &column, &level, &found.code, &localisedLevel,
                        &localisedCode, &found.message)) {
    if (StringRef(localisedLevel).equals_insensitive("note")) return std::nullopt;
    if (level.empty()) {
      found.code = localisedCode;
      level = localisedCode >= "C4000" && localisedCode < "C7000" ? "warning" : "error";
    }
  } else if (RE2::PartialMatch(line, kPtxas, &found.detail, &number, &level, &found.message)) {
    found.tool = "ptxas";
    found.detail = "";
    number = "";
  } else if (RE2::PartialMatch(line, kCmake, &level, &found.place.file, &number, &found.message)) {
    found.tool = "cmake";
  } else if (RE2::PartialMatch(line, kLinker, &found.message)) {
    found.tool = "ld";
  } else if (!RE2::PartialMatch(line, kColons, &found.place.file, &number, &column, &level, &found.message) &&
             !RE2::PartialMatch(line, kBare, &level, &found.code, &found.message) &&
             !RE2::PartialMatch(line, kTool, &found.tool, &level, &found.code, &found.message) &&
             !RE2::PartialMatch(line, kPython, &found.tool, &found.message)) {
    return std::nullopt;
  }
  found.level = levelOf(level);
  StringRef(number).getAsInteger(10, found.place.line);
  StringRef(column).getAsInteger(10, found.place.column);
  return found;
}

}  // namespace

bool LogDiagnostic::isEcho() const {
  return place.line == 0 &&
         containsAny(message,
                     {"failed with exit", "exit status", "subprocess", "Error compiling objects", "build stopped",
                      "aborted due to", "ld returned", "exited with code", "Failed building wheel",
                      "Could not build wheels", "backend returned", "too many errors", "metadata-generation-failed",
                      "legacy-install-failure", "failed-wheel-build", "Failed to build"});
}

void DiagnosticParser::begin(LogDiagnostic diagnostic, size_t number) {
  finish();
  diagnostic.logLine = number;
  diagnostic.isInstantiated = !framesAhead_.empty();
  diagnostic.frames = std::exchange(framesAhead_, {});
  currentIncludes_ = std::exchange(includesAhead_, {});
  current_ = std::move(diagnostic);
  detailLines_ = 0;
}

void DiagnosticParser::feed(StringRef text, size_t number) {
  static const Pattern kFrameAhead(
      R"(^(?:In file included from |\s+from )(.+?):(\d{1,9})[:,]|^(.+?):(\d{1,9}):\d+:\s+(?:recursively )?required )");
  static const Pattern kFrameBehind(
      R"(at line (\d{1,9}) of (\S.*?)\s*$|^\s*([^\s(].*?)[:(](\d{1,9})(?:[:,]\d+)?\)?\s*: (?:note: )?(?:in instantiation|see reference|while |called by|here$|\s*message))");
  const re2::StringPiece line(text.data(), text.size());
  if (auto head = parseHead(line)) return begin(std::move(*head), number);
  std::array<std::string, 4> groups;
  auto& [first, second, third, fourth] = groups;
  const auto placeOf = [](const std::string& file, StringRef digits) {
    return LogPlace{file, static_cast<unsigned>(std::stoul(digits.str()))};
  };
  if (RE2::PartialMatch(line, kFrameAhead, &first, &second, &third, &fourth)) {
    std::vector<LogPlace>& ahead = first.empty() ? framesAhead_ : includesAhead_;
    if (ahead.size() < kFrameLimit) ahead.push_back(first.empty() ? placeOf(third, fourth) : placeOf(first, second));
    return;
  }
  if (!current_) return;
  if (RE2::PartialMatch(line, kFrameBehind, &first, &second, &third, &fourth) &&
      current_->frames.size() < kFrameLimit) {
    current_->frames.push_back(first.empty() ? placeOf(third, fourth) : placeOf(second, first));
  }
  if (text.contains("note:")) {
    framesAhead_.clear();
    includesAhead_.clear();
  }
  const bool continues = text.empty() || llvm::isSpace(text.front()) || current_->message.empty() ||
                         text.contains("note:") || text.ends_with(": here");
  if (!continues) return finish();
  if (text.trim().empty() || ++detailLines_ > kDetailLineLimit) return;
  // CMake's first line has only the place, and a terminal may wrap any line there.
  std::string& destination = current_->message.empty() ? current_->message : current_->detail;
  destination += (destination.empty() ? "" : "\n") + text.trim().str();
}

void DiagnosticParser::finish() {
  if (!current_) return;
  llvm::append_range(current_->frames, currentIncludes_);
  emit_(std::move(*current_));
  current_.reset();
}

std::vector<LogDiagnostic> errorsIn(StringRef output) {
  std::vector<LogDiagnostic> errors;
  DiagnosticParser parser([&](LogDiagnostic diagnostic) {
    if (diagnostic.level == LogDiagnostic::Level::Error) errors.push_back(std::move(diagnostic));
  });
  size_t number = 0;
  for (const StringRef line : llvm::split(output, '\n')) parser.feed(line.rtrim('\r').take_front(4096), ++number);
  parser.finish();
  return errors;
}

}  // namespace cuvet
