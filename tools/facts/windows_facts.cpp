#include "windows_facts.h"

#include "identifiers.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr const char* kRuntimeHeaders =
    "assert.h conio.h crtdbg.h ctype.h direct.h eh.h errno.h excpt.h fcntl.h fenv.h float.h fpieee.h intrin.h "
    "inttypes.h io.h limits.h locale.h malloc.h math.h mbctype.h mbstring.h memory.h new.h process.h sal.h search.h "
    "setjmp.h "
    "share.h signal.h stdarg.h stddef.h stdint.h stdio.h stdlib.h string.h sys/locking.h sys/stat.h sys/timeb.h "
    "sys/types.h sys/utime.h tchar.h time.h uchar.h wchar.h wctype.h";
constexpr const char* kSdkHeaders =
    "winsock2.h ws2tcpip.h mswsock.h windows.h windowsx.h winternl.h aclapi.h avrt.h bcrypt.h cfgmgr32.h commctrl.h "
    "dbghelp.h delayimp.h dwmapi.h iphlpapi.h lmcons.h pathcch.h pdh.h powrprof.h psapi.h sddl.h setupapi.h "
    "shellapi.h shellscalingapi.h shlobj.h shlwapi.h strsafe.h tlhelp32.h userenv.h versionhelpers.h GL/gl.h GL/glu.h "
    "GL/wglext.h dxgi1_6.h dxgidebug.h d3d9.h d3dx9.h d3d10_1.h d3d11_4.h d3d12.h d3dcompiler.h wrl.h";

Strings words(StringRef text) {
  const std::vector<StringRef> pieces = splitOn(text, ' ');
  return {pieces.begin(), pieces.end()};
}

/// Reads the headers for narrow and for wide characters.
Error readWithMingw(const Strings& folders, const Strings& headers, Identifiers& found) {
  Dialect dialect{.cuda = false};
  dialect.arguments = words(
      "--target=x86_64-w64-mingw32 -nostdlibinc -D_UCRT -D_WIN32_WINNT=0x0A00 "
      "-DNTDDI_VERSION=0x0A00FFFF -D_USE_MATH_DEFINES -D_CRT_RAND_S -idirafter");
  dialect.arguments.push_back(folders.back());
  if (Error error = found.read(dialect, folders, headers)) return error;
  llvm::append_values(dialect.arguments, "-DUNICODE", "-D_UNICODE", "-D_DEBUG");
  return found.read(dialect, folders, headers);
}

/// Each line is `runtime` or `sdk`, a kind, and names.
Error addListed(StringRef text, Identifiers& runtime, Identifiers& sdk) {
  for (const StringRef line : splitOn(text, '\n')) {
    if (line.starts_with("#")) continue;
    const Strings fields = words(line);
    if (fields.size() < 3 || !isOneOf(fields[0], {"runtime", "sdk"}) ||
        !isOneOf(fields[1], {"value", "type", "macro", "member", "annotation", "absent"}))
      return failure("not a line of names: {0}", line);
    Identifiers& found = fields[0] == "sdk" ? sdk : runtime;
    const StringRef kind = fields[1];
    for (const std::string& entry : llvm::drop_begin(fields, 2)) {
      const std::string name = StringRef(entry).split('(').first.str();
      if (kind == "absent") {
        runtime.names.erase(name);
        sdk.names.erase(name);
        continue;
      }
      found.names[name] = {kind == "type", isOneOf(kind, {"macro", "annotation"}), kind != "member"};
      if (kind == "annotation") found.annotations.insert(entry);
    }
  }
  return Error::success();
}

bool isMingwsOwn(StringRef name) {
  return name.contains_insensitive("mingw") ||
         startsWithAny(name, {"__builtin_", "__gnu", "__GNU", "SAL__", "__DEFAULT_FN_"});
}

}  // namespace

Error readWindowsNames(const std::string& includeFolder, const std::string& additions, Tables& tables) {
  auto folders = systemIncludeFolders();
  if (!folders) return folders.takeError();
  llvm::erase_if(*folders, [](StringRef folder) { return !folder.contains("/clang/"); });
  Identifiers runtime;
  // Clang's own <intrin.h> declares Microsoft's intrinsics for these targets only.
  for (const char* target : {"--target=x86_64-pc-windows-msvc", "--target=aarch64-pc-windows-msvc"}) {
    const Dialect dialect{.cuda = false, .arguments = {target, "-ffreestanding", "-nostdlibinc"}};
    if (Error error = runtime.read(dialect, *folders, {"intrin.h"})) return error;
  }
  runtime.annotations.clear();
  folders->push_back(includeFolder);
  if (Error error = readWithMingw(*folders, words(kRuntimeHeaders), runtime)) return error;
  Identifiers sdk;
  // Later headers undefine some of its macros.
  if (Error error = readWithMingw(*folders, {"windows.h"}, sdk)) return error;
  if (Error error = readWithMingw(*folders, words(kSdkHeaders), sdk)) return error;
  auto listed = readText(additions);
  if (!listed) return listed.takeError();
  if (Error error = addListed(*listed, runtime, sdk)) return error;

  std::map<std::string, Strings> rows;
  for (const auto& [name, traits] : sdk.names) rows[name] = spellTraits(traits);
  for (const auto& [name, traits] : runtime.names) {
    // That a structure of the C runtime has such a member does not make the SDK's global any less the SDK's.
    if (!traits.isGlobal && sdk.names.contains(name) && sdk.names[name].isGlobal) continue;
    rows[name] = spellTraits(traits);
    rows[name].emplace_back("runtime");
  }
  for (const auto& [name, traits] : rows) {
    if (!isMingwsOwn(name)) tables["identifiers"].insert(fmt("{0}\t{1}", name, llvm::join(traits, " ")));
  }
  sdk.annotations.merge(runtime.annotations);
  for (const std::string& text : sdk.annotations) {
    const std::string name = StringRef(text).split('(').first.str();
    if (rows.contains(name) && !isMingwsOwn(name)) tables["annotations"].insert(fmt("{0}\t{1}", name, text));
  }
  return Error::success();
}

}  // namespace cuvet
