#include "build/cmake_lexer.h"

#include <optional>

namespace cuvet {
namespace {

class Lexer {
 public:
  explicit Lexer(StringRef text) : text_(text), rest_(text) {}

  Expected<std::vector<CmakeCommand>> run() {
    std::vector<CmakeCommand> commands;
    int depth = 0;
    for (skipSpace(); !rest_.empty(); skipSpace()) {
      // In a template for configure_file, `@NAME@` may stand for whole commands.
      if (rest_.consume_front("@")) {
        rest_ = rest_.split('@').second;
        continue;
      }
      const unsigned start = offset();
      const StringRef name = rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
      rest_ = rest_.drop_front(name.size()).ltrim(" \t");
      if (name.empty() || !rest_.consume_front("(")) return malformed("a command was expected");
      CmakeCommand& command = commands.emplace_back(name.lower());
      if (Error error = readArguments(command)) return error;
      command.offset = start;
      command.end = offset();
      if (isOneOf(command.name, {"endif", "endforeach", "endwhile", "endfunction", "endmacro"})) --depth;
      command.isInBlock = depth > 0;
      if (isOneOf(command.name, {"if", "foreach", "while", "function", "macro"})) ++depth;
    }
    return commands;
  }

 private:
  unsigned offset() const { return text_.size() - rest_.size(); }

  Error malformed(StringRef problem) const {
    return failure("on line {0}, {1}", text_.take_front(offset()).count('\n') + 1, problem);
  }

  /// The `]=]` that closes the `[=[` at which the text stands, with as many `=`.
  std::optional<std::string> closingBracket() const {
    if (!rest_.starts_with("[")) return std::nullopt;
    const StringRef equals = rest_.drop_front().take_while([](char c) { return c == '='; });
    if (!rest_.substr(equals.size() + 1).starts_with("[")) return std::nullopt;
    return fmt("]{0}]", equals);
  }

  StringRef takeBracketed(StringRef closing) {
    const auto [inside, after] = rest_.drop_front(closing.size()).split(closing);
    rest_ = after;
    return inside;
  }

  /// Comments too.
  void skipSpace() {
    for (rest_ = rest_.ltrim(); rest_.consume_front("#"); rest_ = rest_.ltrim()) {
      if (const auto closing = closingBracket()) {
        takeBracketed(*closing);
      } else {
        rest_ = rest_.split('\n').second;
      }
    }
  }

  Error readArguments(CmakeCommand& command) {
    for (int depth = 1;;) {
      skipSpace();
      if (rest_.empty()) return malformed(fmt("{0}( is not closed", command.name));
      if (rest_.front() == '(') ++depth;
      if (rest_.front() == ')') --depth;
      const unsigned start = offset();
      std::string value = takeArgument();
      if (depth == 0) return Error::success();
      command.arguments.push_back({std::move(value), start, offset() - start});
    }
  }

  std::string takeArgument() {
    if (rest_.consume_front("(")) return "(";
    if (rest_.consume_front(")")) return ")";
    if (const auto closing = closingBracket()) {
      StringRef inside = takeBracketed(*closing);
      inside.consume_front("\r");
      inside.consume_front("\n");
      return inside.str();
    }
    return rest_.consume_front("\"") ? takeQuoted() : takeUnquoted();
  }

  /// From after the opening quote.
  std::string takeQuoted() {
    std::string value;
    while (!rest_.empty() && !rest_.consume_front("\"")) {
      const bool isContinuation = rest_.consume_front("\\\n") || rest_.consume_front("\\\r\n");
      if (!isContinuation) takeCharacter(value);
    }
    return value;
  }

  /// Older scripts have quotes inside such an argument, as in -DNAME="a b", and CMake keeps them.
  std::string takeUnquoted() {
    std::string value;
    while (!rest_.empty() && !llvm::isSpace(rest_.front()) && !StringRef("()#").contains(rest_.front())) {
      if (rest_.consume_front("\"")) {
        value += '"' + takeQuoted() + '"';
      } else {
        takeCharacter(value);
      }
    }
    return value;
  }

  void takeCharacter(std::string& value) {
    const bool isEscaped = rest_.size() > 1 && rest_.consume_front("\\");
    const char character = rest_.front();
    rest_ = rest_.drop_front();
    const size_t control = StringRef("nrt").find(character);
    if (isEscaped && control != StringRef::npos) {
      value += StringRef("\n\r\t")[control];
      return;
    }
    if (isEscaped && (character == ';' || llvm::isAlnum(character))) value += '\\';
    value += character;
  }

  StringRef text_;
  StringRef rest_;
};

}  // namespace

Strings CmakeCommand::items(size_t first) const {
  Strings list;
  for (const CmakeArgument& argument : llvm::drop_begin(arguments, std::min(first, arguments.size()))) {
    for (const StringRef item : splitOn(argument.value, ';')) list.push_back(item.str());
  }
  return list;
}

Expected<std::vector<CmakeCommand>> lexCmake(StringRef text) { return Lexer(text).run(); }

}  // namespace cuvet
