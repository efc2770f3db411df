#include "facts/family.h"
#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

// Where HIP has the type, but it cannot do all that CUDA's does. A variable's type is that of the last declaration of
// its name.

namespace cuvet {
namespace {

class VariableRepair {
 public:
  explicit VariableRepair(Translation& file)
      : file_(file), usesGroups_(StringRef(file.text).contains("cooperative_groups")) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      if (file_[index].is("<<<")) convertLaunchSizes(index);
      if (!file_[index].isIdentifier()) continue;
      noteHardwareQuery(index);
      if (isOneOf(file_[index - 1].text, {".", "->"})) {
        checkMember(index);
      } else if (!noteDeclaration(index)) {
        checkArithmetic(index);
      }
      if (usesGroups_ && file_[index].is("tiled_partition")) nameTileType(index);
    }
  }

 private:
  struct Variable {
    StringRef type;
    bool isPointer = false;
  };

  void noteHardwareQuery(size_t index) {
    const StringRef word = file_[index].text;
    const bool isMajor = word == "major" && isOneOf(file_[index - 1].text, {".", "->"});
    file_.readsCapability |= isMajor || isOneOf(word, {"cudaDevAttrComputeCapabilityMajor", "cuDeviceComputeCapability",
                                                       "CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR"});
  }

  bool noteDeclaration(size_t name) {
    const bool isIndirect = isOneOf(file_[name - 1].text, {"*", "&"});
    const Token& type = file_[name - (isIndirect ? 2 : 1)];
    if (!type.isIdentifier() || isOneOf(type.text, {"return", "else"})) return false;
    if (isVectorType(type.text) || isToolkitName(type.text)) {
      variables_[file_[name].text] = {type.text, file_[name - 1].is("*") || file_[name + 1].is("[")};
      return true;
    }
    return !isIndirect && variables_.erase(file_[name].text);
  }

  void checkMember(size_t index) {
    const StringRef member = file_[index].text;
    if (usesGroups_ && file_[index + 1].is("(") && !file_[index + 2].is(")")) {
      const std::string method = "cooperative_groups::coalesced_group::" + member.str();
      if (cudaFacts().declares(method) && !file_.counterpartOf(method)) file_.reportMissing(index, member);
      if (member.starts_with("shfl")) checkShuffle(index);
    }
    const StringRef type = variables_.lookup(file_[index - 2].text).type;
    const std::string name = fmt("{0}::{1}", type, member);
    if (type.empty() || !cudaFacts().declares(name) || !knowsHipMembersOf(type)) return;
    if (file_.context.ownNames.isKept(file_.file, type)) return;
    if (const auto hip = file_.counterpartOf(name)) return file_.replace(index, *hip);
    file_.reportMissing(index, name);
  }

  void checkShuffle(size_t method) {
    const auto typeAt = [&](size_t index) { return variables_.lookup(file_[index].text).type; };
    const bool isField = isOneOf(file_[method + 3].text, {".", "->"}) && !isVectorType(typeAt(method + 2));
    const size_t value = method + (isField ? 4 : 2);
    if (!isVectorType(typeAt(value)) || !file_[value + 1].is(",")) return;
    if (file_.target.version.major >= 7) return appendUnique(file_.support, "groups.h");
    file_.report("no-hip-counterpart", method, Severity::Error,
                 fmt("before ROCm 7, HIP's groups cannot shuffle a `{0}`", typeAt(value)), "shuffle each component");
  }

  /// These handles are integers in CUDA and pointers in HIP.
  void checkArithmetic(size_t index) {
    const Variable variable = variables_.lookup(file_[index].text);
    if (variable.isPointer || !isOneOf(variable.type, {"CUdeviceptr", "cudaTextureObject_t", "cudaSurfaceObject_t"}) ||
        !isOneOf(file_[index + 1].text, {"+", "-", "+=", "-=", "&", "|", "%", ">>", "<<"}) ||
        isOneOf(file_[index - 1].text, {")", "<<", "&", "::"}))
      return;
    if (variable.type == "CUdeviceptr" && isOneOf(file_[index + 1].text, {"+", "-"}))
      return file_.insert(file_[index].offset, "(char*)");
    file_.report("no-hip-counterpart", index, Severity::Error,
                 fmt("HIP's `{0}` is a pointer, and this computes with it as a number", variable.type),
                 "cast it to `uintptr_t` or `char*` first");
  }

  /// CUDA's dim3 can be made from a uint3, and HIP's cannot.
  void convertLaunchSizes(size_t launch) {
    for (size_t index = launch + 1; index < launch + 5 && isOneOf(file_[index + 1].text, {",", ">>>"}); index += 2) {
      if (variables_.lookup(file_[index].text).type == "uint3")
        file_.replace(index, fmt("dim3({0}.x, {0}.y, {0}.z)", file_[index].text));
    }
  }

  /// In HIP 5, what `tiled_partition<N>` returns has ambiguous members until it becomes a `thread_block_tile<N>`.
  void nameTileType(size_t index) {
    const size_t start = file_[index - 1].is("::") ? index - 2 : index;
    if (file_.target.version.major > 5 || !file_[start - 1].is("=") || !file_[start - 3].is("auto") ||
        !file_[index + 1].is("<") || !file_[index + 3].is(">"))
      return;
    file_.replace(start - 3, fmt("cooperative_groups::thread_block_tile<{0}>", file_[index + 2].text));
  }

  Translation& file_;
  bool usesGroups_;
  llvm::StringMap<Variable> variables_;
};

}  // namespace

void translateVariables(Translation& file) { VariableRepair(file).run(); }

}  // namespace cuvet
