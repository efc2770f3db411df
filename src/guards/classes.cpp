#include "guards/classes.h"

#include "facts/hip.h"

namespace cuvet {
namespace {

using Kind = Directive::Kind;

/// For each position, how many directives before it change the program or are followed by code.
std::vector<unsigned> countEffects(const SourceFile& file, const llvm::DenseSet<StringRef>& used) {
  std::vector<unsigned> counts = {0};
  for (const Directive& directive : file.directives) {
    const bool binds = (directive.kind == Kind::Define || directive.kind == Kind::Undef) && !directive.tokens.empty() &&
                       used.contains(directive.tokens.front().text);
    counts.push_back(counts.back() +
                     static_cast<unsigned>(binds || directive.codeFollows || directive.kind == Kind::Include));
  }
  return counts;
}

}  // namespace

llvm::DenseSet<StringRef> identifiersInUse(const Trace& trace) {
  llvm::DenseSet<StringRef> used;
  llvm::DenseMap<StringRef, std::vector<const Macro*>> macros;
  for (const FileTrace& file : trace.projectFiles()) {
    used.insert_range(file.source->identifiers);
    for (const Directive& directive : file.source->directives) {
      if (directive.macro) macros[directive.macro->name].push_back(&*directive.macro);
    }
  }
  for (std::vector<StringRef> pending(used.begin(), used.end()); !pending.empty();) {
    const StringRef name = pending.back();
    pending.pop_back();
    for (const Macro* macro : macros.lookup(name)) {
      for (const Token& token : macro->body) {
        if (token.isIdentifier() && used.insert(token.text).second) pending.push_back(token.text);
      }
    }
  }
  return used;
}

PassClasses::PassClasses(const Trace& trace) : classes_{trace.passes.all()} {
  const llvm::DenseSet<StringRef> used = identifiersInUse(trace);
  const auto addArm = [&](const PassSet& arm) {
    if (!arm.empty()) appendUnique(arms_, arm);
  };
  for (const FileTrace& file : trace.projectFiles()) {
    const std::vector<Directive>& directives = file.source->directives;
    const std::vector<unsigned> effects = countEffects(*file.source, used);
    for (const auto& [index, decision] : file.decisions) {
      if (effects[file.source->endifOf(index)] == effects[index]) continue;
      addArm(decision.whenTrue);
      addArm(decision.undecided);
      if (directives[directives[index].next].kind != Kind::Elif) addArm(decision.whenFalse);
    }
  }
  // HIP's own headers differ between the sides and between the widths of a wavefront.
  if (trace.passes.command().hasLibrary("rocm")) {
    for (const int lanes : {32, 64})
      addArm(trace.passes.where([&](const Pass& pass) { return pass.device && warpSizeOn(pass.gfx) == lanes; }));
  }
  for (const PassSet& arm : arms_) {
    for (size_t index = 0, count = classes_.size(); index < count; ++index) {
      PassSet inside = classes_[index] & arm;
      if (inside.empty() || inside == classes_[index]) continue;
      classes_[index] -= arm;
      classes_.push_back(std::move(inside));
    }
  }
  llvm::sort(classes_, [](const PassSet& a, const PassSet& b) { return a.first() < b.first(); });
}

const PassSet& PassClasses::of(size_t pass) const {
  return *llvm::find_if(classes_, [&](const PassSet& members) { return members.contains(pass); });
}

std::vector<PassSet> PassClasses::coverFrom(const PassSet& first, const PassSet& preferred) const {
  std::vector<PassSet> chosen = {first};
  for (std::vector<PassSet> left = arms_;;) {
    llvm::erase_if(left, [&](const PassSet& arm) { return arm.intersects(chosen.back()); });
    if (left.empty()) return chosen;
    const auto merit = [&](const PassSet& members) {
      const auto taken = llvm::count_if(left, [&](const PassSet& arm) { return arm.intersects(members); });
      return std::tuple(taken, members.intersects(preferred), members.size());
    };
    chosen.push_back(
        *llvm::max_element(classes_, [&](const PassSet& a, const PassSet& b) { return merit(a) < merit(b); }));
  }
}

std::vector<PassSet> PassClasses::coverWithin(const PassSet& scope) const {
  if (scope.empty()) return {};
  PassClasses part = *this;
  for (std::vector<PassSet>* sets : {&part.arms_, &part.classes_}) {
    for (PassSet& set : *sets) set &= scope;
    llvm::erase_if(*sets, std::mem_fn(&PassSet::empty));
  }
  return part.cover({});
}

std::vector<PassSet> PassClasses::cover(const PassSet& preferred) const {
  constexpr size_t kStartLimit = 8;
  // Start with a preferred pass even if that takes more parses, because the environment fits that pass best.
  std::vector<PassSet> starts;
  llvm::copy_if(classes_, std::back_inserter(starts),
                [&](const PassSet& members) { return preferred.empty() || members.intersects(preferred); });
  std::vector<PassSet> best;
  for (const PassSet& first : ArrayRef(starts).take_front(kStartLimit)) {
    if (std::vector<PassSet> chosen = coverFrom(first, preferred); best.empty() || chosen.size() < best.size())
      best = std::move(chosen);
  }
  return best;
}

}  // namespace cuvet
