#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// The offsets of each `%` that starts a register's name. A letter before a digit or `[` modifies an operand instead.
std::vector<size_t> unescapedIn(StringRef text) {
  std::vector<size_t> offsets;
  for (size_t at = text.find('%'); at != StringRef::npos; at = text.find('%', at + 2)) {
    const StringRef rest = text.substr(at + 1);
    const bool isModifier = rest.size() > 1 && (llvm::isDigit(rest[1]) || rest[1] == '[');
    if (rest.starts_with("_") || (!rest.empty() && llvm::isAlpha(rest[0]) && !isModifier)) offsets.push_back(at);
  }
  return offsets;
}

/// Where the literals are spelt that a macro also puts somewhere else than in `asm` with operands.
llvm::DenseSet<SourceLocation> literalsUsedElsewhere(const AstContext& context) {
  llvm::DenseSet<SourceLocation> inAsm;
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place&) {
    const auto* literal = dyn_cast<clang::StringLiteral>(statement.getAsmStringExpr());
    if (!statement.isSimple() && literal != nullptr) inAsm.insert(literal->tokloc_begin(), literal->tokloc_end());
  });
  llvm::DenseSet<SourceLocation> spellings;
  for (const clang::Token& token : context.unit.tokens) {
    if (token.is(tok::string_literal) && token.getLocation().isMacroID() && !inAsm.contains(token.getLocation()))
      spellings.insert(context.unit.sources().getSpellingLoc(token.getLocation()));
  }
  return spellings;
}

/// Nothing unless each of the `count` signs is found in a literal as it is written.
std::optional<Fix> escapeAll(const AstContext& context, const clang::StringLiteral& literal, size_t count) {
  Fix fix{.safeBecause = "nvcc emits the same PTX for both spellings"};
  size_t escaped = 0;
  for (const SourceLocation piece : llvm::make_range(literal.tokloc_begin(), literal.tokloc_end())) {
    auto editor = Editor::at(context, piece);
    std::string text = editor ? (*editor)[0].text.str() : "";
    const std::vector<size_t> offsets = unescapedIn(text);
    if (!editor || offsets.empty()) continue;
    for (const size_t offset : llvm::reverse(offsets)) text.insert(offset, "%");
    escaped += offsets.size();
    std::optional<Fix> part = editor->replace(0, 0, text).finish();
    if (!part || context.shared(literalsUsedElsewhere).contains(context.unit.sources().getSpellingLoc(piece)))
      return std::nullopt;
    for (Edit& edit : part->edits) {
      if (!llvm::is_contained(fix.edits, edit)) fix.edits.push_back(std::move(edit));
    }
  }
  return escaped == count ? std::optional(std::move(fix)) : std::nullopt;
}

void check(AstContext& context) {
  const PassSet affected =
      context.passes.device & context.passes.whereTarget([](const Target& target) { return target.isClangGpu(); });
  if (affected.empty()) return;
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    const auto* literal = dyn_cast<clang::StringLiteral>(statement.getAsmStringExpr());
    if (statement.isSimple() || literal == nullptr || place.function == nullptr) return;
    const StringRef text = literal->getBytes();
    const std::vector<size_t> offsets = unescapedIn(text);
    if (offsets.empty()) return;
    // In a function for both sides, Clang holds the error back until the function is used on the device.
    const bool isDeviceOnly = spacesWrittenOn(*place.function).runsOnDevice() && !spacesOf(*place.function).host;
    if (!isDeviceOnly && !context.isEmittedOnDevice(place)) return;
    const StringRef name = text.substr(offsets[0] + 1).take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    context.report(literal->getBeginLoc(), affected, fmt("`%{0}` must be written `%%{0}` in `asm` with operands", name))
        .fix = escapeAll(context, *literal, offsets.size());
  });
}

const AstRule kRule("asm-unescaped-percent", check);

}  // namespace
}  // namespace cuvet
