#include "facts/ptx.h"

#include <re2/re2.h>

namespace cuvet {
namespace {

const std::map<StringRef, PtxFeature>& allFeatures() {
  static const auto kFeatures = [] {
    std::map<StringRef, PtxFeature> features;
    for (const Row& row : cudaFacts().rowsStartingWith("ptx", "")) {
      PtxFeature& feature = features[row.fields[0]];
      feature.parts = splitOn(row.fields[0], '.');
      for (const StringRef arch : splitOn(row.fields[1], ' '))
        feature.accepted[Arch::parse(arch).value_or(Arch())] |= row.releases;
    }
    return features;
  }();
  return kFeatures;
}

bool matches(const PtxFeature& feature, ArrayRef<StringRef> instruction) {
  return feature.parts.front() == instruction.front() &&
         llvm::all_of(llvm::drop_begin(feature.parts), [&](StringRef part) {
           const bool forbidden = part.consume_front("!");
           return llvm::is_contained(instruction, part) != forbidden;
         });
}

}  // namespace

std::string PtxFeature::name() const {
  std::string text = parts.front().str();
  for (StringRef part : llvm::drop_begin(parts))
    text += part.consume_front("!") ? fmt("` without `.{0}", part) : fmt(".{0}", part);
  return text;
}

ReleaseSet PtxFeature::releasesFor(Arch arch) const {
  const auto found = accepted.find(arch);
  return found == accepted.end() ? ReleaseSet() : found->second;
}

ReleaseSet PtxFeature::releases() const {
  ReleaseSet set;
  for (const auto& entry : accepted) set |= entry.second;
  return set;
}

std::string PtxFeature::describeArchs() const {
  Strings specific;
  std::vector<Arch> plain;
  for (const Arch arch : llvm::make_first_range(accepted)) {
    if (arch.suffix == 0) plain.push_back(arch);
    if (arch.suffix == 'a') specific.push_back("sm_" + arch.str());
  }
  if (plain.empty()) return joinProse(specific, "or");
  const bool reachesNewest = plain.back().number == allFeatures().at("mov").accepted.rbegin()->first.number;
  return reachesNewest ? fmt("sm_{0} or newer", plain.front().str()) : fmt("sm_{0} or older", plain.back().str());
}

std::vector<const PtxFeature*> ptxFeaturesIn(StringRef assembly) {
  static const RE2 kComment(R"(//[^\n]*|/\*(?s:.*?)\*/)", RE2::Latin1);
  // An opcode begins a statement, after any label or predicate. A special register may be anywhere.
  static const RE2 kWord(R"((?:^|[;{}])[\s{}]*(?:[\w$%=]+:\s)?\s*(?:@!?%*\w+\s+)?([a-z][\w.:]*)|%(%[a-z_]+))",
                         RE2::Latin1);
  std::string text = assembly.str();
  RE2::GlobalReplace(&text, kComment, " ");
  std::vector<const PtxFeature*> found;
  re2::StringPiece rest(text);
  std::string opcode;
  std::string special;
  // After a match, `^` would match again in mid-statement. So the rest of that statement is skipped.
  while (RE2::FindAndConsume(&rest, kWord, &opcode, &special)) {
    const std::vector<StringRef> instruction = splitOn(opcode.empty() ? special : opcode, '.');
    for (const PtxFeature& feature : llvm::make_second_range(allFeatures())) {
      if (matches(feature, instruction)) appendUnique(found, &feature);
    }
    while (!rest.empty() && !StringRef(";%").contains(rest[0])) rest.remove_prefix(1);
  }
  llvm::stable_sort(found,
                    [](const PtxFeature* a, const PtxFeature* b) { return a->accepted.size() < b->accepted.size(); });
  return found;
}

}  // namespace cuvet
