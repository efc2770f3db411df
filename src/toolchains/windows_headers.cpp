#include "toolchains/windows_headers.h"

#include <deque>
#include <fstream>

#include <re2/re2.h>
#include <re2/set.h>

#include "facts/embedded_toml.h"
#include "facts/name_lists.h"
#include "support/embedded.h"
#include "support/files.h"
#include "toolchains/packages.h"

namespace cuvet {
namespace {

constexpr const char* kRecipePath = "knowledge/windows-headers.toml";
constexpr StringRef kOwnPrefix = "stand-ins/";

const toml::table& recipe() {
  static const toml::table kRecipe = embeddedToml(kRecipePath);
  return kRecipe;
}

class Renamer {
 public:
  Renamer() {
    for (const toml::node& row : *recipe()["renames"].as_array())
      add((*row.as_array())[0].value_or(""), (*row.as_array())[1].value_or(""));
    const auto quoted = [](const std::string& name) { return RE2::QuoteMeta(name); };
    const Strings headers = textsOf(recipe(), "of_posix");
    add(fmt(R"(#\s*include\s*[<"]({0})[>"])", llvm::join(llvm::map_range(headers, quoted), "|")),
        R"(#include <posix/\1>)");
    Strings additions = listIn("windows", "added_by_mingw");
    llvm::erase_if(additions, [](StringRef name) { return name.contains("::"); });
    add(fmt(R"(\b({0})\b)", llvm::join(additions, "|")), R"(__cuvet_\1)");
    all_.Compile();
  }

  std::string apply(std::string text) const {
    std::vector<int> matching;
    all_.Match(text, &matching);
    llvm::sort(matching);
    for (const int index : matching) RE2::GlobalReplace(&text, patterns_[index], replacements_[index]);
    return text;
  }

 private:
  void add(const std::string& pattern, std::string replacement) {
    all_.Add(pattern, nullptr);
    patterns_.emplace_back(pattern, RE2::Latin1);
    replacements_.push_back(std::move(replacement));
  }

  RE2::Set all_{RE2::Latin1, RE2::UNANCHORED};
  std::deque<RE2> patterns_;
  Strings replacements_;
};

/// The whole set moves into the store at once, so a single file need not be written atomically.
Error writeHeader(const std::string& path, StringRef text) {
  if (Error error = createFolder(parentPath(path))) return error;
  if (!(std::ofstream(path, std::ios::binary) << std::string_view(text)).flush())
    return failure("cannot write {0}", path);
  return Error::success();
}

Error borrow(const std::string& from, const std::string& to, const Renamer& renamer) {
  static const NameList kLeftOut("windows-headers", "left_out");
  static const NameList kOfPosix("windows-headers", "of_posix");
  const Strings paths = listFiles(from, [](StringRef) { return true; });
  if (paths.empty()) return failure("the package has no headers in {0}", from);
  for (const std::string& path : paths) {
    const StringRef name = StringRef(path).drop_front(from.size() + 1);
    // libstdc++'s own <math.h> and its like would hide the C runtime's.
    const bool wrapsC = to.ends_with("/stl") && name.ends_with(".h") && !name.contains('/');
    if (wrapsC || name.ends_with(".idl") || kLeftOut.contains(name)) continue;
    auto text = readBytes(path);
    if (!text) return text.takeError();
    const std::string place = fmt("{0}/{1}{2}", to, kOfPosix.contains(name) ? "posix/" : "", name);
    if (Error error = writeHeader(place, renamer.apply(std::move(*text)))) return error;
  }
  return Error::success();
}

}  // namespace

std::string windowsHeadersVersion() {
  std::string inputs = llvm::join(listIn("windows", "added_by_mingw"), " ");
  for (const auto& [path, contents] : embeddedFiles()) {
    if (path == kRecipePath || StringRef(path).starts_with(kOwnPrefix)) inputs += fmt("{0}\n{1}", path, contents);
  }
  return fmt("{0}-{1}", textOf(recipe(), "libstdcxx"), digest(inputs).substr(0, 8));
}

Strings describeWindowsHeaders() {
  return {fmt("MinGW-w64 {0} for the C runtime and the SDK", StringRef(textOf(recipe(), "mingw")).split('.').first),
          fmt("libstdc++ {0} for the STL", StringRef(textOf(recipe(), "libstdcxx")).split('.').first)};
}

Expected<std::string> makeWindowsHeaders(const std::string& prefix) {
  const std::string mingw = textOf(recipe(), "mingw");
  const std::string libstdcxx = textOf(recipe(), "libstdcxx");
  if (Error error = unpackCondaPackages(
          prefix, {"mingw-w64-ucrt-x86_64-headers-git==" + mingw, "mingw-w64-ucrt-x86_64-winpthreads-git==" + mingw,
                   "libstdcxx-devel_win-64==" + libstdcxx}))
    return error;
  const std::string made = prefix + "/made";
  const std::string cxx = fmt("{0}/lib/gcc/x86_64-w64-mingw32/{1}/include/c++", prefix, libstdcxx);
  const Renamer renamer;
  for (const auto& [from, to] : {std::pair{cxx, "/stl"},
                                 {cxx + "/x86_64-w64-mingw32", "/stl"},
                                 {prefix + "/x86_64-w64-mingw32/sysroot/usr/include", "/crt"}}) {
    if (Error error = borrow(from, made + to, renamer)) return error;
  }
  for (const auto& [path, contents] : embeddedFiles()) {
    StringRef name = path;
    if (!name.consume_front(kOwnPrefix)) continue;
    if (Error error = writeHeader(fmt("{0}/own/{1}", made, name), contents)) return error;
  }
  return made;
}

}  // namespace cuvet
