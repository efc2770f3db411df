#include "prune/tree.h"

#include <llvm/Support/Path.h>

#include "commands/command.h"
#include "project/project.h"
#include "prune/version_macros.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = Directive::Kind;
namespace paths = llvm::sys::path;

constexpr unsigned kIncludeDepthLimit = 12;

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

StringRef takeWord(StringRef& text) {
  text = text.drop_until(isWordCharacter);
  const StringRef word = text.take_while(isWordCharacter);
  text = text.drop_front(word.size());
  return word;
}

StringRef logicalLine(StringRef text) {
  size_t end = text.find('\n');
  while (end != StringRef::npos && text.take_front(end).rtrim(" \t\r").ends_with("\\")) end = text.find('\n', end + 1);
  return text.take_front(end);
}

void note(std::vector<unsigned>& files, unsigned file) {
  if (files.empty() || files.back() != file) files.push_back(file);
}

/// Whether `a || b` stands in its body outside parentheses, so that a use of it is not one operand.
bool spillsOver(const Macro& macro) {
  return Formula::parse(macro.body).operands.size() > 1 && closingBracket(macro.body, 0) != macro.body.size() - 1;
}

}  // namespace

Outline::Outline(const SourceFile& source)
    : source(source), parent(size(), kNone), previous(size(), kNone), epoch(size()) {
  std::vector<unsigned> open;
  unsigned changes = 0;
  for (const auto [index, directive] : llvm::enumerate(source.directives)) {
    if (directive.kind == Kind::Elif || directive.kind == Kind::Else || directive.kind == Kind::Endif) {
      previous[index] = open.back();
      open.pop_back();
    }
    if (!open.empty()) parent[index] = open.back();
    if (directive.opensArm()) open.push_back(index);
    depth = std::max(depth, open.size());
    epoch[index] = directive.opensArm() && previous[index] != kNone ? epoch[previous[index]] : changes;
    changes += static_cast<unsigned>(
        llvm::is_contained({Kind::Define, Kind::Undef, Kind::Include, Kind::Pragma}, directive.kind));
  }
}

Tree::Tree(const Strings& paths, SourceFiles& files) : files_(files) {
  for (const std::string& path : paths) {
    const bool isBuild = isBuildFile(path);
    if (!isBuild && !languageOf(path) && !isHeaderFile(path) && !path.ends_with(".h.in")) continue;
    auto text = readText(path);
    if (!text) {
      problems[path] = toString(text.takeError());
    } else if (text->size() > SourceFile::kSizeLimit) {
      problems[path] = fmt("it is larger than the limit of {0} MB", SourceFile::kSizeLimit >> 20);
    } else if (isBuild) {
      buildFiles.push_back(path);
      for (StringRef rest = *text; !rest.empty();) {
        const StringRef word = takeWord(rest);
        buildWords_.insert(word);
        if (word.starts_with("D")) buildWords_.insert(word.drop_front());
      }
    } else {
      skim(path, *text);
    }
  }
  spreadVersioning();
}

// This takes every `#` for a directive, which at worst has a file lexed for nothing.
void Tree::skim(const std::string& path, StringRef text) {
  const unsigned file = sources.size();
  sources.push_back(path);
  byFileName_[paths::filename(path)].push_back(path);
  for (size_t hash = text.find('#'); hash != StringRef::npos; hash = text.find('#', hash + 1)) {
    StringRef line = logicalLine(text.substr(hash, 1 << 16));
    const StringRef keyword = takeWord(line);
    if (keyword == "include")
      note(includedIn_[paths::filename(line.ltrim(" \t<\"").take_until([](char c) { return c == '>' || c == '"'; }))],
           file);
    if (isOneOf(keyword, {"define", "undef"})) note(boundIn_[takeWord(line)], file);
    if (keyword.starts_with("cmakedefine")) buildWords_.insert(takeWord(line));
    const bool mayBeExpression = keyword == "define" && line.size() < 300 && !containsAny(line, {";", "{"});
    if (!startsWithAny(keyword, {"if", "elif"}) && !mayBeExpression) continue;
    while (!line.empty()) {
      // Macros are in capitals or begin with an underscore; a test of another is just not simplified.
      const StringRef word = takeWord(line);
      if (!word.empty() && (llvm::isUpper(word.front()) || word.front() == '_')) note(testedIn_[word], file);
    }
  }
}

void Tree::spreadVersioning() {
  std::vector<StringRef> pending(versionMacros().begin(), versionMacros().end());
  versioned_.insert_range(pending);
  while (!pending.empty()) {
    const std::vector<unsigned> users = testedIn_.lookup(pending.back());
    pending.pop_back();
    for (const unsigned user : users) {
      versionedFiles_.insert(sources[user]);
      const Outline* file = outline(sources[user]);
      // Whether each arm, or one before it or around it, asks about a version.
      std::vector<bool> depends(file == nullptr ? 0 : file->size());
      for (unsigned index = 0; index < depends.size(); ++index) {
        const Directive& directive = (*file)[index];
        const auto holds = [&](unsigned other) { return other != Outline::kNone && depends[other]; };
        if (!directive.opensArm() && !directive.macro) continue;
        depends[index] = holds(file->parent[index]) || holds(file->previous[index]) || isVersioned(directive.tokens);
        if (directive.macro && depends[index] && versioned_.insert(directive.macro->name).second)
          pending.push_back(directive.macro->name);
      }
    }
  }
}

bool Tree::isVersioned(ArrayRef<Token> tokens) const {
  return llvm::any_of(tokens, [&](const Token& token) { return token.isIdentifier() && isVersioned(token.text); });
}

const Outline* Tree::outline(const std::string& path) {
  const auto [entry, isNew] = outlines_.try_emplace(path);
  if (!isNew) return entry->second.get();
  if (auto source = files_.get(path)) {
    entry->second = std::make_unique<Outline>(*source);
  } else {
    problems[path] = toString(source.takeError());
  }
  return entry->second.get();
}

const std::vector<Site>& Tree::bindings(StringRef name) {
  const auto [entry, isNew] = bindings_.try_emplace(name);
  std::vector<Site>& sites = entry->second;
  for (const unsigned binder : isNew ? boundIn_.lookup(name) : std::vector<unsigned>()) {
    const Outline* file = outline(sources[binder]);
    // What an unreadable file does to the macro is anyone's guess, as with a build script.
    if (file == nullptr) buildWords_.insert(name);
    for (unsigned index = 0; file != nullptr && index < file->size(); ++index) {
      const Directive& directive = (*file)[index];
      if ((directive.kind == Kind::Define || directive.kind == Kind::Undef) && !directive.tokens.empty() &&
          directive.tokens.front().is(name))
        sites.push_back({file, index});
    }
  }
  return sites;
}

bool Tree::isOverridable(StringRef name) {
  const auto [entry, isNew] = overridable_.try_emplace(name);
  for (const Site site : isNew ? bindings(name) : std::vector<Site>()) {
    entry->second |=
        llvm::any_of(ArrayRef(site.file->source.directives).take_front(site.index), [&](const Directive& earlier) {
          return earlier.hasCondition() &&
                 llvm::any_of(earlier.tokens, [&](const Token& token) { return token.is(name); });
        });
  }
  return entry->second;
}

const Outline* Tree::included(Site include) {
  const auto [entry, isNew] = included_.try_emplace(include);
  const auto header = isNew ? HeaderName::parse(include.directive().tokens) : std::nullopt;
  if (!header) return entry->second;
  const std::string name = paths::convert_to_slash(header->name, paths::Style::windows);
  Strings candidates = byFileName_.lookup(paths::filename(name));
  const std::string beside = joinPath(parentPath(include.file->source.path), name);
  if (!header->angled && llvm::is_contained(candidates, beside)) return entry->second = outline(beside);
  llvm::erase_if(candidates, [&](StringRef path) { return !path.ends_with("/" + name); });
  return entry->second = candidates.size() == 1 ? outline(candidates.front()) : nullptr;
}

const std::vector<Site>& Tree::includesLeadingTo(const Outline& file, const std::string& goal,
                                                 llvm::function_ref<bool(Site)> isWanted, unsigned depth) {
  const auto [entry, isNew] = leading_.try_emplace({&file, goal});
  // The list stays empty until it is complete, which ends a cycle of includes.
  std::vector<Site> found;
  for (Site include{&file, 0}; isNew && depth < kIncludeDepthLimit && include.index < file.size(); ++include.index) {
    if (include.directive().kind != Kind::Include) continue;
    if (isWanted(include) ||
        (included(include) != nullptr && !includesLeadingTo(*included(include), goal, isWanted, depth + 1).empty()))
      found.push_back(include);
  }
  if (isNew) entry->second = std::move(found);
  return entry->second;
}

bool Tree::isDeviceOnly(const std::string& path, unsigned depth) {
  if (!path.ends_with(".cuh")) return languageOf(path) == Language::Cuda;
  if (const auto known = deviceOnly_.find(path); known != deviceOnly_.end()) return known->second;
  const std::vector<unsigned> includers = includedIn_.lookup(paths::filename(path));
  const bool result =
      depth < 12 &&
      llvm::all_of(
          includers, [&](unsigned other) { return sources[other] == path || isDeviceOnly(sources[other], depth + 1); });
  return deviceOnly_[path] = result;
}

const Formula& Tree::formula(Site arm) {
  const auto [entry, isNew] = formulas_.try_emplace(arm);
  auto& [tokens, formula] = entry->second;
  if (!isNew) return formula;
  tokens = arm.directive().condition();
  const bool isOneTerm = llvm::any_of(tokens, [&](const Token& token) {
    return token.isIdentifier() && llvm::any_of(bindings(token.text), [](Site site) {
             const std::optional<Macro>& macro = site.directive().macro;
             return macro && !macro->body.empty() && spillsOver(*macro);
           });
  });
  return formula = isOneTerm ? Formula{Formula::Kind::Term, tokens} : Formula::parse(tokens);
}

}  // namespace cuvet
