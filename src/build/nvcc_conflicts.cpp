#include "build/nvcc_conflicts.h"

namespace cuvet {
namespace {

/// From this release on, nvcc holds `lto_80` and its like to the rules of -dlto.
constexpr Version kStrictAboutLto{12, 4};

/// One virtual architecture, and the code to make from it.
struct Request {
  std::string arch;
  Strings codes;
};

struct Requests {
  /// What -arch and -code ask for between them.
  Request plain;
  std::vector<Request> generated;
  Strings overridden;
};

Strings itemsOf(StringRef list) {
  Strings items;
  for (const StringRef item : splitOn(list, ',')) items.push_back(item.trim("[]\"'\\ ").str());
  return items;
}

Requests requestsIn(const CompileCommand& command) {
  Requests requests;
  for (const StringRef flag : command.architectureFlags) {
    const auto [name, value] = flag.split('=');
    if (isOneOf(name, {"-arch", "--gpu-architecture"})) {
      requests.overridden.push_back(std::exchange(requests.plain.arch, value.str()));
    } else if (isOneOf(name, {"-code", "--gpu-code"})) {
      llvm::append_range(requests.plain.codes, itemsOf(value));
    } else {
      Request& request = requests.generated.emplace_back();
      for (const std::string& item : itemsOf(value)) {
        const std::string text = StringRef(item).substr(item.find('=') + 1).ltrim("[\"'\\").str();
        (item.starts_with("arch=") ? request.arch : request.codes.emplace_back()) = text;
      }
    }
  }
  return requests;
}

bool canGenerate(Arch arch, StringRef name) {
  const Arch code = Arch::parse(name).value_or(arch);
  const bool isSameFamily = code.number / 10 == arch.number / 10;
  if (name.starts_with("compute_")) return code.number == arch.number;
  if (code.number < arch.number || code.suffix == 'a') return code.number >= arch.number;
  return arch.suffix != 'a' && (isSameFamily || (arch.suffix == 0 && code.suffix == 0));
}

std::optional<std::string> conflictWithin(const Request& request) {
  if (request.codes.empty()) return fmt("-gencode names no code for {0}", request.arch);
  if (request.arch.empty()) return fmt("the code {0} needs an `arch`", request.codes.front());
  if (!request.arch.starts_with("compute_"))
    return fmt("beside a `code`, the `arch` must be a virtual one such as compute_80, not {0}", request.arch);
  for (const std::string& code : request.codes) {
    if (!canGenerate(Arch::parse(request.arch).value_or(Arch()), code))
      return fmt("{0} cannot be made from {1}", code, request.arch);
  }
  return std::nullopt;
}

std::optional<std::string> conflictOfLinking(const CompileCommand& command, const Requests& requests, Version release) {
  const auto asksForLto = [](const Request& request) {
    return llvm::any_of(request.codes, [](StringRef code) { return code.starts_with("lto_"); });
  };
  const bool isStrict = release >= kStrictAboutLto;
  const bool hasLtoCode = isStrict && (asksForLto(requests.plain) || llvm::any_of(requests.generated, asksForLto));
  const bool optimizes = command.hasLinkTimeOptimization();
  const bool relocates = command.has("device-c") || command.valueOf("relocatable-device-code") == "true";
  if (optimizes && (!requests.generated.empty() || (isStrict && !requests.plain.codes.empty())))
    return "-dlto cannot go with -gencode or -code; write code=lto_80 and its like";
  if (hasLtoCode && !relocates) return "code for link-time optimization needs -rdc=true";
  if ((optimizes || hasLtoCode) && command.has("device-debug")) return "link-time optimization cannot go with -G";
  if (command.has("extensible-whole-program") && (relocates || (optimizes && release.major > 11)))
    return "-ewp cannot go with relocatable device code";
  return std::nullopt;
}

}  // namespace

std::vector<Arch> otherArchsOf(const CompileCommand& command) {
  std::vector<Arch> archs = command.realArchs;
  const Requests requests = requestsIn(command);
  for (const std::string& name : requests.overridden) {
    if (const auto arch = Arch::parse(name)) appendUnique(archs, *arch);
  }
  return archs;
}

std::optional<std::string> conflictIn(const CompileCommand& command, Version release) {
  const Requests requests = requestsIn(command);
  if (auto conflict = conflictOfLinking(command, requests, release)) return conflict;
  if (auto conflict = requests.plain.codes.empty() ? std::nullopt : conflictWithin(requests.plain)) return conflict;
  for (const Request& request : requests.generated) {
    if (auto conflict = conflictWithin(request)) return conflict;
  }
  return std::nullopt;
}

}  // namespace cuvet
