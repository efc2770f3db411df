#pragma once

#include <map>
#include <optional>
#include <vector>

#include "build/command.h"
#include "facts/family.h"
#include "model/index_set.h"
#include "model/target.h"

namespace cuvet {

/// One run of a preprocessor over a file: a target's host pass, or its device pass for one architecture.
struct Pass {
  const Target* target = nullptr;
  /// The target's position in the run.
  size_t targetIndex = 0;
  bool device = false;
  /// For NVIDIA device passes.
  std::optional<Arch> arch;
  /// For HIP. The host pass has that of the first device pass.
  StringRef gfx;
};

/// Positions in Passes::list().
using PassSet = IndexSet<Pass>;

/// All the passes that one compile command gets on a set of targets.
class Passes {
 public:
  Passes(const CompileCommand& command, ArrayRef<Target> targets, const TargetSet& chosen);

  const CompileCommand& command() const { return command_; }
  const std::vector<Pass>& list() const { return passes_; }
  const Pass& operator[](size_t index) const { return passes_[index]; }
  PassSet all() const { return PassSet::below(passes_.size()); }

  template <class Predicate>
  PassSet where(Predicate predicate) const {
    PassSet set;
    for (const auto [index, pass] : llvm::enumerate(passes_)) {
      if (predicate(pass)) set.insert(index);
    }
    return set;
  }
  template <class Predicate>
  PassSet whereTarget(Predicate predicate) const {
    return where([&](const Pass& pass) { return predicate(*pass.target); });
  }

  TargetSet targetsOf(const PassSet& set) const;
  /// `set` and the other passes of its targets.
  PassSet wholeTargets(const PassSet& set) const;

  /// The passes whose release of `family` is among `releases` or, if it has no facts, is next to one that is.
  const PassSet& having(const Family& family, ReleaseSet releases) const;
  /// The passes of a Clang that does not declare this built-in function of nvcc's.
  PassSet lackingBuiltin(StringRef name) const;
  /// The passes that `family` speaks of.
  const PassSet& coveredBy(const Family& family) const { return having(family, family.all()); }

  PassSet device;
  PassSet windows;
  /// nvcc with any host compiler, and with MSVC.
  PassSet nvcc;
  PassSet msvc;
  /// The passes that get libc++, of which there are no facts.
  PassSet libcxx;
  /// The passes whose CUDA release has generated facts of its own.
  PassSet withExactFacts;
  /// Whether some device pass has an architecture that nobody asked for.
  bool archsAreGuessed = false;
  /// Whether names that need C++20 or an opt-in macro count as declared.
  bool optsIn = false;

 private:
  const CompileCommand& command_;
  std::vector<Pass> passes_;
  mutable std::map<std::pair<const Family*, ReleaseSet>, PassSet> having_;
};

/// The architectures that the command, or the target itself, asks of this target. They need not be ones it accepts.
std::vector<Arch> requestedArchs(const CompileCommand& command, const Target& target);
/// The same for a HIP target. There is at least one.
ArrayRef<std::string> requestedGfxArchs(const CompileCommand& command, const Target& target);

/// The C++ standard that the command gets on this target. Without -std, that is the host compiler's default.
int standardOf(const CompileCommand& command, const Target& target);

/// Whether the command asks for libc++, and the target has a Clang to take that flag.
bool usesLibcxx(const CompileCommand& command, const Target& target);

}  // namespace cuvet
