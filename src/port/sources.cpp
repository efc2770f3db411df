#include "port/sources.h"

#include <llvm/ADT/SetVector.h>
#include <re2/re2.h>

#include "commands/command_line.h"
#include "facts/family.h"
#include "project/traced_unit.h"
#include "support/files.h"
#include "support/workers.h"
#include "toolchains/discover.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

bool isSource(StringRef path) { return languageOf(path) || isHeaderFile(path); }

/// Whether `tokens[index]` is the name in a declaration, as far as its neighbours tell.
bool isBeingDeclared(ArrayRef<Token> tokens, size_t index) {
  if (index == 0 || index + 1 == tokens.size()) return false;
  const StringRef next = tokens[index + 1].text;
  if (index > 1 && tokens[index - 1].is("define") && tokens[index - 2].is("#")) return true;
  if (isOneOf(tokens[index - 1].text, {"struct", "class", "enum"})) return next == "{";
  const bool followsPointer = index > 1 && isOneOf(tokens[index - 1].text, {"*", "&"});
  const Token& type = tokens[index - (followsPointer ? 2 : 1)];
  const bool isInDirective = index > 2 && (tokens[index - 2].is("#") || tokens[index - 2].is("define"));
  if (!type.isIdentifier() || isInDirective || tokens[index].startsLine ||
      isOneOf(type.text, {"return", "else", "case", "const", "typename", "do", "new", "sizeof", "throw", "extern",
                          "volatile", "static", "typedef", "inline"}))
    return false;
  if (next != "(") return followsPointer ? next == "=" : isOneOf(next, {"=", ";", ",", ")", "["});
  const size_t close = closingBracket(tokens, index + 1);
  return close + 1 < tokens.size() && isOneOf(tokens[close + 1].text, {"{", "const"});
}

void survey(PortFile& file, PortSources& sources) {
  const std::vector<Token> tokens = lex(file.text);
  for (size_t index = 1; index + 2 < tokens.size(); ++index) {
    const StringRef word = tokens[index].text;
    if (!tokens[index].isIdentifier()) continue;
    if ((isToolkitName(word) || isUnprefixedFunction(word)) && isBeingDeclared(tokens, index))
      file.ownNames.insert(word.str());
    const bool isAssigned = tokens[index + 1].is("=");
    if (isAssigned && tokens[index - 1].is("namespace"))
      sources.aliases[word] = tokens[index + (tokens[index + 2].is("::") && index + 3 < tokens.size() ? 3 : 2)].text;
    const bool isConstant =
        tokens[index - 1].is("define") ||
        (isAssigned && llvm::any_of(ArrayRef(tokens).take_front(index).take_back(3),
                                    [](const Token& one) { return one.text.starts_with("const"); }));
    if (isConstant && isFullMask(tokens[index + (isAssigned ? 2 : 1)].text)) sources.fullMasks.insert(word);
  }
}

/// Adds the project's headers that `path` includes, in any arm, and theirs.
void addIncluded(const std::string& path, const Strings& folders, std::set<std::string>& all) {
  for (const std::string& name : includesIn(llvm::expectedToOptional(readText(path)).value_or(""))) {
    Strings searched = {parentPath(path)};
    llvm::append_range(searched, folders);
    for (const std::string& folder : !cudaFacts().hasHeader(name) ? searched : Strings()) {
      const std::string header = realPath(resolveLocally(name, folder));
      if (!isFile(header)) continue;
      if (all.insert(header).second) addIncluded(header, folders, all);
      break;
    }
  }
}

/// No include path is known, so a name stands for the header beside the file, or else for every header that ends in it.
void followIncludes(PortSources& sources) {
  llvm::StringMap<std::vector<const PortFile*>> byFileName;
  llvm::DenseMap<const PortFile*, Strings> named;
  for (const PortFile& file : sources.files) {
    byFileName[llvm::sys::path::filename(file.path)].push_back(&file);
    named[&file] = includesIn(file.text);
  }
  llvm::DenseMap<const PortFile*, std::vector<const PortFile*>> headers;
  for (const auto& [file, names] : named) {
    for (const std::string& name : names) {
      std::vector<const PortFile*> candidates = byFileName.lookup(llvm::sys::path::filename(name));
      const std::string beside = candidates.empty() ? "" : joinPath(parentPath(file->path), name);
      const bool isBeside = llvm::any_of(candidates, [&](const PortFile* one) { return one->path == beside; });
      llvm::copy_if(candidates, std::back_inserter(headers[file]), [&](const PortFile* one) {
        return isBeside ? one->path == beside : one->path.ends_with("/" + StringRef(name).ltrim("./").str());
      });
    }
  }
  for (PortFile& file : sources.files) {
    llvm::SetVector<const PortFile*> reached;
    reached.insert(&file);
    for (size_t index = 0; index < reached.size(); ++index) {
      const PortFile* header = reached[index];
      reached.insert_range(headers[header]);
      file.includedNames.insert(header->ownNames.begin(), header->ownNames.end());
      for (const std::string& name : named[header]) {
        if (name.starts_with("thrust/")) file.thrustHeaders.insert(name);
      }
    }
  }
}

Error add(const std::string& path, PortSources& sources) {
  const std::string name = path.substr(sources.root.size() + (sources.root == "/" ? 0 : 1));
  if (!isSource(path)) {
    sources.others.emplace_back(path, name);
    return Error::success();
  }
  auto bytes = readBytes(path);
  auto text = bytes ? decodeText(*bytes) : bytes.takeError();
  if (!text) return text.takeError();
  if (text->size() > SourceFile::kSizeLimit)
    return failure("it is larger than the limit of {0} MB", SourceFile::kSizeLimit >> 20);
  if (StringRef(*text).take_front(4096).contains('\0'))
    return failure("it is not text, or is UTF-16 with no byte-order mark");
  survey(sources.files.emplace_back(path, name, std::move(*text), bytes->starts_with("\xEF\xBB\xBF")), sources);
  return Error::success();
}

}  // namespace

Strings includesIn(StringRef text) {
  static const RE2 kInclude(R"re((?m)^[ \t]*#\s*include\s*["<]([^">\n]+))re", RE2::Latin1);
  Strings names;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string name; RE2::FindAndConsume(&rest, kInclude, &name);) names.push_back(name);
  return names;
}

bool isUnprefixedFunction(StringRef name) {
  return isOneOf(name, {"umin", "umax", "llmin", "llmax", "ullmin", "ullmax", "saturate"});
}

bool isFullMask(StringRef literal) { return literal.rtrim("uU").equals_insensitive("0xffffffff"); }

bool isToolkitName(StringRef name) {
  if (name.size() < 5 || !startsWithAny(name, {"cu", "CU", "__", "nv", "NV", "make_cu", "atomic", "tex", "surf"}))
    return false;
  static llvm::StringMap<bool> known;
  const auto [entry, isNew] = known.try_emplace(name);
  // The toolkit's headers also use words of the compilers' and the C library's.
  if (isNew)
    entry->second = !libstdcxxFacts().declares(name) && !isOneOf(name, {"texture", "surface"}) &&
                    llvm::any_of(cudaFacts().declarations(name), [&](const Declaration& one) {
                      return one.kind != "namespace" && (!name.starts_with("__") || one.isFunction() ||
                                                         name.starts_with("__nv_") || name.starts_with("__grid"));
                    });
  return entry->second;
}

Expected<PortSources> gatherSources(const Selection& selection, const std::string& output) {
  auto paths = resolvePaths(selection.paths);
  auto settings = paths ? findSettings(paths->front()) : paths.takeError();
  if (!settings) return settings.takeError();
  CompileCommand command{.directory = absolutePath(".")};
  if (Error error = applyFlags(command, selection.flags).takeError()) return error;
  std::set<std::string> all;
  PortSources sources{isFolder(paths->front()) ? paths->front() : parentPath(paths->front())};
  for (const std::string& path : *paths) {
    if (isWithin(path, output))
      return failure("{0} is in the output folder; port never writes over its input", displayPath(path));
    if (!isFolder(path) && !isSource(path)) return failure("{0} is not a CUDA or C++ file", displayPath(path));
    for (const std::string& file : isFolder(path) ? listProjectFiles(path, {}) : Strings{path}) all.insert(file);
    if (!isFolder(path)) addIncluded(path, command.includeFolders, all);
  }
  std::erase_if(all, [&](const std::string& path) { return isWithin(path, output); });
  for (const std::string& path : all) {
    while (!isWithin(path, sources.root)) sources.root = parentPath(sources.root);
  }
  for (const std::string& path : all) {
    if (Error error = add(path, sources))
      sources.unreadable.push_back({path, toString(std::move(error)), TargetSet::of(0)});
  }
  if (sources.files.empty() && sources.unreadable.empty())
    return failure("no source files in {0}", displayPath(paths->front()));
  followIncludes(sources);
  return sources;
}

void settleDoubtfulNames(const Selection& selection, PortSources& sources) {
  Selection doubtful{.build = selection.build, .flags = selection.flags};
  std::set<std::string> names;
  for (const PortFile& file : sources.files) {
    for (const std::string& name : file.ownNames) {
      // Where it is only ever a variable or a macro, the tokens tell enough.
      if (!RE2::PartialMatch(file.text, RE2(fmt(R"(\w[ *&]+{0}\s*\([^;{{]*\)\s*(const\s*)?\{{)", name), RE2::Latin1)) ||
          !name.starts_with("cu"))
        continue;
      names.insert(name);
      appendUnique(doubtful.paths, file.path);
    }
  }
  std::vector<Toolchain> toolkits =
      names.empty() ? std::vector<Toolchain>() : discoverToolchains(ToolchainKind::Cuda, {});
  if (toolkits.empty()) return;
  doubtful.targets = {"nvcc@" + toolkits.front().version.str()};
  auto project = llvm::expectedToOptional(loadProject(doubtful));
  const auto system = llvm::expectedToOptional(systemIncludeFolders());
  if (!project || !system) return;
  const MachineHeaders machine{toolkits.front().includeFolders, *system};
  runWorkers(
      project->units.size(), {0, 120},
      [&](size_t index) -> Expected<std::string> {
        auto traced = traceUnit(*project, project->units[index], machine);
        auto settled = traced ? settleOwnership(
                                    *(*traced)->trace,
                                    dialectFor((*traced)->passes.command(), (*traced)->search, toolkits.front()), names)
                              : traced.takeError();
        if (!settled) return settled.takeError();
        json::Array entries;
        for (const auto& [place, isToolkits] : *settled)
          entries.push_back(json::Array{llvm::toHex(place.first), place.second, isToolkits});
        return fmt("{0}", json::Value(std::move(entries)));
      },
      [&](size_t, Expected<std::string> output) {
        const auto value = llvm::expectedToOptional(output ? json::parse(*output) : output.takeError());
        for (const json::Value& entry : value ? *value->getAsArray() : json::Array()) {
          const json::Array& fields = *entry.getAsArray();
          sources
              .ownership[{llvm::fromHex(fields[0].getAsString().value_or("")), fields[1].getAsUINT64().value_or(0)}] =
              fields[2].getAsBoolean() == true;
        }
      });
}

}  // namespace cuvet
