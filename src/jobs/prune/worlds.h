#pragma once

#include "jobs/prune/support.h"
#include "jobs/prune/tree.h"

namespace cuvet::prune {

// A world is one answer to every question that a condition can ask: which compiler, which span of releases, which pass,
// whether MY_OPTION is defined. There are far too many to list, so they are explored lazily. A claim is run as ordinary
// code; each question that it asks for the first time is a choice, and the claim is run again until every combination
// of the choices that it really made has been tried.
//
//   #if defined(MY_OPTION) && __CUDACC_VER_MAJOR__ >= 11        for nvcc@12.0..
//
// The second term asks for the span of releases, gets 12, then 13..998, then 999, and is true in all three. Version
// macros are ranges within a span, and a term that a range cannot decide is one more choice. So every doubt adds worlds
// and none removes one: what holds in all of them holds on every real toolchain.

/// The compilers that the targets do not name and that the code shows it is written for too.
struct Awareness {
  bool clangCuda = false;
  bool hip = false;
  /// SYCL and the like.
  bool others = false;

  /// What holds for the whole project.
  static Awareness of(const Support& support, const BuildScripts& build);
  void learnFrom(const Directive& directive);
  /// From the arms that `site` stands in, and those before them.
  void learnFromArmsAround(Site site);
};

class World {
 public:
  /// `home` is the place that the claim is about.
  World(Tree& tree, const Support& support, Awareness awareness, Site home)
      : tree_(tree), support_(support), awareness_(awareness), home_(home) {}

  /// Whether `claim` holds in every world. Past a limit on their number the answer is no.
  bool always(llvm::function_ref<bool()> claim);

  /// `formula` stands at `site`, though it may have been rewritten.
  bool holds(const Formula& formula, Site site);
  /// Whether the arms around `site`, and those before it in its own conditional, let this world get there.
  bool reaches(Site site);
  /// Whether this world reads the body of an arm, or with `Outline::kNone` the top level of the file.
  bool enters(Site arm) { return arm.index == Outline::kNone || (reaches(arm) && takes(arm)); }

 private:
  enum class Gpu : uint8_t { Nvcc, Nvrtc, Clang, OtherVendor, None };
  class Scope;
  struct Choice {
    std::string question;
    unsigned answer = 0;
    unsigned count = 0;
  };

  unsigned choose(const std::string& question, unsigned count = 2);
  bool flip(const std::string& question) { return choose(question) == 1; }
  const VersionSpan& spanOf(const char* what, const std::vector<VersionSpan>& spans);
  Gpu gpu();
  bool takes(Site arm);
  bool hasIncluded(Site site, const std::string& goal, llvm::function_ref<bool(Site)> isWanted);
  MacroState lookup(StringRef name, Site site);
  /// Whether a build for another vendor may define this macro of CUDA's, with any value.
  bool mayBeImitated(StringRef name);
  /// Whether the project may have given a macro of the toolchain's another value by here.
  bool isRebound(StringRef name, Site site);
  /// Whether the #include is of a toolkit's header that defines the macro.
  bool bringsIn(Site include, StringRef name, const VersionSpan& span);
  /// Whether its bindings in one file are all that can be known of the macro at `site`.
  bool canFollow(StringRef name, Site site);
  std::optional<MacroState> compilerMacro(StringRef name);
  std::optional<MacroState> hostMacro(StringRef name);
  MacroState headerMacro(StringRef name, Site site);
  /// Its value, if it gives the version of a library that the targets name.
  const Macro* valueByLibrary(StringRef name);
  std::optional<MacroState> libraryMacro(StringRef name, Site site);
  MacroState projectMacro(StringRef name, Site site);
  MacroState unknownMacro(StringRef name, Site site);

  Tree& tree_;
  const Support& support_;
  Awareness awareness_;
  Site home_;
  std::vector<Choice> choices_;
  /// The project's macros whose definitions are being looked for.
  std::vector<StringRef> open_;
};

}  // namespace cuvet::prune
