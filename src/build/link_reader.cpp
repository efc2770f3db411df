#include "build/link_reader.h"

#include <re2/re2.h>

#include "build/build_steps.h"
#include "build/command_line.h"
#include "build/relocation.h"
#include "build/shell.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = Binary::Kind;

bool isObject(StringRef path) { return path.ends_with(".o"); }

bool isLibraryFile(StringRef path) {
  static const RE2 kName(R"([^-].*\.(a|so(\.\d+)*))", RE2::Latin1);
  return RE2::FullMatch(path.str(), kName);
}

/// One command of a compiler or of `ar`, sorted by what a link needs.
struct Invocation {
  std::string output;
  Strings inputs;
  Strings folders;
  bool compiles = false;
  bool isDeviceLink = false;
  bool linksDeviceCode = false;
  Kind kind = Kind::Program;
};

class LinkReader {
 public:
  LinkReader(const Database& database, const std::string& projectRoot)
      : database_(database),
        relocation_({projectRoot, parentPath(database.path), parentPath(parentPath(database.path))}) {}

  std::vector<Binary> read(ArrayRef<BuildStep> steps) {
    const PathResolver resolve = [&](StringRef written, StringRef folder) {
      return relocation_.resolve(written, folder);
    };
    std::vector<Invocation> links;
    for (const BuildStep& step : steps) {
      relocation_.learn(step.file, step.folders.back());
      const std::string folder = resolve(step.folders.back(), parentPath(database_.path));
      for (const ShellCommand& shell :
           step.words.empty() ? readShell(step.line, folder, resolve) : readShellWords(step.words, folder, resolve)) {
        auto invocation = invocationOf(shell);
        if (invocation && (invocation->compiles || invocation->isDeviceLink)) {
          noteObjects(*invocation, shell.folder);
        } else if (invocation) {
          links.push_back(std::move(*invocation));
        }
      }
    }
    for (const Invocation& link : links) links_.try_emplace(link.output, &link);
    for (const Invocation& link : links) add(link.output);
    return std::move(binaries_);
  }

 private:
  /// With options files read, and lists for the linker split.
  Strings wordsOf(ArrayRef<std::string> written, const std::string& folder) const {
    Strings words;
    for (const auto [index, word] : llvm::enumerate(written)) {
      const bool namesFile =
          word.starts_with("@") || (index > 0 && isOneOf(written[index - 1], {"--options-file", "-optf"}));
      if (namesFile) {
        const std::string path = relocation_.resolve(StringRef(word).ltrim('@'), folder);
        llvm::append_range(words, splitCommandLine(llvm::expectedToOptional(readText(path)).value_or("")));
      } else if (word.starts_with("-Wl,") && !containsAny(word, {"soname", "rpath", "implib"})) {
        llvm::append_range(words, llvm::map_range(llvm::drop_begin(splitOn(word, ',')), std::mem_fn(&StringRef::str)));
      } else {
        words.push_back(word);
      }
    }
    return words;
  }

  std::optional<Invocation> invocationOf(const ShellCommand& shell) {
    const size_t position = compilerPosition(shell.words);
    if (position >= shell.words.size()) return std::nullopt;
    const std::string program = programName(shell.words[position]);
    const bool archives = program == "ar" || program.ends_with("-ar");
    if (!archives && !isCompilerName(program)) return std::nullopt;
    const Strings words = wordsOf(ArrayRef(shell.words).drop_front(position + 1), shell.folder);
    Invocation invocation{.linksDeviceCode = StringRef(program).contains("nvcc"),
                          .kind = archives ? Kind::Archive : Kind::Program};
    for (ArrayRef<std::string> rest = words; !rest.empty();) take(rest, shell.folder, invocation);
    if (archives && !invocation.inputs.empty()) {
      invocation.output = invocation.inputs.front();
      invocation.inputs.erase(invocation.inputs.begin());
    }
    if (invocation.output.empty() && !invocation.compiles)
      invocation.output = joinPath(shell.folder, invocation.isDeviceLink ? "a_dlink.o" : "a.out");
    const auto isCode = [](StringRef input) { return isObject(input) || languageOf(input); };
    return llvm::any_of(invocation.inputs, isCode) ? std::optional(invocation) : std::nullopt;
  }

  void take(ArrayRef<std::string>& rest, const std::string& folder, Invocation& invocation) {
    const StringRef word = rest.consume_front();
    const auto value = [&] {
      return word.size() > 2 || rest.empty() ? word.substr(2).ltrim('=').str() : rest.consume_front();
    };
    if (isOneOf(word, {"-c", "-dc", "-dw", "--compile", "--device-c", "-ptx", "--ptx", "-cubin", "-fatbin", "-E", "-S",
                       "-M", "-MM", "-fsyntax-only"})) {
      invocation.compiles = true;
    } else if (isOneOf(word, {"-dlink", "--device-link"})) {
      invocation.isDeviceLink = true;
    } else if (isOneOf(word, {"-nodlink", "--no-device-link"})) {
      invocation.linksDeviceCode = false;
    } else if (isOneOf(word, {"-shared", "--shared", "-lib", "--lib"})) {
      invocation.kind = word.ends_with("lib") ? Kind::Archive : Kind::SharedLibrary;
    } else if (isOneOf(word, {"-MT", "-MF", "-MQ", "-soname", "-include"}) && !rest.empty()) {
      rest.consume_front();
    } else if (word == "-o") {
      invocation.output = relocation_.resolve(value(), folder);
    } else if (word.starts_with("-L")) {
      invocation.folders.push_back(relocation_.resolve(value(), folder));
    } else if (word.starts_with("-l") && !isOneOf(word, {"-lineinfo", "-link", "-lto"})) {
      for (const std::string list = value(); const StringRef name : splitOn(list, ','))
        invocation.inputs.push_back("-l" + name.str());
    } else if (!word.starts_with("-") && (isObject(word) || isLibraryFile(word) || languageOf(word))) {
      if (languageOf(word)) relocation_.learn(word, folder);
      invocation.inputs.push_back(relocation_.resolve(word, folder));
    }
  }

  void noteObjects(const Invocation& invocation, const std::string& folder) {
    if (invocation.isDeviceLink) deviceLinks_.insert(invocation.output);
    for (const std::string& source : invocation.inputs) {
      if (!languageOf(source)) continue;
      const std::string usual = joinPath(folder, llvm::sys::path::stem(source).str() + ".o");
      sources_[invocation.output.empty() ? usual : invocation.output] = realPath(source);
    }
  }

  /// FindCUDA compiles by a script, and names the object after its source.
  std::string sourceOf(const std::string& object) const {
    if (const auto known = sources_.find(object); known != sources_.end()) return known->second;
    std::set<std::string> candidates;
    for (const CompileCommand& command : database_.commands) {
      if (object.ends_with(fmt("_generated_{0}.o", llvm::sys::path::filename(command.namedPath()))))
        candidates.insert(command.file);
    }
    return candidates.size() == 1 ? *candidates.begin() : "";
  }

  /// The build's own library, if the input names one.
  std::string partFor(StringRef input, const Invocation& link) const {
    if (!input.consume_front("-l")) return links_.contains(input) ? input.str() : "";
    for (const std::string& folder : link.folders) {
      for (const char* suffix : {".so", ".a"}) {
        if (std::string path = joinPath(folder, "lib" + input.str() + suffix); links_.contains(path)) return path;
      }
    }
    return "";
  }

  void add(const std::string& output) {
    if (!added_.insert(output).second) return;
    const Invocation& link = *links_.lookup(output);
    Binary binary{.path = output,
                  .kind = link.kind,
                  .libraryFolders = link.folders,
                  .linksDeviceCode = link.linksDeviceCode && link.kind != Kind::Archive};
    for (const std::string& input : link.inputs) {
      if (const std::string part = partFor(input, link); !part.empty()) {
        add(part);
        binary.parts.push_back(part);
      } else if (input.starts_with("-l") || isLibraryFile(input)) {
        appendUnique(binary.libraries, input.starts_with("-l") ? input.substr(2) : input);
      } else if (deviceLinks_.contains(input)) {
        binary.linksDeviceCode = true;
      } else if (const std::string source = isObject(input) ? sourceOf(input) : realPath(input); !source.empty()) {
        appendUnique(binary.sources, source);
      } else {
        binary.unknownObjects.push_back(input);
      }
    }
    binaries_.push_back(std::move(binary));
  }

  const Database& database_;
  Relocation relocation_;
  /// By the path of the object, or of what is linked.
  llvm::StringMap<std::string> sources_;
  llvm::StringSet<> deviceLinks_;
  llvm::StringMap<const Invocation*> links_;
  llvm::StringSet<> added_;
  std::vector<Binary> binaries_;
};

}  // namespace

Expected<std::vector<Binary>> readBinaries(const Database& database, const std::string& projectRoot) {
  auto steps = readStepsWithLinks(database.path);
  if (!steps) return steps.takeError();
  return LinkReader(database, projectRoot).read(*steps);
}

}  // namespace cuvet
