#include "facts/knowledge.h"

#include <llvm/Support/Path.h>

#include "facts/embedded_toml.h"
#include "support/embedded.h"

namespace cuvet {
namespace {

KnowledgeEntry readEntry(StringRef path) {
  namespace paths = llvm::sys::path;
  const toml::table table = embeddedToml(path);
  KnowledgeEntry entry{paths::stem(path).str(),  paths::filename(paths::parent_path(path)).str(),
                       textOf(table, "summary"), textOf(table, "why"),
                       textOf(table, "targets"), textOf(table, "help")};
  entry.evidence = textOf(table, "evidence") == "derived" ? Evidence::Derived : Evidence::Reported;
  entry.before = textOf(table, "before");
  entry.after = textOf(table, "after");
  entry.sources = textsOf(table, "sources");
  entry.needsLinker = textOf(table, "shown-by") == "linker";
  entry.needsMsvc = textOf(table, "shown-by") == "msvc";
  entry.needsOwnCompiler = textOf(table, "shown-by") == "own-compiler";
  for (const toml::table* log : tablesOf(table, "log")) {
    entry.signatures.push_back(
        {textOf(*log, "pattern"), textOf(*log, "context"), textOf(*log, "when"), (*log)["weight"].value_or(0)});
  }
  for (const toml::table* when : tablesOf(table, "trigger")) {
    KnowledgeEntry::Trigger& trigger = entry.triggers.emplace_back();
    trigger = {{},
               textsOf(*when, "headers"),
               VersionRange::parse(textOf(*when, "standards")).value_or(VersionRange()),
               (*when)["explicit-standard"].value_or(false),
               textOf(*when, "defined"),
               textOf(*when, "undefined"),
               textOf(*when, "unless-flag"),
               (*when)["files"].value_or(std::string("cuda")),
               (*when)["warning"].value_or(false),
               textOf(*when, "message"),
               textsOf(*when, "names"),
               textOf(*when, "argument"),
               (*when)["below-arch"].value_or(0)};
    for (const std::string& text : textsOf(*when, "targets"))
      trigger.targets.push_back(llvm::cantFail(TargetPattern::parse(text)));
  }
  return entry;
}

Strings selectors(bool withFamilies) {
  Strings names;
  for (const KnowledgeEntry& entry : knowledgeEntries()) {
    names.push_back(entry.name);
    if (withFamilies) appendUnique(names, entry.family);
  }
  return names;
}

Error unknownRule(StringRef name, const Strings& known) {
  const std::string hint = didYouMean(name, known);
  return failure("unknown rule '{0}'{1}", name, hint.empty() ? "; `cuvet rule` lists them" : hint);
}

}  // namespace

const std::vector<KnowledgeEntry>& knowledgeEntries() {
  static const std::vector<KnowledgeEntry> kEntries = [] {
    std::vector<KnowledgeEntry> entries;
    for (const EmbeddedFile& file : embeddedFiles()) {
      const StringRef path = file.path;
      if (path.starts_with("knowledge/") && path.count('/') == 2) entries.push_back(readEntry(path));
    }
    llvm::sort(entries, [](const KnowledgeEntry& a, const KnowledgeEntry& b) { return a.name < b.name; });
    return entries;
  }();
  return kEntries;
}

const KnowledgeEntry* findKnowledge(StringRef name) {
  const auto& entries = knowledgeEntries();
  const auto found = llvm::partition_point(entries, [&](const KnowledgeEntry& entry) { return entry.name < name; });
  return found != entries.end() && found->name == name ? &*found : nullptr;
}

Expected<const KnowledgeEntry&> knowledgeNamed(StringRef name) {
  if (const KnowledgeEntry* entry = findKnowledge(name.lower())) return *entry;
  return unknownRule(name, selectors(false));
}

Error checkRuleSelector(StringRef selector) {
  const Strings known = selectors(true);
  if (!llvm::is_contained(known, selector.lower())) return unknownRule(selector, known);
  return Error::success();
}

bool selectorMatches(StringRef selector, StringRef rule) {
  const KnowledgeEntry* entry = findKnowledge(rule);
  return selector.equals_insensitive(rule) || (entry != nullptr && selector.equals_insensitive(entry->family));
}

}  // namespace cuvet
