#include "toolchains/store.h"

#include <llvm/Support/FileSystem.h>

#include "support/files.h"

namespace cuvet {
namespace json = llvm::json;

namespace {
std::string manifestIn(StringRef folder) { return joinPath(folder, "cuvet-toolchain.json"); }
}  // namespace

std::string storeFolder() {
  const std::string data =
      environment("XDG_DATA_HOME").value_or(joinPath(environment("HOME").value_or("."), ".local/share"));
  return realPath(environment("CUVET_TOOLCHAIN_DIR").value_or(joinPath(data, "cuvet/toolchains")));
}

std::string storeFolderFor(const ToolchainRequest& request) {
  return joinPath(storeFolder(), fmt("{0}-{1}", spelling(request.kind), request.version.str()));
}

std::string storeLockFor(StringRef folder) { return folder.str() + ".lock"; }

std::optional<Toolchain> readManifest(StringRef folder) {
  const auto manifest = llvm::expectedToOptional(readJson(manifestIn(folder)));
  if (!manifest) return std::nullopt;
  Toolchain toolchain;
  std::string name;
  json::Path::Root root;
  json::ObjectMapper fields(*manifest, root);
  if (!fields || !fields.map("name", name) || !fields.map("origin", toolchain.origin) ||
      !fields.map("compiler", toolchain.compiler) || !fields.map("include", toolchain.includeFolders) ||
      !fields.mapOptional("libraries", toolchain.libraries)) {
    return std::nullopt;
  }
  const auto request = llvm::expectedToOptional(ToolchainRequest::parse(name));
  if (!request) return std::nullopt;
  toolchain.kind = request->kind;
  toolchain.version = request->version;
  toolchain.root = folder.str();
  toolchain.managed = true;
  if (!toolchain.compiler.empty()) toolchain.compiler = joinPath(folder, toolchain.compiler);
  for (std::string& include : toolchain.includeFolders) include = joinPath(folder, include);
  return toolchain;
}

Error writeManifest(const Toolchain& toolchain) {
  const auto relative = [&](StringRef path) {
    path.consume_front(toolchain.root + "/");
    return path.str();
  };
  json::Value manifest = json::Object{{"schema", 1},
                                      {"name", toolchain.name()},
                                      {"origin", toolchain.origin},
                                      {"compiler", relative(toolchain.compiler)},
                                      {"include", json::Array(llvm::map_range(toolchain.includeFolders, relative))},
                                      {"libraries", toolchain.libraries}};
  return writeAtomically(manifestIn(toolchain.root), fmt("{0:2}\n", manifest));
}

std::vector<Toolchain> managedToolchains() {
  std::vector<Toolchain> toolchains;
  for (const std::string& folder : listFolder(storeFolder())) {
    if (auto toolchain = readManifest(folder)) toolchains.push_back(std::move(*toolchain));
  }
  llvm::stable_sort(toolchains, [](const Toolchain& a, const Toolchain& b) { return a.version > b.version; });
  return toolchains;
}

Expected<std::string> viewForClang(const Toolchain& toolkit) {
  const std::string include = parentPath(toolkit.findHeader("cuda.h").value_or(""));
  const std::string view =
      joinPath(storeFolder(), fmt("views/cuda-{0}-{1}", toolkit.version.str(), digest(toolkit.root).substr(0, 8)));
  if (Error error = createFolder(view + "/lib64")) return error;
  for (const auto& [name, real] :
       {std::pair{"bin", toolkit.root + "/bin"}, {"include", include}, {"nvvm", toolkit.root + "/nvvm"}}) {
    const auto code = llvm::sys::fs::create_link(real, joinPath(view, name));
    if (code && code != std::errc::file_exists) return failure("cannot create {0}: {1}", view, code.message());
  }
  return view;
}

Expected<std::vector<Toolchain>> removeToolchain(const ToolchainRequest& request) {
  std::vector<Toolchain> removed;
  for (const Toolchain& toolchain : managedToolchains()) {
    if (!request.matches(toolchain)) continue;
    Error error = withFileLock(storeLockFor(toolchain.root), [&]() -> Error {
      if (const auto code = llvm::sys::fs::remove(manifestIn(toolchain.root))) {
        return failure("cannot remove {0}: {1}", toolchain.root, code.message());
      }
      removeFolder(toolchain.root);
      return Error::success();
    });
    if (error) return error;
    removed.push_back(toolchain);
  }
  if (removed.empty()) return failure("cuvet has not installed {0}; it removes only its own installs", request.name());
  return removed;
}

}  // namespace cuvet
