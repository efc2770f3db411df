#pragma once

// NEW need not be what a macro expands to: to swap a workaround for something better is the user's decision. But one
// NEW cannot stand for a macro whose meaning an option, a file or a supported release chooses. So a definition that is
// not NEW may go only if it is the macro's one meaning, or if the compiler alone picks it, as here:
//
//   #ifdef __CUDA_ARCH__
//   #define HOST_CONSTEXPR __host__        overridden by --retire HOST_CONSTEXPR=constexpr
//   #else
//   #define HOST_CONSTEXPR constexpr
//   #endif

#include "jobs/prune/retirement.h"

namespace cuvet::prune {

/// Why a retirement may change what a build compiles.
struct Doubt {
  /// In the text before the retirement. The line is 0 for a whole file.
  Location location;
  /// What completes a sentence that starts with the location.
  std::string reason;

  static Doubt at(Site site, std::string reason) {
    return {site.file->source.locate(site.directive()), std::move(reason)};
  }
};

/// How a macro's definitions compare with what is to take its place.
class Meanings {
 public:
  Meanings(Tree& tree, const Support& support, Awareness awareness, const Retirement& macro,
           const RetirementPlan& plan);

  /// Nothing if NEW can stand for every definition that a supported toolchain reaches. It sets the fields below.
  std::optional<Doubt> compare();
  /// For another of the project's macros.
  bool isDefinedAtEveryUse(StringRef name);
  /// Whether the comparison leant on this macro's definition.
  bool reliesOn(StringRef name) const { return definedAtUses_.lookup(name); }

  /// The definitions that a supported toolchain reaches and that are not NEW, each with what it says.
  std::vector<Doubt> overridden;
  bool takesArguments = false;
  /// Whether NEW has spaces between its tokens where a definition has none, or the reverse.
  bool movesSpaces = false;

 private:
  class SteadyScope;

  bool isReached(ArrayRef<Site> sites, const Support& support);
  bool isPickedByRelease(Site definition);
  bool isPickedByCompiler(Site definition) const;
  const Macro* steadyDefinition(StringRef name);
  bool isNew(const Macro& macro);
  std::optional<Doubt> checkArguments(Site definition, bool isSame);
  std::optional<Doubt> checkOverride(Site definition, ArrayRef<Site> live);
  std::optional<Doubt> checkMacrosInNew();

  Tree& tree_;
  const Support& support_;
  Awareness awareness_;
  const Retirement& macro_;
  const RetirementPlan& plan_;
  std::vector<Token> replacement_;
  llvm::StringMap<bool> definedAtUses_;
};

bool haveSameText(ArrayRef<Token> a, ArrayRef<Token> b);

}  // namespace cuvet::prune
