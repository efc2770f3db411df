#include "jobs/reduce/items.h"

namespace cuvet {
namespace {

using Kind = Item::Kind;

/// Deeper blocks are left whole.
constexpr unsigned kDepthLimit = 64;

std::vector<Item> readItems(ArrayRef<Token> tokens, Kind scope, unsigned depth);

bool startsDirective(const Token& token) { return token.startsLine && token.is("#"); }

ArrayRef<Token> directiveAt(ArrayRef<Token> tokens) {
  return tokens.take_front(1 + tokens.drop_front().take_until(std::mem_fn(&Token::startsLine)).size());
}

void addIdentifiers(std::vector<StringRef>& names, ArrayRef<Token> tokens) {
  for (const Token& token : tokens) {
    if (token.isIdentifier()) names.push_back(token.text);
  }
}

Item readDirective(ArrayRef<Token>& tokens) {
  const ArrayRef<Token> line = directiveAt(tokens);
  tokens = tokens.drop_front(line.size());
  Item item{.begin = line.front().offset, .end = line.back().end};
  const StringRef keyword = line.size() > 1 ? line[1].text : "";
  if (keyword.starts_with("include")) item.kind = Kind::Include;
  if (keyword.starts_with("if")) item.kind = Kind::If;
  if (keyword.starts_with("el")) item.kind = Kind::Else;
  if (keyword == "endif") item.kind = Kind::Endif;
  if (line.size() < 3) return item;
  if (isOneOf(keyword, {"define", "undef"})) item.declared = {line[2].text};
  const bool isGuard = keyword == "ifndef" && tokens.size() > 2 && tokens[1].is("define") && tokens[2].is(line[2].text);
  if (!isGuard) addIdentifiers(item.mentioned, line.drop_front(2));
  return item;
}

/// Reads one declaration or statement. It declares the last name before its first bracket, `=`, `:` or `;`.
class ItemReader {
 public:
  ItemReader(ArrayRef<Token> tokens, Kind scope, unsigned depth) : tokens_(tokens), scope_(scope), depth_(depth) {}

  Item read() {
    while (position_ < tokens_.size() && !hasEnded_) step();
    item_.begin = tokens_.front().offset;
    item_.end = tokens_[position_ - 1].end;
    return std::move(item_);
  }
  size_t length() const { return position_; }

 private:
  bool has(std::initializer_list<StringRef> words) const {
    return llvm::any_of(words, [&](StringRef word) { return llvm::is_contained(words_, word); });
  }
  StringRef before(size_t position) const { return position == 0 ? "" : tokens_[position - 1].text; }
  bool isType() const { return has({"struct", "class", "union", "enum"}) && !hasParameters_; }

  void step() {
    const Token& token = tokens_[position_];
    if (startsDirective(token)) return take(directiveAt(tokens_.drop_front(position_)).size());
    if (token.is("{") && angles_ == 0) return readBraces();
    if (isOneOf(token.text, {"(", "[", "{"})) return readBrackets();
    if (token.is(";")) {
      angles_ = 0;
      hasEnded_ = true;
    }
    if (token.is("<") && !isNamed_ && before(position_) != "operator") ++angles_;
    if (isOneOf(token.text, {">", ">>", ">>>"})) angles_ -= std::min(angles_, token.text.size());
    if (angles_ == 0) noteOuterToken(token);
    take(1);
  }

  void noteOuterToken(const Token& token) {
    if (token.isIdentifier()) {
      words_.push_back(token.text);
      if (!token.is("final") && !isAttribute(token.text)) name_ = position_;
    }
    if (isOneOf(token.text, {"=", ":", ",", ";", "operator"})) declare();
    hasInitializer_ |= token.is("=") && !has({"operator"});
    if (token.is(",") && !hasParameters_ && !isType()) isNamed_ = false;
  }

  static bool isAttribute(StringRef word) {
    return isOneOf(word, {"__attribute__", "__declspec", "__launch_bounds__", "__align__", "alignas", "decltype"});
  }

  void declare() {
    if (std::exchange(isNamed_, true) || !name_) return;
    const StringRef earlier = before(*name_);
    // A call or an assignment declares nothing, and a member's definition outside its class is not needed to compile.
    const bool followsType =
        *name_ > 0 && (tokens_[*name_ - 1].isIdentifier() || isOneOf(earlier, {">", ">>", "*", "&", ","}));
    if ((scope_ == Kind::Function && !followsType) || (earlier == "::" && !has({"using"}))) return;
    item_.declared.push_back(tokens_[*name_].text);
  }

  size_t bracketLength() const { return std::min(closingBracket(tokens_, position_) + 1, tokens_.size()) - position_; }

  void readBrackets() {
    if (angles_ == 0 && name_ && !isAttribute(before(position_))) {
      hasParameters_ |= tokens_[position_].is("(");
      declare();
    }
    take(bracketLength());
  }

  void readBraces() {
    const ArrayRef<Token> block = tokens_.slice(position_, bracketLength());
    const bool isNamespace = has({"namespace"}) || (has({"extern"}) && before(position_).starts_with('"'));
    const bool endsAtSemicolon = isType() || hasInitializer_;
    if (!isNamespace) declare();
    if (has({"enum"}) && isType()) addIdentifiers(item_.declared, block);
    const bool staysWhole = hasInitializer_ || has({"enum", "constexpr", "auto"}) || depth_ == kDepthLimit;
    if (staysWhole || block.size() < 3) {
      take(block.size());
    } else {
      item_.kind = isType() ? Kind::Class : Kind::Function;
      if (isNamespace) item_.kind = Kind::Namespace;
      llvm::append_range(item_.children, readItems(block.drop_front().drop_back(), item_.kind, depth_ + 1));
      position_ += block.size();
    }
    if (isType()) {
      isNamed_ = false;
      name_.reset();
    }
    const StringRef next = position_ < tokens_.size() ? tokens_[position_].text : "";
    hasEnded_ = !endsAtSemicolon && !isOneOf(next, {";", ",", "{", "else", "catch"}) && !has({"do"});
  }

  void take(size_t count) {
    addIdentifiers(item_.mentioned, tokens_.slice(position_, count));
    position_ += count;
  }

  ArrayRef<Token> tokens_;
  Kind scope_;
  unsigned depth_;
  Item item_;
  size_t position_ = 0;
  size_t angles_ = 0;
  /// The identifiers outside all brackets, and the position of the last.
  std::vector<StringRef> words_;
  std::optional<size_t> name_;
  bool isNamed_ = false;
  bool hasParameters_ = false;
  bool hasInitializer_ = false;
  bool hasEnded_ = false;
};

std::vector<Item> readItems(ArrayRef<Token> tokens, Kind scope, unsigned depth) {
  std::vector<Item> items;
  while (!tokens.empty()) {
    if (startsDirective(tokens.front())) {
      items.push_back(readDirective(tokens));
    } else if (tokens.size() > 1 && isOneOf(tokens[0].text, {"public", "protected", "private"}) && tokens[1].is(":")) {
      items.push_back({Kind::AccessLabel, tokens[0].offset, tokens[1].end});
      tokens = tokens.drop_front(2);
    } else {
      ItemReader reader(tokens, scope, depth);
      items.push_back(reader.read());
      tokens = tokens.drop_front(reader.length());
    }
  }
  return items;
}

}  // namespace

std::vector<Item> itemsOf(ArrayRef<Token> tokens) { return readItems(tokens, Kind::Namespace, 0); }

}  // namespace cuvet
