#include "jobs/port/own_declarations.h"
#include "project/traced_unit.h"
#include "support/workers.h"
#include "toolchains/discover.h"

namespace cuvet {

namespace json = llvm::json;

void settleDoubtfulNames(const Selection& selection, PortSources& sources) {
  Selection doubtful{.build = selection.build, .flags = selection.flags};
  std::set<std::string> names;
  for (const PortFile& file : sources.files) {
    for (const OwnDeclaration& declaration : ownDeclarationsIn(file)) {
      // Where it is only ever a variable or a macro, the tokens tell enough.
      const bool isDefinition = declaration.kind == OwnDeclaration::Kind::Function && !declaration.isPrototype();
      if (!isDefinition || !declaration.name().starts_with("cu")) continue;
      names.insert(declaration.name().str());
      if (languageOf(file.path) || isHeaderFile(file.path)) appendUnique(doubtful.paths, file.path);
    }
  }
  std::vector<Toolchain> toolkits =
      doubtful.paths.empty() ? std::vector<Toolchain>() : discoverToolchains(ToolchainKind::Cuda, {});
  if (toolkits.empty()) return;
  doubtful.targets = {"nvcc@" + toolkits.front().version.str()};
  auto project = llvm::expectedToOptional(loadProject(doubtful));
  const auto system = llvm::expectedToOptional(systemIncludeFolders());
  if (!project || !system) return;
  const Environment environment{.release = toolkits.front().version,
                                .headers = {toolkits.front().includeFolders, *system}};
  runWorkers(
      project->units.size(), {0, 120},
      [&](size_t index) -> Expected<std::string> {
        auto traced = traceUnit(*project, project->units[index], environment.headers);
        auto settled =
            traced ? settleOwnership(*(*traced)->trace,
                                     dialectFor((*traced)->passes.command(), (*traced)->search, environment), names)
                   : traced.takeError();
        if (!settled) return settled.takeError();
        json::Array entries;
        for (const auto& [place, isToolkits] : *settled)
          entries.push_back(json::Array{llvm::toHex(place.first), place.second, isToolkits});
        return fmt("{0}", json::Value(std::move(entries)));
      },
      [&](size_t, Expected<std::string> output) {
        const auto value = llvm::expectedToOptional(output ? json::parse(*output) : output.takeError());
        if (!value) return;
        for (const json::Value& entry : *value->getAsArray()) {
          const json::Array& fields = *entry.getAsArray();
          sources
              .ownership[{llvm::fromHex(fields[0].getAsString().value_or("")), fields[1].getAsUINT64().value_or(0)}] =
              fields[2].getAsBoolean() == true;
        }
      });
}

}  // namespace cuvet
