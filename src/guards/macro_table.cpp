#include "guards/macro_table.h"

#include "guards/predefined.h"

namespace cuvet {
namespace {

MacroState withValue(StringRef name, StringRef value) {
  return {Truth::True, value.empty() ? nullptr : Macro::fromText(fmt("{0} {1}", name, value))};
}

/// Whether it is a macro such as `HAVE_SYS_TIME_H`, which a configure step defines when it finds a part of POSIX.
bool tellsOfPosix(StringRef macro) {
  const std::string feature = macro.split("HAVE_").second.lower();
  if (feature.empty()) return false;
  if (!feature.ends_with("_h")) return libstdcxxFacts().declares(feature) && !mingwFacts().declares(feature);
  std::string header = feature.substr(0, feature.size() - 2) + ".h";
  std::ranges::replace(header, '_', '/');
  return isPosixOnlyHeader(header);
}

}  // namespace

const Macro* macroFromFlag(const CompileCommand::Define& define) {
  return Macro::fromText(fmt("{0} {1}", define.name, define.value.value_or("")));
}

MacroTable::MacroTable(const Passes& passes, const Visibility& visibility) : passes_(passes), visibility_(visibility) {
  const CompileCommand& command = passes.command();
  for (const auto [index, pass] : llvm::enumerate(passes.list())) {
    for (const auto& [name, state] : predefinedMacros(pass, command)) set(name, state, PassSet::of(index));
  }
  for (const CompileCommand::Define& define : command.defines) {
    const Macro* macro = macroFromFlag(define);
    if (macro == nullptr) continue;
    // A Windows build adds these by itself, and the same project would not get them on Linux.
    const bool marksWindows =
        command.writtenOnWindows && isOneOf(define.name, {"WIN32", "_WIN32", "WIN64", "_WIN64", "_WINDOWS"});
    set(macro->name, define.value ? MacroState{Truth::True, macro} : MacroState(),
        marksWindows ? passes.windows : passes.all());
  }
}

void MacroTable::set(StringRef name, MacroState state, const PassSet& passes) {
  std::vector<Binding>& bindings = bindings_[name];
  bool joined = false;
  for (Binding& binding : bindings) {
    joined |= binding.state == state;
    if (binding.state == state) {
      binding.passes |= passes;
    } else {
      binding.passes -= passes;
    }
  }
  llvm::erase_if(bindings, [](const Binding& binding) { return binding.passes.empty(); });
  if (!joined) bindings.push_back({passes, state});
}

bool MacroTable::View::narrow(const PassSet& set) {
  const bool inside = set.contains(pass_);
  agreeing = inside ? agreeing & set : agreeing - set;
  return inside;
}

bool MacroTable::View::isBound(StringRef name) const {
  return llvm::any_of(table_.bindings_.lookup(name), [&](const Binding& binding) {
    return binding.passes.contains(pass_) && binding.state.defined != Truth::False;
  });
}

MacroState MacroTable::View::lookup(StringRef name) {
  consultedTarget |= isTargetMacro(name);
  // The build was configured on another system, and its probes would answer otherwise on Windows.
  if (tellsOfPosix(name) && !table_.passes_.command().writtenOnWindows && narrow(table_.passes_.windows)) {
    consultedTarget = true;
    return {};
  }
  if (const auto found = table_.bindings_.find(name); found != table_.bindings_.end()) {
    for (const Binding& binding : found->second) {
      if (narrow(binding.passes)) return binding.state;
    }
  }
  if (isTargetMacro(name)) return {};
  if (isOneOf(name, {"_LIBCPP_VERSION", "__GLIBCXX__", "_GLIBCXX_RELEASE"}) && narrow(table_.passes_.libcxx)) {
    consultedTarget = true;
    if (name != "_LIBCPP_VERSION") return {Truth::False};
    // Every CUDA compiler includes <cmath> before the first line.
    return {table_.passes_.command().language == Language::Cuda ? Truth::True : Truth::Unknown};
  }
  for (const Family* family : {&cudaFacts(), &libstdcxxFacts(), &mingwFacts()}) {
    if (const auto state = lookupInLibrary(*family, name)) return *state;
  }
  if (isOneOf(name, {"CUDA_VERSION", "CUDART_VERSION", "THRUST_VERSION", "CUB_VERSION", "CCCL_VERSION"}))
    unseenVersionMacros.push_back(name);
  if (!isUnmodelledMacro(name)) return {};
  if (msvcMayPredefine(name) || !narrow(table_.passes_.msvc)) return {Truth::Unknown};
  consultedTarget = true;
  return {};
}

std::optional<MacroState> MacroTable::View::lookupInLibrary(const Family& family, StringRef name) {
  for (const Declaration& declaration : family.declarations(name)) {
    if (declaration.kind != "macro") continue;
    consultedTarget = true;
    // MinGW has the math constants by default. MSVC has them on request, which a .cu file makes too late.
    const CompileCommand& command = table_.passes_.command();
    if (&family == &mingwFacts() && name.starts_with("M_") && !command.definesMacro("_USE_MATH_DEFINES") &&
        (command.language == Language::Cuda || lookup("_USE_MATH_DEFINES").defined == Truth::False)) {
      continue;
    }
    if (!narrow(table_.visibility_.passesThatSee(family, declaration))) continue;
    if (&family != &cudaFacts() || narrow(table_.passes_.withExactFacts)) return withValue(name, declaration.detail);
    // This release has no facts, so a neighbour's are used. Its macro values would be wrong, except for the release
    // number, which can be computed.
    const Version release = table_.passes_[pass_].target->cuda.value_or(Version());
    narrow(table_.passes_.whereTarget([&](const Target& target) { return target.cuda == release; }));
    const bool isRelease = isOneOf(name, {"CUDA_VERSION", "CUDART_VERSION"});
    return withValue(name, isRelease ? std::to_string((release.major * 1000) + (release.minor * 10)) : "");
  }
  return std::nullopt;
}

}  // namespace cuvet
