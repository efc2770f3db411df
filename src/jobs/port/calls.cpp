#include "facts/family.h"
#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"
#include "jobs/port/translation.h"

// Where HIP has the function, but does not take every call that CUDA does.

namespace cuvet {
namespace {

using Span = Translation::Span;

class CallRepair {
 public:
  explicit CallRepair(Translation& file) : file_(file) {}

  void run() {
    for (size_t index = 0; index < file_.tokens.size(); ++index) {
      const StringRef word = file_[index].text;
      if (isOneOf(word, {"__global__", "__device__"})) enterDeviceFunction(index);
      if (word == "<<<" && index < deviceCodeEnd_) refuse(index, "HIP's kernels cannot launch kernels");
      if (!file_[index].isIdentifier() || !file_[index + 1].is("(") || isOneOf(file_[index - 1].text, {".", "->"}))
        continue;
      if (isOneOf(word, {"min", "max"}) && !file_[index - 1].is("::") && !file_.isSettled(index))
        convertCoordinates(index);
      if (!isToolkitName(word) || file_.isSettled(index) || file_.ownerOf(index) != OwnNames::Owner::Toolkit ||
          isQualified(file_.file.outline, file_.inOutline(index)))
        continue;
      if (index < deviceCodeEnd_ && isOneOf(word, {"cudaMalloc", "cudaFree"})) {
        file_.replace(index, "portable::heap" + word.drop_front(4).str());
        file_.needSupportFor("portable::");
        continue;
      }
      if (index < deviceCodeEnd_ && word.starts_with("cuda") && file_.counterpartOf(word))
        refuse(index, fmt("HIP's device code cannot call `{0}`", word));
      if (word.starts_with("cublas") && word.ends_with("Ex") && word.contains_insensitive("gemm")) {
        repairMixedGemm(index);
      } else if (word == "cudaDeviceSetLimit" && file_[index + 2].text.contains("L2") && file_[index + 3].is(",")) {
        file_.replace(file_[index].offset, file_[index + 4].offset, "hints::ignore(");
        file_.needSupportFor("hints::");
      } else if (const auto form = hipCallFor(word, file_.target.version)) {
        repair(index, *form);
      }
    }
  }

 private:
  void refuse(size_t index, std::string message) {
    file_.report("no-hip-counterpart", index, Severity::Error, std::move(message));
  }

  void enterDeviceFunction(size_t index) {
    size_t open = index;
    while (!isOneOf(file_[open].text, {"{", ";", "=", "#", "__host__", ""})) ++open;
    const bool isDeviceOnly = !file_[index - 1].is("__host__") && !file_[index - 2].is("define");
    if (!file_[open].is("{") || !isDeviceOnly || index < deviceCodeEnd_) return;
    // Arms of an #if that each open a brace would make the rest of the file seem to be inside.
    const size_t close = closingBracket(file_.tokens, open);
    if (close < file_.tokens.size()) deviceCodeEnd_ = close;
  }

  /// HIP's `threadIdx.x` is an object that converts to a number, which makes the overloads ambiguous.
  void convertCoordinates(size_t call) {
    for (const auto& [first, last] : file_.argumentsAt(call + 1)) {
      if (last == first + 2 && isOneOf(file_[first].text, {"threadIdx", "blockIdx", "blockDim", "gridDim"}))
        file_.insert(file_[first].offset, "(unsigned)");
    }
  }

  bool holds(Span span, std::initializer_list<StringRef> words) const {
    return llvm::any_of(file_.tokensOf(span), [&](const Token& token) { return isOneOf(token.text, words); });
  }

  void cast(Span argument, StringRef type) {
    if (holds(argument, {"void"})) return;
    const bool isCompound = holds(argument, {"+", "-", "?"}) && !file_[argument.first].is("&");
    file_.insert(file_[argument.first].offset, fmt("({0}){1}", type, isCompound ? "(" : ""));
    if (isCompound) file_.insert(file_[argument.second].end, ")");
  }

  void repair(size_t call, const HipCall& form) {
    const std::vector<Span> arguments = file_.argumentsAt(call + 1);
    if (arguments.empty()) return;
    for (const auto& [position, type] : form.casts) {
      if (position < arguments.size()) cast(arguments[position], type);
    }
    // The commas of a template's arguments, or a macro's `...`, hide how many the call has.
    if (holds({call, arguments.back().second}, {"<", "__VA_ARGS__"})) return;
    const StringRef name = file_[call].text;
    const Span last = arguments.back();
    if (const auto defaults = defaultsLeftOut(name, arguments.size(), form.fewest)) {
      file_.insert(file_[last.second].end, *defaults);
    } else if (name == "cudaEventCreate" && arguments.size() == 2) {
      file_.replace(call, "hipEventCreateWithFlags");
    } else if (name == "cudaGraphInstantiate" && arguments.size() == 3) {
      file_.replace(call, "hipGraphInstantiateWithFlags");
    } else if (arguments.size() == form.most + 1 && file_[last.first].is("cudaBoundaryModeTrap")) {
      // It is CUDA's default, and only a program that is at fault can tell that it is gone.
      file_.replace(file_[last.first - 1].offset, file_[last.second].end, "");
    } else if (arguments.size() < form.fewest || arguments.size() > form.most) {
      refuse(call, fmt("HIP {0} has no `{1}` with {2}", file_.target.version.str(), name,
                       plural(arguments.size(), "argument")));
    }
  }

  /// cuBLAS still takes a data type for the type to compute in, and hipBLAS does not.
  void repairMixedGemm(size_t call) {
    const StringRef name = file_[call].text;
    const std::vector<Span> arguments = file_.argumentsAt(call + 1);
    if (arguments.size() < 2) return;
    if (file_.target.version.major < 6)
      return refuse(call, fmt("before ROCm 6, hipBLAS's `{0}` takes types of its own", name));
    if (name == "cublasSgemmEx") {
      file_.replace(call, "hipblasGemmEx");
      return file_.insert(file_[arguments.back().second].end, ", HIPBLAS_COMPUTE_32F, HIPBLAS_GEMM_DEFAULT");
    }
    const auto [first, last] = arguments[arguments.size() - 2];
    if (first == last && startsWithAny(file_[first].text, {"CUDA_R_", "CUDA_C_"}))
      file_.replace(first, "HIPBLAS_COMPUTE_" + file_[first].text.rsplit('_').second.str());
  }

  /// The flags, offsets and streams that CUDA lets a call leave out are all 0, and a symbol's other end is on the host.
  static std::optional<std::string> defaultsLeftOut(StringRef name, size_t given, size_t needed) {
    const auto defaultOf = [&](StringRef parameter) -> StringRef {
      if (isOneOf(parameter.trim(), {"unsigned int=", "cudaStream_t="})) return ", 0";
      if (!name.contains("Symbol")) return "";
      if (parameter.trim() == "size_t=") return ", 0";
      if (parameter.trim() != "cudaMemcpyKind=") return "";
      return name.contains("ToSymbol") ? ", hipMemcpyHostToDevice" : ", hipMemcpyDeviceToHost";
    };
    for (const Declaration& declaration : cudaFacts().declarations(name)) {
      const std::vector<StringRef> parameters = splitOn(declaration.detail.trim("()"), ';');
      if (given >= needed || parameters.size() < needed) continue;
      const auto values = llvm::map_range(ArrayRef(parameters).slice(given, needed - given), defaultOf);
      if (!llvm::is_contained(values, "")) return llvm::join(values, "");
    }
    return std::nullopt;
  }

  Translation& file_;
  /// The closing brace of the last function that only a GPU runs.
  size_t deviceCodeEnd_ = 0;
};

}  // namespace

void translateCalls(Translation& file) { CallRepair(file).run(); }

}  // namespace cuvet
