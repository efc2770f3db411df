#include "project/settings.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <toml++/toml.h>

#include "facts/knowledge.h"
#include "facts/libraries.h"
#include "project/location.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// Reads one document, and keeps the first complaint about it.
class Reader {
 public:
  explicit Reader(const std::string& path) {
    settings_.path = path;
    settings_.root = parentPath(path);
  }

  Expected<Settings> read(const toml::table& document) {
    checkKeys(document, {"targets", "build", "flags", "target", "exclude", "rules", "toolchains", "libraries"});
    if (const toml::table* libraries = table(document, "libraries")) readLibraries(*libraries);
    settings_.targets = strings(document, "targets", [&](StringRef text) {
      return TargetPattern::parse(text, settings_.libraries).takeError();
    });
    settings_.flags = strings(document, "flags");
    settings_.exclude = strings(document, "exclude",
                                [](StringRef text) { return llvm::GlobPattern::create(slashes(text)).takeError(); });
    for (std::string& pattern : settings_.exclude) pattern = slashes(pattern);
    for (const std::string& path : strings(document, "toolchains")) settings_.toolchains.push_back(resolve(path));
    const Strings build = strings(document, "build");
    if (build.size() > 1) complain(document["build"].node()->source(), "'build' is one folder");
    if (!build.empty()) settings_.build = resolve(build.front());
    if (const toml::table* rules = table(document, "rules")) {
      checkKeys(*rules, {"select", "ignore"});
      settings_.select = strings(*rules, "select", checkRuleSelector);
      settings_.ignore = strings(*rules, "ignore", checkRuleSelector);
    }
    if (const toml::table* targets = table(document, "target")) readTargetFlags(*targets);
    if (!complaint_.empty()) return failure("{0}", complaint_);
    return settings_;
  }

 private:
  static std::string slashes(StringRef path) {
    return llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
  }

  std::string resolve(StringRef path) const {
    llvm::SmallString<256> expanded;
    llvm::sys::fs::expand_tilde(slashes(path), expanded);
    return joinPath(settings_.root, expanded);
  }

  void complain(const toml::source_region& where, const std::string& message) {
    if (complaint_.empty()) complaint_ = fmt("{0}:{1}: {2}", displayPath(settings_.path), where.begin.line, message);
  }

  void checkKeys(const toml::table& table, const Strings& known) {
    for (const auto& [key, value] : table) {
      if (llvm::is_contained(known, key.str())) continue;
      const std::string hint = didYouMean(key.str(), known);
      complain(key.source(),
               fmt("unknown key '{0}'{1}", key.str(), hint.empty() ? "; the keys here are " + joinProse(known) : hint));
    }
  }

  const toml::table* table(const toml::table& parent, std::string_view key) {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_table()) {
      complain(node->source(),
               fmt("'{0}' must be a table{1}", key, key == "target" ? "; did you mean 'targets'?" : ""));
    }
    return node != nullptr ? node->as_table() : nullptr;
  }

  /// A list of strings, or one string.
  Strings strings(const toml::table& parent, std::string_view key, llvm::function_ref<Error(StringRef)> check = {}) {
    Strings values;
    const auto add = [&](const toml::node& node) {
      if (!node.is_string()) return complain(node.source(), fmt("'{0}' must be a list of quoted strings", key));
      values.push_back(node.as_string()->get());
      if (!check) return;
      if (Error error = check(values.back())) complain(node.source(), toString(std::move(error)));
    };
    if (const toml::array* array = parent[key].as_array()) {
      llvm::for_each(*array, add);
    } else if (const toml::node* node = parent.get(key)) {
      add(*node);
    }
    return values;
  }

  void readLibraries(const toml::table& libraries) {
    for (const auto& [key, value] : libraries) {
      const std::string name = StringRef(key.str()).lower();
      if (!firstMatch(name, R"(^([a-z][\w-]*)$)") || (isBuiltInPart(name) && findLibrary(name) == nullptr))
        return complain(key.source(), fmt("'{0}' cannot be the name of a library", key.str()));
      const toml::table* versions = table(libraries, key.str());
      if (versions == nullptr) return;
      for (const auto& [text, folders] : *versions) {
        const auto version = Version::parse(text.str());
        if (!version || folders.is_table())
          return complain(text.source(),
                          R"(write a version in quotes and its include folder, as "10.3" = "/opt/x/include")");
        for (const std::string& folder : strings(*versions, text.str()))
          settings_.libraries[name][*version].push_back(resolve(folder));
      }
    }
  }

  void readTargetFlags(const toml::table& targets) {
    std::vector<std::pair<unsigned, Settings::TargetFlags>> entries;
    for (const auto& [key, value] : targets) {
      auto pattern = TargetPattern::parse(key.str(), settings_.libraries);
      if (!pattern) return complain(key.source(), toString(pattern.takeError()));
      const toml::table* entry = table(targets, key.str());
      if (entry == nullptr) return;
      checkKeys(*entry, {"flags"});
      entries.push_back({key.source().begin.line, {std::move(*pattern), strings(*entry, "flags")}});
    }
    // Later tables override earlier ones, and toml++ sorts by key.
    llvm::stable_sort(entries, llvm::less_first());
    for (auto& entry : entries) settings_.targetFlags.push_back(std::move(entry.second));
  }

  Settings settings_;
  std::string complaint_;
};

}  // namespace

bool Settings::excludes(StringRef file) const {
  if (!isWithin(file, root)) return false;
  const StringRef relative = file.drop_front(root.size()).ltrim('/');
  return llvm::any_of(exclude, [&](StringRef text) {
    const bool anchored = text.rtrim('/').contains('/');
    text.consume_front("./");
    const auto pattern = llvm::expectedToOptional(llvm::GlobPattern::create(text.trim('/')));
    for (StringRef path = relative; pattern && !path.empty(); path = llvm::sys::path::parent_path(path)) {
      if (pattern->match(anchored ? path : llvm::sys::path::filename(path))) return true;
    }
    return false;
  });
}

bool Settings::reports(StringRef rule) const {
  const auto names = [&](StringRef selector) { return selectorMatches(selector, rule); };
  return (select.empty() || llvm::any_of(select, names)) && llvm::none_of(ignore, names);
}

Expected<Settings> parseSettings(StringRef text, const std::string& path) {
  const toml::parse_result document = toml::parse(std::string_view(text));
  if (!document) {
    llvm::SmallVector<StringRef> lines;
    text.split(lines, '\n');
    const size_t line = document.error().source().begin.line - 1;
    const bool isEscape = line < lines.size() && lines[line].contains('\\');
    return failure("{0}:{1}: {2}{3}", displayPath(path), document.error().source().begin.line,
                   document.error().description(),
                   isEscape ? "; write a Windows path in single quotes or with forward slashes" : "");
  }
  return Reader(path).read(document.table());
}

Expected<Settings> findSettings(StringRef start) {
  const std::string origin = homeFolderOf(start);
  Settings defaults;
  defaults.root = origin;
  for (std::string folder = defaults.root; !folder.empty(); folder = parentPath(folder)) {
    const std::string path = joinPath(folder, "cuvet.toml");
    if (isFile(path)) {
      auto text = readText(path);
      return text ? parseSettings(*text, path) : text.takeError();
    }
    if (llvm::sys::fs::exists(joinPath(folder, ".git"))) {
      defaults.root = folder;
      return defaults;
    }
  }
  if (const std::string here = realPath("."); isWithin(origin, here) && here != "/") defaults.root = here;
  return defaults;
}

}  // namespace cuvet
