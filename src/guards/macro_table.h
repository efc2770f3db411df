#pragma once

#include <vector>

#include <llvm/ADT/DenseSet.h>

#include "guards/visibility.h"
#include "source/condition.h"

namespace cuvet {

/// Macros for many passes at once: each name has a state for each set of passes.
class MacroTable {
 public:
  /// Starts with the compilers' macros and the command's -D and -U.
  MacroTable(const Passes& passes, const Visibility& visibility);

  void set(StringRef name, MacroState state, const PassSet& passes);

  /// One pass's view, which notes the other passes that would have got the same answers.
  class View : public MacroScope {
   public:
    View(const MacroTable& table, size_t pass, PassSet candidates)
        : agreeing(std::move(candidates)), table_(table), pass_(pass) {}
    MacroState lookup(StringRef name) override;
    /// Whether the project or its flags define it.
    bool isBound(StringRef name) const;

    PassSet agreeing;
    /// Whether an answer came from the target, so that the environment's own headers may give another.
    bool consultedTarget = false;
    /// The toolkit's version macros that were asked about before their headers were included.
    std::vector<StringRef> unseenVersionMacros;

   protected:
    /// Keeps the passes that are on the same side of `set` as this one, and says which side that is.
    bool narrow(const PassSet& set);

   private:
    std::optional<MacroState> lookupInLibrary(const Family& family, StringRef name);
    const MacroTable& table_;
    size_t pass_;
  };

 private:
  struct Binding {
    PassSet passes;
    MacroState state;
  };

  const Passes& passes_;
  const Visibility& visibility_;
  llvm::StringMap<std::vector<Binding>> bindings_;
};

/// The macro that `-DNAME=VALUE` defines.
const Macro* macroFromFlag(const CompileCommand::Define& define);

}  // namespace cuvet
