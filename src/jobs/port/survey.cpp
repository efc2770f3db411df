#include <llvm/ADT/SetVector.h>

#include "facts/family.h"
#include "jobs/port/project_macros.h"
#include "support/files.h"

namespace cuvet {
namespace {

bool includesDriverHeader(const PortFile& file) {
  return llvm::any_of(file.includes, [](const PortFile::Include& include) {
    const std::string& name = include.header.name;
    return name == "cuda.h" || (cudaFacts().hasHeader(name) && cudaFacts().reach(name, false).contains("cuda.h"));
  });
}

bool looksUpSymbols(const PortFile& file) {
  return llvm::any_of(file.outline.tokens(), [](const Token& token) {
    return token.isIdentifier() && (isOneOf(token.text, {"dlsym", "dlvsym", "GetProcAddress"}) ||
                                    startsWithAny(token.text, {"cuGetProcAddress", "cudaGetDriverEntryPoint"}));
  });
}

/// Sets `flag` in each file that is compiled with one that `has`.
void spread(PortSources& sources, llvm::function_ref<bool(const PortFile&)> has, bool PortFile::* flag) {
  llvm::BitVector readers(sources.files.size());
  for (const PortFile& file : sources.files) {
    if (has(file)) readers |= file.readers;
  }
  for (PortFile& file : sources.files) file.*flag = file.readers.anyCommon(readers);
}

}  // namespace

bool isBeside(const HeaderName& header, const PortFile& file) {
  return !header.angled && isFile(joinPath(parentPath(file.path), header.name));
}

bool mayHoldIn(const MacroDefinition& definition, const PortFile& file) {
  return definition.file == nullptr || file.readers.empty() || definition.file->isCompiledWith(file);
}

std::vector<const Macro*> PortSources::definitionsOf(StringRef name, const PortFile& file) const {
  const auto found = macros.find(name);
  if (found == macros.end()) return {};
  std::vector<const Macro*> definitions;
  for (const MacroDefinition& definition : found->second) {
    if (mayHoldIn(definition, file)) definitions.push_back(&definition.macro);
  }
  return definitions;
}

std::vector<const PortFile*> PortSources::filesNamed(StringRef name, const PortFile& from) const {
  const std::string beside = joinPath(parentPath(from.path), name);
  std::vector<const PortFile*> candidates;
  for (const size_t index : paths.endingIn(name)) {
    if (paths[index] == beside) return {&files[index]};
    candidates.push_back(&files[index]);
  }
  return candidates;
}

void survey(const PortFile& file, PortSources& sources) {
  const TokenOutline& tokens = file.outline;
  sources.paths.add(file.path);
  for (const Directive& directive : file.directives) {
    if (directive.macro) sources.macros[directive.macro->name].push_back({&file, *directive.macro});
  }
  for (size_t index = 0; index < tokens.size(); ++index) {
    const StringRef word = tokens[index].text;
    if (word == "namespace" && tokens[index + 2].is("="))
      sources.aliases[tokens[index + 1].text] = tokens[index + (tokens[index + 3].is("::") ? 4 : 3)].text;
    if (word == "typedef" && tokens[index + 3].is(";"))
      sources.typeAliases[tokens[index + 2].text].push_back({&file, tokens[index + 1].text});
    if (word == "using" && tokens[index + 2].is("=") && tokens[index + 4].is(";"))
      sources.typeAliases[tokens[index + 1].text].push_back({&file, tokens[index + 3].text});
  }
}

std::vector<PortFile::Include> includesOf(const PortFile& file, PortSources& sources) {
  ProjectMacros macros(sources, file);
  std::vector<PortFile::Include> includes;
  for (const Directive& directive : file.directives) {
    if (directive.kind != Directive::Kind::Include) continue;
    const ArrayRef<Token> written = directive.tokens;
    std::vector<ArrayRef<Token>> spellings = {written};
    if (written.size() == 1 && written.front().isIdentifier()) {
      sources.headerMacros.insert(written.front().text);
      spellings.clear();
      for (const Macro* macro : sources.definitionsOf(written.front().text, file)) spellings.emplace_back(macro->body);
    }
    for (const ArrayRef<Token> spelling : spellings) {
      auto header = HeaderName::parse(spelling);
      if (!header) header = HeaderName::parse(expand(spelling, macros));
      if (header) includes.push_back({*header, file.outline.indexAt(directive.begin)});
    }
  }
  return includes;
}

void followIncludes(PortSources& sources) {
  const size_t count = sources.files.size();
  std::vector<std::vector<const PortFile*>> headers(count);
  llvm::BitVector included(count);
  llvm::BitVector alwaysIncluded(count);
  for (const PortFile& file : sources.files) {
    for (const PortFile::Include& include : file.includes) {
      for (const PortFile* header : sources.filesNamed(include.header.name, file)) {
        headers[file.number].push_back(header);
        included.set(header->number);
        // A file with the name of one of the toolkit's stands in for it, in builds that put its folder on the path.
        const bool isStub = cudaFacts().hasHeader(include.header.name) && !isBeside(include.header, file);
        if (!isStub && !file.outline.placeOf(include.index).isConditional) alwaysIncluded.set(header->number);
      }
    }
  }
  for (PortFile& file : sources.files) {
    file.readers.resize(count);
    file.isOptional = included.test(file.number) && !alwaysIncluded.test(file.number);
  }
  for (PortFile& file : sources.files) {
    llvm::SetVector<const PortFile*> reached;
    reached.insert(&file);
    for (size_t index = 0; index < reached.size(); ++index) {
      const PortFile& header = *reached[index];
      reached.insert_range(headers[header.number]);
      sources.files[header.number].readers.set(file.number);
      for (const PortFile::Include& include : header.includes) {
        if (include.header.name.starts_with("thrust/")) file.thrustHeaders.insert(include.header.name);
      }
    }
  }
  spread(sources, includesDriverHeader, &PortFile::seesDriverHeader);
  spread(sources, looksUpSymbols, &PortFile::seesSymbolLookup);
}

}  // namespace cuvet
