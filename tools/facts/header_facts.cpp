#include "header_facts.h"

#include <array>

#include "facts/family.h"
#include "reading.h"
#include "support/files.h"
#include "toolchains/header_sets.h"
#include "toolchains/probe.h"

namespace cuvet {
namespace {

/// The architectures at which some header changes what it declares.
constexpr std::array kArchs = {35, 50, 53, 60, 61, 70, 72, 75, 80, 89, 90, 100, 120};

constexpr const char* kCHeaders =
    "assert.h ctype.h errno.h fenv.h float.h inttypes.h limits.h locale.h math.h setjmp.h signal.h stdarg.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h time.h wchar.h wctype.h fcntl.h malloc.h memory.h sys/stat.h sys/types.h";
constexpr const char* kPosixHeaders =
    "alloca.h arpa/inet.h byteswap.h dirent.h dlfcn.h endian.h execinfo.h features.h getopt.h glob.h libgen.h netdb.h "
    "netinet/in.h poll.h pthread.h pwd.h sched.h semaphore.h strings.h sys/file.h sys/ioctl.h sys/mman.h sys/param.h "
    "sys/resource.h sys/select.h sys/socket.h sys/syscall.h sys/sysinfo.h sys/time.h sys/times.h sys/utsname.h "
    "sys/wait.h unistd.h";

Strings words(StringRef text) {
  const std::vector<StringRef> pieces = splitOn(text, ' ');
  return {pieces.begin(), pieces.end()};
}

Strings filesUnder(const std::string& folder) {
  Strings names;
  for (const std::string& path : listFiles(folder, [](StringRef) { return true; }))
    names.push_back(path.substr(folder.size() + 1));
  return names;
}

/// Readings of one release under several conditions, joined.
class Survey {
 public:
  /// What only this reading has gets `trait`.
  Error add(const ReadingRequest& request, const std::string& trait = "") {
    auto reading = readHeaders(request);
    if (reading) add(*reading, trait);
    return reading.takeError();
  }

  void add(const Reading& reading, const std::string& trait) {
    for (const auto& [key, entity] : reading.entities) {
      const auto& [name, kind, detail] = key;
      // A macro has one value for each release: the first that was read.
      const auto known = all_.entities.lower_bound({name, "macro", ""});
      if (kind == "macro" && known != all_.entities.end() && std::get<0>(known->first) == name &&
          std::get<1>(known->first) == kind) {
        known->second.files.insert(entity.files.begin(), entity.files.end());
        continue;
      }
      const auto [entry, isNew] = all_.entities.try_emplace(key);
      // Later readings are of special cases. Only a device pass can add to what the first one said.
      for (const std::string& found : entity.traits) {
        if (isNew || (trait == "device-pass" && isOneOf(found, {"device", "defined"})))
          entry->second.traits.insert(found);
      }
      entry->second.files.insert(entity.files.begin(), entity.files.end());
      if (isNew && !trait.empty()) entry->second.traits.insert(trait);
    }
    for (const auto& edge : reading.includes) {
      // Every file would seem to have <stdio.h>. Visibility gives these to device passes.
      if (trait == "device-pass" && edge.first == "crt/common_functions.h") continue;
      if (!all_.includes.contains(edge))
        all_.includes.emplace(edge.first, (trait == "opt-in" ? "?" : "") + edge.second);
    }
    all_.switches.insert(reading.switches.begin(), reading.switches.end());
  }

  /// `passes` has a device pass for each of kArchs.
  void addArchLimits(const std::vector<Reading>& passes) {
    for (auto& [key, entity] : all_.entities) {
      const std::string& name = std::get<0>(key);
      const auto has = [&](const Reading& pass) { return pass.entities.contains(key); };
      const size_t first = llvm::find_if(passes, has) - passes.begin();
      const size_t end = passes.rend() - std::find_if(passes.rbegin(), passes.rend(), has);
      // These passes see libcu++ only where another header happens to include it.
      const bool isIncidental = StringRef(name).starts_with("cuda::") || llvm::any_of(entity.files, [](StringRef file) {
                                  return startsWithAny(file, {"cuda/", "nv/"});
                                });
      if (isIncidental || entity.traits.contains("opt-in") ||
          (std::get<1>(key) == "macro" && !std::get<2>(key).empty()))
        continue;
      if (first == passes.size()) continue;
      if (first > 0) entity.traits.insert(fmt("sm>={0}", kArchs[first]));
      if (end < passes.size()) entity.traits.insert(fmt("sm<{0}", kArchs[end]));
    }
  }

  Tables tables(const Strings& publicHeaders) const {
    Tables tables;
    for (const auto& [key, entity] : all_.entities) {
      const auto& [name, kind, detail] = key;
      tables["names"].insert(fmt("{0}\t{1}\t{2}\t{3}\t{4}", name, kind, detail, llvm::join(entity.traits, " "),
                                 llvm::join(entity.files, " ")));
    }
    for (const auto& [includer, included] : all_.includes)
      tables["includes"].insert(fmt("{0}\t{1}", includer, included));
    for (const std::string& header : publicHeaders) tables["headers"].insert(header + "\tpublic");
    tables["switches"] = all_.switches;
    return tables;
  }

 private:
  Reading all_;
};

bool isPublic(StringRef name) {
  if (startsWithAny(name, {"cuda/", "nv/"})) return !name.contains('.') && !containsAny(name, {"/__", "/detail/"});
  if (startsWithAny(name, {"thrust/", "cub/", "cooperative_groups/", "nvtx3/"})) {
    return !name.contains_insensitive("detail") && !name.ends_with(".inl") &&
           !containsAny(name, {"/specializations/", "/dispatch/"});
  }
  return !name.contains('/') && name.ends_with(".h");
}

bool isHeader(StringRef name) {
  const bool hasHeaderSuffix = !name.contains('.') || isOneOf(name.rsplit('.').second, {"h", "hpp", "cuh", "inl"});
  // Only some packagings have these, so their absence would say nothing of the release.
  return hasHeaderSuffix && !containsAny(name, {"/cmake/", "LICENSE"}) &&
         !startsWithAny(name, {"CL/", "cccl/", "nvvm", "nvPTX", "fatbinary", "sobol", "nvblas", "cudart_platform"});
}

/// Headers that cannot share a translation unit with their successors.
bool isLegacy(StringRef name) { return name == "cublas.h" || name.starts_with("nvToolsExt"); }

bool hasDeviceCode(StringRef name) {
  return startsWithAny(name, {"cuda_fp", "cuda_bf", "mma.h", "cooperative_groups", "cuda_pipeline", "cuda_awbarrier"});
}

Strings select(const Strings& names, llvm::function_ref<bool(StringRef)> wanted) {
  Strings selected;
  llvm::copy_if(names, std::back_inserter(selected), wanted);
  return selected;
}

ReadingRequest with(ReadingRequest request, const Strings& arguments, int standard = 17) {
  llvm::append_range(request.dialect.arguments, arguments);
  request.dialect.standard = standard;
  return request;
}

Strings devicePass(int arch) {
  Strings arguments = {fmt("-D__CUDA_ARCH__={0}0", arch), fmt("-D__CUDA_ARCH_LIST__={0}0", arch)};
  if (arch >= 90) {
    llvm::append_values(arguments, fmt("-D__CUDA_ARCH_FEAT_SM{0}_ALL", arch),
                        fmt("-D__CUDA_ARCH_SPECIFIC__={0}0", arch), fmt("-D__CUDA_ARCH_FAMILY_SPECIFIC__={0}0", arch));
  }
  return arguments;
}

/// The files that stop with #error below some standard or architecture.
Error addRequirements(ReadingRequest request, Tables& tables) {
  request.macrosOnly = true;
  auto baseline = readHeaders(with(request, devicePass(90), 20));
  if (!baseline) return baseline.takeError();
  const std::vector<std::pair<ReadingRequest, const char*>> probes = {{with(request, devicePass(90), 17), "c++20"},
                                                                      {with(request, devicePass(90), 14), "c++17"},
                                                                      {with(request, devicePass(90), 11), "c++14"},
                                                                      {with(request, devicePass(61), 20), "sm_70"},
                                                                      {with(request, devicePass(53), 20), "sm_60"}};
  std::set<std::string> seen = baseline->filesWithErrorDirective;
  tables["requirements"];
  for (const auto& [probe, requirement] : probes) {
    if (StringRef(requirement) == "sm_70") seen = baseline->filesWithErrorDirective;
    auto reading = readHeaders(probe);
    if (!reading) return reading.takeError();
    for (const std::string& file : reading->filesWithErrorDirective) {
      if (seen.insert(file).second) tables["requirements"].insert(fmt("{0}\t{1}", requirement, file));
    }
  }
  return Error::success();
}

Error surveyPackaging(const ReadingRequest& everything, Survey& survey) {
  Strings optIns;
  for (const StringRef macro : optInMacros()) optIns.push_back("-D" + macro.str());
  if (Error error = survey.add(everything)) return error;
  if (Error error = survey.add(with(everything, devicePass(90)), "device-pass")) return error;
  return survey.add(with(everything, optIns, 20), "opt-in");
}

}  // namespace

Expected<Tables> readToolkitHeaders(const Toolchain& toolkit) {
  // Debian ships 11.8 with a later Thrust and CUB than NVIDIA does. A name counts if either has it.
  Strings folders = toolkit.includeFolders;
  const bool isRepackaged = !isFile(folders.front() + "/cuda_runtime.h");
  if (isRepackaged) folders.erase(folders.begin());
  Strings files;
  for (const std::string& folder : folders) llvm::append_range(files, select(filesUnder(folder), isHeader));
  const auto request = [&](llvm::function_ref<bool(StringRef)> wanted, bool cuda = true) {
    return ReadingRequest{{.cuda = cuda, .release = toolkit.version, .toolkitFolders = folders},
                          folders,
                          select(select(files, isPublic), wanted)};
  };
  const ReadingRequest everything = request([](StringRef name) { return !isLegacy(name); });

  Survey survey;
  if (Error error = survey.add(request(isLegacy))) return error;
  if (Error error = surveyPackaging(everything, survey)) return error;
  // In some releases CUB includes the legacy NVTX, after which its successor declares nothing.
  if (Error error = survey.add(request([](StringRef name) { return name.starts_with("nvtx3/"); }))) return error;
  const auto isForHostCompilers = [](StringRef name) {
    return !name.contains('/') && name.starts_with("cu") && !isLegacy(name);
  };
  if (Error error = survey.add(request(isForHostCompilers, /*cuda=*/false))) return error;
  if (isRepackaged) {
    const Strings theirs = select(filesUnder(toolkit.includeFolders.front()), isHeader);
    const ReadingRequest other{{.release = toolkit.version, .toolkitFolders = toolkit.includeFolders},
                               toolkit.includeFolders,
                               select(theirs, isPublic)};
    if (Error error = surveyPackaging(other, survey)) return error;
    llvm::append_range(files, theirs);
  }
  std::vector<Reading> passes;
  for (const int arch : kArchs) {
    if (Error error = readHeaders(with(request(hasDeviceCode), devicePass(arch))).moveInto(passes.emplace_back()))
      return error;
    survey.add(passes.back(), "device-pass");
  }
  survey.addArchLimits(passes);
  Tables tables = survey.tables(select(files, isPublic));
  for (const std::string& file : files) {
    if (!isPublic(file)) tables["headers"].insert(file + "\tinternal");
  }
  if (Error error = addRequirements(everything, tables)) return error;
  return tables;
}

Expected<Tables> readLibstdcxx(const Toolchain& gcc) {
  auto searched = askIncludeFolders(gcc.compiler);
  if (!searched) return searched.takeError();
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  const auto isCxx = [](StringRef folder) { return folder.contains("/c++"); };
  ReadingRequest request{{.cuda = false, .toolkitFolders = select(*searched, isCxx), .arguments = {"-nostdinc++"}}};
  request.detailed = false;
  request.folders = request.dialect.toolkitFolders;
  llvm::append_range(request.folders, select(*system, std::not_fn(isCxx)));
  request.headers = select(filesUnder(request.folders.front()), [](StringRef name) {
    return name.find_first_of("./") == StringRef::npos &&
           !isOneOf(name, {"execution", "coroutine", "ccomplex", "ctgmath"});
  });
  llvm::append_range(request.headers, words(fmt("{0} {1}", kCHeaders, kPosixHeaders)));
  Survey survey;
  for (const int standard : {17, 14, 20}) {
    if (Error error = survey.add(with(request, {}, standard), standard == 20 ? "opt-in" : "")) return error;
  }
  return survey.tables(request.headers);
}

Expected<Tables> readMicrosoftsLibrary(const std::string& includeFolder) {
  const HeaderSet& standIns = pinnedSets(HeaderSet::Kind::Windows).front();
  if (Error error = fetchHeaderSet(standIns)) return error;
  ReadingRequest request{{.cuda = false, .standardLibrary = {.isWindows = true}}, {includeFolder}};
  request.detailed = false;
  request.dialect.systemFolders = {includeFolder, standIns.includeFolders().front(), standIns.includeFolders().back()};

  request.headers = select(filesUnder(includeFolder), [](StringRef name) {
    return name.find_first_of("./") == StringRef::npos && !startsWithAny(name, {"x", "hash_"});
  });
  Survey survey;
  std::map<std::string, std::set<int>> standards;
  for (const int standard : {17, 14, 20}) {
    auto reading = readHeaders(with(request, {}, standard));
    if (!reading) return reading.takeError();
    std::erase_if(reading->entities, [](const auto& entry) {
      const std::string& name = std::get<0>(entry.first);
      return !name.starts_with("std::") || name.starts_with("std::tr1");
    });
    survey.add(*reading, standard == 20 ? "opt-in" : "");
    for (const Reading::Key& key : llvm::make_first_range(reading->entities))
      standards[std::get<0>(key)].insert(standard);
  }
  Tables tables = survey.tables(request.headers);
  tables.erase("switches");
  for (const auto& [name, having] : standards) {
    for (const int standard : {14, 17, 20}) {
      if (!having.contains(standard)) tables["absent"].insert(fmt("{0}\tc++{1}", name, standard));
    }
  }
  auto core = readText(includeFolder + "/yvals_core.h");
  if (!core) return core.takeError();
  tables["requirements"];
  if (const auto release = firstMatch(*core, R"(expected CUDA (\d+\.\d+))"))
    tables["requirements"].insert("cuda\t" + *release);
  return tables;
}

Expected<Tables> readMingw(const std::string& includeFolder) {
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  // MinGW also offers POSIX headers that MSVC lacks; those are neither read nor listed.
  const Strings posix = words(kPosixHeaders);
  const Strings headers = select(filesUnder(includeFolder), [&](StringRef name) {
    return name.ends_with(".h") && !llvm::is_contained(posix, name) &&
           !startsWithAny(name, {"ddk/", "pthread", "_mingw", "sec_api/", "psdk_inc/", "sys/unistd", "ftw.h"});
  });
  ReadingRequest request{
      {.cuda = false,
       .arguments = {"--target=x86_64-w64-mingw32", "-nostdlibinc", "-idirafter", includeFolder, "-D_UCRT"}}};
  request.detailed = false;
  request.folders = select(*system, [](StringRef folder) { return folder.contains("/clang/"); });
  request.folders.push_back(includeFolder);
  request.headers = words(fmt("{0} io.h direct.h process.h conio.h sys/timeb.h", kCHeaders));
  Survey survey;
  if (Error error = survey.add(request)) return error;
  // Of the SDK only macros and enumerators are kept, since it is they that collide with other people's names.
  request.headers = {"windows.h"};
  Survey sdk;
  if (Error error = sdk.add(request)) return error;
  request.macrosOnly = true;
  if (Error error = survey.add(with(request, {"-DWIN32_LEAN_AND_MEAN"}))) return error;
  if (Error error = survey.add(request, "unless=WIN32_LEAN_AND_MEAN")) return error;
  Tables tables = survey.tables(headers);
  for (Tables declared = sdk.tables(headers); const std::string& row : declared["names"]) {
    if (StringRef(row).contains("\tenumerator\t")) tables["names"].insert(row);
  }
  tables.erase("switches");
  return tables;
}

}  // namespace cuvet
