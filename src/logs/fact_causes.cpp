#include <re2/re2.h>

#include "facts/hip.h"
#include "facts/limits.h"
#include "facts/refusals.h"
#include "facts/replacements.h"
#include "logs/causes.h"
#include "logs/missing.h"

namespace cuvet {
namespace {

using MaybeCause = std::optional<Cause>;
constexpr int kFactScore = 16;

Cause made(StringRef rule, std::string summary, const std::string& affects, const std::string& help = "",
           int score = kFactScore) {
  Cause cause = causeOfRule(rule, score);
  cause.summary = std::move(summary);
  if (!help.empty()) cause.help = help;
  if (!affects.empty()) cause.affects = affects;
  return cause;
}

std::string adviceFor(StringRef name) { return replacementFor(name).value_or(Replacement()).advice; }

/// The first group of whichever wording matches.
std::string firstOf(const std::string& text, std::initializer_list<const char*> wordings) {
  for (const char* wording : wordings) {
    if (auto name = firstMatch(text, wording)) return *name;
  }
  return "";
}

/// For a name or header that only `having` have: which side of them the log is on.
MaybeCause byRelease(StringRef shown, StringRef name, ReleaseSet having, const BuildEnvironment& environment,
                     bool isHeader) {
  const Family& facts = cudaFacts();
  const auto cuda = environment.cuda();
  if (having == facts.all() || (cuda && *cuda >= facts.releases().front() && facts.around(*cuda).intersects(having)))
    return std::nullopt;
  const Version first = facts.versionsOf(having).front();
  const bool tooNew = cuda ? *cuda < first : facts.versionsOf(having).back() == facts.releases().back();
  const std::string lacking = "CUDA " + describeReleases(facts.all() - having);
  if (tooNew && having.intersects(facts.all().oldest())) return std::nullopt;
  if (tooNew) {
    return made(isHeader ? "unavailable-header" : "api-too-new", fmt("{0} needs CUDA {1}", shown, first.str()), lacking,
                fmt("upgrade CUDA to {0} or newer, or guard the use with `#if CUDART_VERSION >= {1}`", first.str(),
                    (first.major * 1000) + (first.minor * 10)));
  }
  const ReleaseSet later = facts.all().from(having) - having;
  const std::string gone = facts.versionsOf(later).front().str();
  const std::string advice = adviceFor(name);
  return made(
      isHeader ? "unavailable-header" : "removed-api", fmt("{0} was removed in CUDA {1}", shown, gone), lacking,
      fmt("{0} (removed in CUDA {1})",
          advice.empty() ? "remove the use, guard it with `#if CUDART_VERSION`, or stay on an older release" : advice,
          gone));
}

MaybeCause byArch(StringRef name, ArrayRef<Declaration> declarations) {
  int needed = 0;
  for (const Declaration& declaration : declarations) {
    if (declaration.endArch < INT_MAX)
      return made("intrinsic-needs-other-arch",
                  fmt("`{0}` does not exist on sm_{1} and newer", name, declaration.endArch), "", adviceFor(name));
    needed = needed == 0 || declaration.minArch == 0 ? std::max(needed, declaration.minArch)
                                                     : std::min(needed, declaration.minArch);
  }
  if (needed == 0) return std::nullopt;
  return made("intrinsic-needs-other-arch", fmt("`{0}` needs sm_{1} or newer", name, needed),
              fmt("architectures below sm_{0}", needed),
              fmt("build for sm_{0} and newer only (CMAKE_CUDA_ARCHITECTURES, TORCH_CUDA_ARCH_LIST), or guard it with "
                  "`#if __CUDA_ARCH__ >= {0}0` and give a fallback",
                  needed));
}

MaybeCause byInclude(const Family& family, StringRef name) {
  const auto header = family.supplier(family.declarations(name), family.all());
  if (!header) return std::nullopt;
  return made("missing-include", fmt("`{0}` is used without <{1}>", name, *header), "",
              fmt("add `#include <{0}>`; other headers bring it in with some releases only", *header), 12);
}

MaybeCause byName(const std::string& name, const BuildEnvironment& environment) {
  // A short word that a library happens to declare is likelier a typo in the project.
  static const RE2 kToolkitLike(
      R"((cu|CU|__|nv|NV|[Nn]pp|NPP|PFN_|tex|surf|make_|atomic|half|h2|saturate|thrust::|cooperative_groups::|csr|_LIBCU|_CCCL|THRUST).*|\w+[1-4](_\d\da)?)");
  const std::vector<Declaration>& declarations = cudaFacts().declarations(name);
  if (!declarations.empty() && RE2::FullMatch(name, kToolkitLike)) {
    if (environment.is("compiler", "hip")) {
      const bool hasTwin = startsWithAny(name, {"cu", "CU"}) && hipNameFor(name);
      return made(hasTwin ? "cuda-name-in-hip-build" : "no-hip-counterpart", fmt("HIP does not declare `{0}`", name),
                  "", "", 11);
    }
    if (auto cause = byRelease(fmt("`{0}`", name), name, cudaFacts().releasesWith(name), environment, false))
      return cause;
    if (environment.is("compiler", "clang") && !clangFacts().rows("undeclared", name).empty())
      return made("missing-builtin", fmt("this Clang has no `{0}`", name), "");
    if (auto cause = byArch(name, declarations)) return cause;
    MaybeCause cause = byInclude(cudaFacts(), name);
    const auto added = addedBeforeFacts(name);
    if (cause && environment.cuda().value_or(Version()) < cudaFacts().releases().front())
      cause->help += fmt("; if it is included, the toolkit is too old, so upgrade CUDA to {0}",
                         added.value_or(cudaFacts().releases().front()).str());
    return cause;
  }
  if (StringRef(name).contains("cusparse") && replacementFor(name))
    return made("removed-api", fmt("`{0}` was removed from cuSPARSE", name), "CUDA 11.0+", adviceFor(name));
  const bool isStandard =
      startsWithAny(name, {"std::", "FLT_", "DBL_", "INT", "UINT", "SIZE_MAX", "CHAR_BIT", "assert"}) ||
      libstdcxxFacts().declares("std::" + name);
  if (!libstdcxxFacts().declares(name)) return std::nullopt;
  if (isStandard) return name.size() > 5 ? byInclude(libstdcxxFacts(), name) : std::nullopt;
  if (!environment.is("os", "windows") || name.size() < 6) return std::nullopt;
  return made("posix-only", fmt("Windows has no `{0}`", name), "");
}

MaybeCause byHeader(const std::string& header, const BuildEnvironment& environment) {
  if (const ReleaseSet having = cudaFacts().releasesWithHeader(header); !having.empty()) {
    if (environment.is("compiler", "hip")) {
      return made("cuda-name-in-hip-build", fmt("a HIP build asks for <{0}>", header), "",
                  "for Thrust or CUB, install rocthrust-dev or hipcub-dev, point ROCM_PATH at ROCm, and take NVIDIA's "
                  "copy off the include path; translate any other include with `cuvet port`");
    }
    if (auto cause = byRelease(fmt("<{0}>", header), header, having, environment, true)) return cause;
    const bool mayHaveMoved =
        startsWithAny(header, {"thrust/", "cub/", "cuda/", "nv/"}) && environment.agreement("cuda=13.0..");
    return made(mayHaveMoved ? "cccl-include-folder" : "toolkit-headers-missing",
                fmt("the compiler cannot find the toolkit's <{0}>", header), "");
  }
  if (environment.is("os", "linux") && mingwFacts().isPublicHeader(header) && !libstdcxxFacts().isPublicHeader(header))
    return made("unavailable-header", fmt("only Windows has <{0}>", header), "Linux",
                "guard the include with `#ifdef _WIN32`");
  if (!StringRef(header).contains('.') && libstdcxxFacts().isPublicHeader(header))
    return made("host-compiler-too-old", fmt("the host compiler's library has no <{0}>", header), "");
  return isPosixOnlyHeader(header) && !environment.is("os", "linux")
             ? std::optional(made("posix-only", fmt("Windows has no <{0}>", header), ""))
             : std::nullopt;
}

/// nvcc's message may not name the function, but the source line that it quotes does.
MaybeCause byOverload(const std::string& text, const BuildEnvironment& environment) {
  static const RE2 kName(R"(\b((?:cub::\w+::|cu|npp|__|atomic)\w+?)(?:_v\d)?\b)");
  re2::StringPiece rest(text);
  for (std::string name; RE2::FindAndConsume(&rest, kName, &name);) {
    std::vector<Declaration> functions;
    llvm::copy_if(cudaFacts().declarations(name), std::back_inserter(functions),
                  [](const Declaration& one) { return one.isFunction(); });
    if (functions.empty()) continue;
    // The toolkit may declare it for its own types, and leave the built-in ones to nvcc.
    if (environment.is("compiler", "clang") && !clangFacts().rows("undeclared", name).empty())
      return made("missing-builtin", fmt("this Clang has no `{0}` for these types", name), "");
    if (startsWithAny(name, {"__", "atomic"})) {
      const std::string type = firstOf(text, {R"(argument types are: \((?:const )?_*(\w+))"});
      llvm::erase_if(functions, [&](const Declaration& one) {
        return type.empty() || !one.detail.ltrim("(_").starts_with(type + " ") || one.detail.contains(type + "2");
      });
      if (auto cause = byArch(fmt("{0}({1})", name, type), functions)) return cause;
      continue;
    }
    std::map<StringRef, ReleaseSet> forms;
    for (const Declaration& function : functions) forms[function.detail] |= function.releases;
    if (llvm::all_of(forms, [&](const auto& form) { return form.second == cudaFacts().releasesWith(name); })) continue;
    return made("changed-signature", fmt("the parameters of `{0}` differ between CUDA releases", name), "",
                adviceFor(name));
  }
  return std::nullopt;
}

/// An nvcc that does not know an option refuses it, or hands it to the host compiler.
MaybeCause byOption(const std::string& option, const BuildEnvironment& environment) {
  const Version newest = cudaFacts().releases().back();
  const auto refusal = refusalOfOption(option, environment.cuda().value_or(cudaFacts().releases().front()));
  if (!refusal || !mayHaveOption(newest, option)) return std::nullopt;
  return made(refusal->rule, refusal->message, "",
              fmt("{0}: upgrade CUDA or drop the option; if a newer one is installed, an older nvcc wins, so set "
                  "CUDACXX or CMAKE_CUDA_COMPILER and PATH",
                  refusal->message),
              21);
}

MaybeCause byArchFlag(Arch arch, const BuildEnvironment& environment) {
  const std::vector<Version> accepting = releasesAccepting(arch);
  const bool wasDropped = accepting.empty() ? arch.number < 75
                                            : accepting.back() != knownReleases().back() &&
                                                  environment.cuda().value_or(accepting.back()) >= accepting.back();
  const std::string where = "CMAKE_CUDA_ARCHITECTURES, -gencode or TORCH_CUDA_ARCH_LIST";
  if (wasDropped) {
    return made(
        "unsupported-arch", fmt("this CUDA has dropped sm_{0}", arch.str()),
        accepting.empty() ? "CUDA 9.0+" : "after CUDA " + accepting.back().str(),
        fmt("it was dropped, so remove it from {0} (CUDA {1} starts at sm_{2}), or use an older toolkit if you need "
            "that GPU{3}",
            where, knownReleases().back().major, limitsOf(knownReleases().back()).archs.front().str(),
            environment.cuda() ? ""
                               : "; an nvcc from before that GPU says the same, and then the cure is a newer CUDA"),
        environment.cuda() ? 22 : 19);
  }
  const std::string needed =
      accepting.empty() ? "a release after " + knownReleases().back().str() : accepting.front().str();
  return made("unsupported-arch", fmt("sm_{0} needs CUDA {1}", arch.str(), needed), "before CUDA " + needed,
              fmt("upgrade CUDA to {0} and see that its nvcc is first on PATH, or remove the architecture from {1}",
                  needed, where),
              22);
}

}  // namespace

std::string missingName(const std::string& text) {
  std::string owner;
  std::string member;
  static const RE2 kOwnerFirst(
      R"re("(?:const |struct |class )*([\w:]+)[^"]*"(?: \{aka [^}]*\})? has no member (?:named |class |template )?"(\w+)")re");
  static const RE2 kMemberFirst(
      R"re("(\w+)"(?:: is not a member of| is not a member of| in namespace| in) (?:namespace )?"(?:const |struct )*([\w:]+))re");
  if (RE2::PartialMatch(text, kOwnerFirst, &owner, &member) || RE2::PartialMatch(text, kMemberFirst, &member, &owner)) {
    RE2::GlobalReplace(&owner, R"(::(CUB_\w+|THRUST_\w+|_V_\w+|__\d))", "");
    return owner + "::" + member;
  }
  return firstOf(
      text, {R"re(identifier "([\w:]+)" is undefined(?: *$|[^ ]| [^i]| i[^n]))re",
             R"re("([\w:]+)" (?:was not declared|does not name a|undeclared|has not been declared))re",
             R"re((?:undeclared identifier|unknown type name|no template named|declaration of function) "(\w+)")re",
             R"re(C(?:2065|3861): ?"(\w+)")re", R"re((\w+)"? is not a template)re"});
}

std::optional<Cause> causeFromFacts(const std::string& text, const BuildEnvironment& environment) {
  if (const auto arch = Arch::parse(firstOf(text, {R"re((?i)unsupported (?:cuda )?gpu architecture:? "?(\w+))re",
                                                   R"re(Value "(\w+)" is not defined for option "gpu)re"})))
    return byArchFlag(*arch, environment);
  if (const std::string option =
          firstOf(text, {R"re((?:unrecognized command.line option|Unknown option|unknown argument:) "--?([\w-]+))re"});
      !option.empty())
    return byOption(option, environment);
  if (const auto missing = missingIn(text); missing && missing->part == Component::Part::Header)
    return byHeader(missing->name, environment);
  if (const std::string name = missingName(text); !name.empty()) return byName(name, environment);
  const bool isMismatch =
      containsAny(text, {"no instance of", "no matching function", "too few arguments", "too many arguments",
                         "is incompatible with parameter", "no suitable constructor", "could not convert",
                         "cannot convert", "invalid conversion", "C2660", "C2664"});
  return isMismatch ? byOverload(text, environment) : std::nullopt;
}

}  // namespace cuvet
