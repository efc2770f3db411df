#include "report/toolchain_report.h"

#include "report/table.h"

namespace cuvet {

namespace json = llvm::json;

void writeToolchains(llvm::raw_ostream& out, const std::vector<Toolchain>& toolchains) {
  if (toolchains.empty()) {
    out << "No toolchains found. `cuvet toolchain install cuda@12.9` installs one.\n";
    return;
  }
  std::vector<Strings> rows = {{"Toolchain", "From", "Where"}};
  for (const Toolchain& toolchain : toolchains) {
    const std::string where = toolchain.compiler.empty() ? toolchain.root + " (headers only)" : toolchain.compiler;
    rows.push_back({toolchain.name(), toolchain.origin, where});
  }
  writeTable(out, rows);
}

json::Object toJsonDocument(const std::vector<Toolchain>& toolchains) {
  json::Array entries;
  for (const Toolchain& toolchain : toolchains) {
    entries.push_back(json::Object{{"name", toolchain.name()},
                                   {"root", toolchain.root},
                                   {"compiler", toolchain.compiler.empty() ? json::Value(nullptr) : toolchain.compiler},
                                   {"include", toolchain.includeFolders},
                                   {"origin", toolchain.origin},
                                   {"managed", toolchain.managed},
                                   {"libraries", toolchain.libraries}});
  }
  return json::Object{{"toolchains", std::move(entries)}};
}

}  // namespace cuvet
