#include "jobs/reduce/slicing.h"

#include <clang/Format/Format.h>
#include <llvm/ADT/DenseSet.h>

#include "jobs/reduce/items.h"

namespace cuvet {
namespace {

using Kind = Item::Kind;

bool isConditional(const Item& item) {
  return item.kind == Kind::If || item.kind == Kind::Else || item.kind == Kind::Endif;
}

class Slicer {
 public:
  Slicer(StringRef text, const std::set<unsigned>& lines, bool isBold) : isBold_(isBold) {
    size_t offset = 0;
    unsigned number = 0;
    for (const StringRef line : llvm::split(text, '\n')) {
      if (lines.contains(++number)) pinned_.push_back({offset, offset + line.size()});
      offset += line.size() + 1;
    }
  }

  std::vector<Span> run(const Item& file) {
    // A use comes after its declaration, so from the end few rounds are needed.
    size_t before = 0;
    do {
      before = kept_.size();
      visitChildren(file);
    } while (kept_.size() > before);
    collect(file);
    return std::move(spans_);
  }

 private:
  bool isPinned(const Item& item) const {
    return llvm::any_of(pinned_, [&](const Span& line) { return line.begin < item.end && item.begin < line.end; });
  }

  bool isNeeded(const Item& item, const Item& parent) const {
    if (isPinned(item) || item.kind == Kind::Include || item.kind == Kind::AccessLabel) return true;
    if (parent.kind == Kind::Function && !isPinned(parent)) return false;
    const auto mentions = [&](StringRef word) { return llvm::is_contained(item.mentioned, word); };
    if (mentions("using") && mentions("namespace")) return true;
    const bool hasNameOfClass = !item.declared.empty() && llvm::is_contained(parent.declared, item.declared.front());
    if (parent.kind == Kind::Class && (hasNameOfClass || mentions("operator"))) return !isBold_;
    return llvm::any_of(item.declared, [&](StringRef name) { return names_.contains(name); });
  }

  /// Whether any is kept.
  bool visitChildren(const Item& parent) {
    bool hasKept = false;
    for (const Item& item : llvm::reverse(parent.children)) {
      if (isConditional(item)) names_.insert_range(item.mentioned);
      const bool isKept = item.kind == Kind::Namespace ? visitChildren(item) : isNeeded(item, parent);
      if (!isKept) continue;
      hasKept = true;
      if (kept_.insert(&item).second) names_.insert_range(item.mentioned);
      if (item.kind != Kind::Namespace) visitChildren(item);
    }
    return hasKept;
  }

  /// A conditional goes whole, if nothing in it is kept.
  void collect(const Item& parent) {
    struct Conditional {
      size_t begin;
      size_t spansBefore;
      size_t keptBefore;
    };
    std::vector<Conditional> open;
    size_t kept = 0;
    for (const Item& item : parent.children) {
      if (item.kind == Kind::If) {
        open.push_back({item.begin, spans_.size(), kept});
      } else if (item.kind == Kind::Endif && !open.empty()) {
        if (open.back().keptBefore == kept) {
          spans_.resize(open.back().spansBefore);
          spans_.push_back({open.back().begin, item.end});
        }
        open.pop_back();
      } else if (kept_.contains(&item)) {
        ++kept;
        collect(item);
      } else if (!isConditional(item)) {
        spans_.push_back({item.begin, item.end});
      }
    }
  }

  bool isBold_;
  std::vector<Span> pinned_;
  llvm::DenseSet<const Item*> kept_;
  llvm::DenseSet<StringRef> names_;
  std::vector<Span> spans_;
};

}  // namespace

std::vector<Span> unreferencedSpans(const std::string& text, const std::set<unsigned>& pinned, bool isBold) {
  return Slicer(text, pinned, isBold).run({.kind = Kind::Namespace, .children = itemsOf(lex(text))});
}

std::vector<Span> commentSpans(const std::string& text) {
  std::vector<Span> spans;
  forEachToken(text, /*withComments=*/true, [&](const Token& token) {
    if (token.kind == Token::Kind::Comment) spans.push_back({token.offset, token.end});
  });
  return spans;
}

std::vector<Span> includeSpans(const std::string& text) {
  std::vector<Span> spans;
  for (const Item& item : itemsOf(lex(text))) {
    if (item.kind == Kind::Include) spans.push_back({item.begin, item.end});
  }
  return spans;
}

std::string without(StringRef text, std::vector<Span> spans) {
  std::ranges::sort(spans, {}, &Span::begin);
  std::string rest;
  size_t copied = 0;
  for (const Span& span : spans) {
    rest += text.slice(copied, span.begin);
    copied = span.end;
  }
  rest += text.substr(copied);
  std::string result;
  bool isContinued = false;
  for (const StringRef line : llvm::split(rest, '\n')) {
    if (isContinued || !line.trim().empty()) result += line.rtrim().str() + "\n";
    isContinued = line.rtrim().ends_with('\\');
  }
  return result;
}

std::string laidOut(const std::string& text) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.FixNamespaceComments = false;
  const auto changes = clang::format::reformat(style, text, clang::tooling::Range(0, text.size()));
  const std::string result =
      llvm::expectedToOptional(clang::tooling::applyAllReplacements(text, changes)).value_or(text);
  return std::ranges::equal(lex(text), lex(result), {}, &Token::text, &Token::text) ? result : text;
}

}  // namespace cuvet
