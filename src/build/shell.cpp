#include "build/shell.h"

#include <glob.h>

#include <llvm/ADT/StringMap.h>
#include <re2/re2.h>

#include "build/shell_tokens.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = ShellToken::Kind;
using Tokens = ArrayRef<ShellToken>;

// Past these limits a variable is taken as unknown, so that nested loops and doubling values cannot run away.
constexpr unsigned kDepthLimit = 16;
constexpr size_t kTokenLimit = 2'000'000;
constexpr size_t kExpansionLimit = size_t{64} << 20;

struct Field {
  std::string text;
  bool isUnexpanded = false;
  bool isPattern = false;
};

Strings filesMatching(const std::string& pattern, std::string folder) {
  RE2::GlobalReplace(&folder, R"([\[\]*?\\])", R"(\\\0)");
  glob_t found{};
  Strings files;
  if (glob(joinPath(folder, pattern).c_str(), 0, nullptr, &found) == 0)
    files.assign(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return files;
}

bool isWord(const ShellToken& token, StringRef text) { return token.kind == Kind::Word && token.text() == text; }

/// The length of the body that `tokens` opens with, from its `do` to its `done`.
size_t loopLength(Tokens tokens) {
  size_t depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (isWord(token, "do")) ++depth;
    if (isWord(token, "done") && tokens[index > 0 ? index - 1 : 0].kind != Kind::Word && depth-- <= 1) return index;
  }
  return tokens.size();
}

/// The script of `sh -c SCRIPT` or `eval WORDS`, after whatever launches the shell.
std::optional<std::string> innerScript(ArrayRef<std::string> words) {
  if (words.front() == "eval") return llvm::join(words.drop_front(), " ");
  static const RE2 kScriptFollows("-[a-z]*c[a-z]*");
  const auto fromShell =
      words.drop_until([](StringRef word) { return isOneOf(programName(word), {"sh", "bash", "dash", "zsh", "ksh"}); });
  for (size_t index = 1; index + 1 < fromShell.size(); ++index) {
    if (RE2::FullMatch(fromShell[index], kScriptFollows)) return fromShell[index + 1];
    if (!startsWithAny(fromShell[index], {"-", "pipefail"})) break;
  }
  return std::nullopt;
}

/// The folder of `cmake -E chdir FOLDER` or `env -C FOLDER`.
std::optional<StringRef> folderOfLauncher(ArrayRef<std::string> words) {
  if (words.size() > 3 && words[1] == "-E" && words[2] == "chdir") return words[3];
  if (words.size() < 3 || programName(words[0]) != "env") return std::nullopt;
  if (StringRef option = words[1]; option.consume_front("--chdir=")) return option;
  return words[1] == "-C" ? std::optional<StringRef>(words[2]) : std::nullopt;
}

class Interpreter {
 public:
  explicit Interpreter(const PathResolver& resolve) : resolve_(resolve) {}

  std::vector<ShellCommand> read(Tokens tokens, const std::string& folder) {
    folders_ = {folder};
    run(tokens, 0);
    return std::move(commands_);
  }

 private:
  void run(Tokens tokens, unsigned depth) {
    tokensRead_ += tokens.size();
    std::vector<size_t> subshells;
    while (!tokens.empty()) {
      const Kind kind = tokens.front().kind;
      if (kind == Kind::Word || kind == Kind::Redirection) {
        tokens = runCommand(tokens, depth);
        continue;
      }
      tokens = tokens.drop_front();
      if (kind == Kind::Open) {
        subshells.push_back(folders_.size());
        folders_.push_back(folders_.back());
      } else if (kind == Kind::Close && !subshells.empty()) {
        folders_.resize(std::min(folders_.size(), subshells.back()));
        subshells.pop_back();
      }
    }
  }

  /// Returns the tokens that follow it.
  Tokens runCommand(Tokens tokens, unsigned depth) {
    const std::string first = tokens.front().text();
    if (isOneOf(first, {"if", "case"})) ++openConditions_;
    if (isOneOf(first, {"fi", "esac"}) && openConditions_ > 0) --openConditions_;
    if (isOneOf(first, {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "!", "{", "}"}))
      return tokens.drop_front();
    std::vector<Field> fields;
    for (bool isRedirected = false; !tokens.empty(); tokens = tokens.drop_front()) {
      const ShellToken& token = tokens.front();
      if (token.kind != Kind::Word && token.kind != Kind::Redirection) break;
      if (token.kind == Kind::Word && !isRedirected) expand(token, fields);
      isRedirected = token.kind == Kind::Redirection;
    }
    if (first == "for" && fields.size() > 1 && depth < kDepthLimit) {
      const size_t length = loopLength(tokens);
      runLoop(fields, tokens.take_front(length), depth);
      return tokens.drop_front(length);
    }
    if (!fields.empty() && first != "case" && !runBuiltin(fields)) runProgram(fields, depth);
    return tokens;
  }

  void runLoop(ArrayRef<Field> header, Tokens body, unsigned depth) {
    const std::string& name = header[1].text;
    bool hasUnknownTurn = header.size() == 2;
    for (const Field& value : header.drop_front(std::min<size_t>(header.size(), 3))) {
      if (value.isUnexpanded || tokensRead_ > kTokenLimit) {
        hasUnknownTurn = true;
        continue;
      }
      variables_[name] = value.text;
      run(body, depth + 1);
    }
    variables_.erase(name);
    if (hasUnknownTurn) run(body, depth + 1);
  }

  bool runBuiltin(ArrayRef<Field> fields) {
    const std::string& name = fields.front().text;
    if (name == "pushd") folders_.push_back(folders_.back());
    if (name == "popd" && folders_.size() > 1) folders_.pop_back();
    if (isOneOf(name, {"cd", "pushd"}) && fields.size() > 1)
      folders_.back() = resolve_(fields.back().text, folders_.back());
    if (isOneOf(name, {"cd", "pushd", "popd"})) return true;
    const ArrayRef<Field> assignments = fields.drop_front(name == "export" ? 1 : 0);
    if (!llvm::all_of(assignments, [](const Field& field) { return isAssignment(field.text); })) return false;
    for (const Field& assignment : assignments) {
      const auto [variable, value] = StringRef(assignment.text).split('=');
      variables_[variable] = value.str();
      if (assignment.isUnexpanded || openConditions_ > 0) variables_.erase(variable);
      if (name == "export" && variable.starts_with("NVCC_")) exports_.push_back(assignment);
    }
    return true;
  }

  void runProgram(ArrayRef<Field> fields, unsigned depth) {
    ShellCommand command{.folder = folders_.back()};
    for (const Field& field : llvm::concat<const Field>(ArrayRef(exports_), fields)) {
      if (field.isUnexpanded) command.unexpanded.push_back(command.words.size());
      command.words.push_back(field.text);
    }
    const auto program = ArrayRef(command.words).drop_while(isAssignment);
    if (program.empty()) return;
    if (const auto folder = folderOfLauncher(program)) command.folder = resolve_(*folder, command.folder);
    const auto script = innerScript(program);
    if (!script || depth >= kDepthLimit) {
      commands_.push_back(std::move(command));
      return;
    }
    const Strings outer = std::exchange(folders_, {command.folder});
    run(shellTokens(*script), depth + 1);
    folders_ = outer;
  }

  std::optional<std::string> valueOf(StringRef expansion) {
    // Automake finds a source in the build folder or else in the source folder.
    static const RE2 kSourceFolder(R"(`test -f '([^']*)' \|\| echo '([^']*)'`)", RE2::Latin1);
    std::string file;
    std::string folder;
    if (RE2::FullMatch(expansion.str(), kSourceFolder, &file, &folder))
      return isFile(resolve_(file, folders_.back())) ? "" : folder;
    if (isOneOf(expansion, {"$PWD", "${PWD}", "$(pwd)", "`pwd`"})) return folders_.back();
    if (!expansion.consume_front("$")) return std::nullopt;
    const auto [name, suffix] = expansion.trim("{}").split('%');
    const auto known = variables_.find(name);
    if (known == variables_.end() || suffix.find_first_of("*?[%$") != StringRef::npos) return std::nullopt;
    if ((bytesExpanded_ += known->second.size()) > kExpansionLimit) return std::nullopt;
    StringRef value = known->second;
    value.consume_back(suffix);
    return value.str();
  }

  void expand(const ShellToken& word, std::vector<Field>& fields) {
    const bool splits = !isAssignment(word.text());
    std::vector<Field> pieces(1);
    for (const ShellToken::Part& part : word.parts) {
      const auto value = part.isExpansion ? valueOf(part.text) : part.text;
      pieces.back().isUnexpanded |= !value;
      for (const char c : value.value_or(part.text)) {
        const bool isBare = splits && value && !part.isQuoted;
        if (isBare && llvm::isSpace(c)) {
          pieces.emplace_back();
          continue;
        }
        pieces.back().text += c;
        pieces.back().isPattern |= isBare && (c == '*' || c == '?');
      }
    }
    const bool isQuoted = llvm::any_of(word.parts, [](const ShellToken::Part& part) { return part.isQuoted; });
    for (Field& piece : pieces) {
      const bool isGlob = piece.isPattern && !piece.isUnexpanded && languageOf(piece.text);
      const Strings files = isGlob ? filesMatching(piece.text, folders_.back()) : Strings();
      for (const std::string& file : files) fields.push_back({file});
      if (files.empty() && (isQuoted || !piece.text.empty())) fields.push_back(std::move(piece));
    }
  }

  const PathResolver& resolve_;
  /// The last is the working folder. The others are those to return to.
  Strings folders_;
  llvm::StringMap<std::string> variables_;
  /// The exported variables that nvcc reads.
  std::vector<Field> exports_;
  /// What is assigned under a condition may not hold after it.
  unsigned openConditions_ = 0;
  size_t tokensRead_ = 0;
  size_t bytesExpanded_ = 0;
  std::vector<ShellCommand> commands_;
};

}  // namespace

bool isAssignment(StringRef word) {
  const StringRef rest = word.drop_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
  return rest.size() < word.size() && rest.starts_with("=");
}

std::vector<ShellCommand> readShell(StringRef script, const std::string& folder, const PathResolver& resolve) {
  return Interpreter(resolve).read(shellTokens(script), folder);
}

std::vector<ShellCommand> readShellWords(const Strings& words, const std::string& folder, const PathResolver& resolve) {
  std::vector<ShellToken> tokens;
  for (const std::string& word : words) {
    const bool separates = isOneOf(word, {"&&", ";", "||", "|"});
    tokens.push_back({separates ? Kind::Separator : Kind::Word, {{word, false, true}}});
  }
  return Interpreter(resolve).read(tokens, folder);
}

}  // namespace cuvet
