#include "compile/stand_in_errors.h"

#include "facts/family.h"
#include "facts/name_lists.h"
#include "facts/windows.h"
#include "support/files.h"
#include "toolchains/windows_headers.h"

namespace cuvet {
namespace {

using Stage = WindowsRun::Stage;

/// Whether Microsoft's compiler or headers may have a name that the stand-ins lack at that place.
bool mayBeMicrosofts(StringRef name) {
  static const NameList kAddedByMingw("windows", "added_by_mingw");
  // stand-ins/math.h has these on the same terms as Microsoft's.
  if (kAddedByMingw.contains(name) || startsWithAny(name, {"M_", "_Float"})) return false;
  const auto known = windowsName(name);
  return (known && !known->isMemberOnly) || libstdcxxFacts().declares("std::" + name.str()) ||
         firstMatch(name, "^(_[A-Za-z]|__m\\d)");
}

bool mayComeOfStandIn(StringRef message) {
  if (const auto name = firstMatch(message, R"re((?:identifier|global scope has no) "(\w+)"(?: is undefined)?$)re"))
    return mayBeMicrosofts(*name);
  // Which header supplies a name of std, and which of its functions device code may call, is the library's choice.
  return firstMatch(
             message,
             R"re((^(?:namespace|class) "std\b.* has no member|^incomplete type.*"(?:const )?std::|__cuvet))re") ||
         firstMatch(
             message,
             R"re((calling a (?:constexpr )?__host__ function ?\("(?:[^"(]*[ :])?(?:std::|is[a-z]+<|\w+<\w+, )))re");
}

/// MinGW's C runtime has more names than Microsoft's. Its SDK does not.
bool isOfSdk(StringRef name) {
  const auto known = windowsName(name);
  return known && known->needsSdkHeader;
}

class Judge {
 public:
  Judge(Stage stage, const Toolset& toolset, const PortableCode& code)
      : stage_(stage), toolset_(toolset), code_(code) {}

  /// Why the error says nothing of a real toolchain.
  std::optional<StringRef> doubt(const Cell::Cause& error) const {
    if (error.place.file.empty() || error.place.file.ends_with(".ptx")) return std::nullopt;
    const std::string path = realPath(absolutePath(error.place.file));
    const auto holds = [&](const std::string& folder) { return isWithin(path, realPath(folder)); };
    const bool isToolkits = holds(toolset_.toolkit.root);
    if (llvm::any_of(toolset_.standInFolders, holds)) return "it lies in a header that stands in for Microsoft's";
    if (!isToolkits && !llvm::is_contained(code_.files, path))
      return "it lies in a header that was installed or generated for Linux";
    if (!code_.isCuda && stage_ == Stage::FrontEnd) return "only cl.exe reads a host file, and it may accept this";
    if (const auto header = firstMatch(error.message, "^'(.*)' file not found")) {
      if (!isAbsentOnWindows(*header) && !cudaFacts().hasHeader(*header))
        return "a Windows machine may have that header";
      if (!isToolkits && !llvm::is_contained(code_.headers, *header))
        return "a build that is configured on Windows would not include it";
    }
    const bool meetsStandIn = llvm::any_of(toolset_.standInFolders,
                                           [&](StringRef folder) { return StringRef(error.message).contains(folder); });
    if (meetsStandIn && !isOfSdk(firstMatch(error.message, R"re("(\w+)")re").value_or("")))
      return "it meets a declaration of a header that stands in for Microsoft's";
    const bool isToolkitsAlone = isToolkits && stage_ == Stage::FrontEnd && error.origin.file.empty();
    if (isToolkitsAlone || mayComeOfStandIn(error.message))
      return "it may come of the headers that stand in for Microsoft's";
    return std::nullopt;
  }

 private:
  Stage stage_;
  const Toolset& toolset_;
  const PortableCode& code_;
};

}  // namespace

Strings windowsStandIns() {
  Strings standIns = {"Windows front end; cl.exe was not run", "Clang's preprocessor for that of cl.exe"};
  llvm::append_range(standIns, describeWindowsHeaders());
  return standIns;
}

PortableCode portableCodeOf(const Trace& trace, BuildFolders& buildFolders) {
  const CompileCommand& command = trace.passes.command();
  PortableCode code{.isCuda = command.language == Language::Cuda};
  for (const FileTrace& file : trace.projectFiles()) {
    const std::string& path = file.source->path;
    if (command.writtenOnWindows || path == command.file || !buildFolders.contains(parentPath(path)))
      code.files.push_back(path);
  }
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.passes.intersects(trace.passes.windows)) code.headers.push_back(inclusion.written.name);
  }
  return code;
}

void discountStandIns(Cell& cell, Stage stage, const Toolset& toolset, const PortableCode& code) {
  const Judge judge(stage, toolset, code);
  const Cell::Cause& first = cell.causes.front();
  if (const auto doubt = judge.doubt(first)) {
    cell.result = Cell::Result::Unavailable;
    cell.reason = fmt("{0}:{1}: {2}; {3}", first.place.file, first.place.line, first.message, *doubt);
    cell.causes.clear();
  }
  llvm::erase_if(cell.causes, [&](const Cell::Cause& error) { return judge.doubt(error).has_value(); });
}

}  // namespace cuvet
