#pragma once

#include <deque>
#include <map>
#include <vector>

#include "guards/trace.h"

namespace cuvet {

/// What a rule reports of one parse. The engine settles for which of the passes it holds.
struct ProposedFinding {
  Finding finding;
  PassSet passes;
};

/// What a rule sees that needs no parse: the compile command, and the project's text with who reads each part.
class SourceContext {
 public:
  explicit SourceContext(const Trace& trace) : trace(trace), passes(trace.passes), command(trace.passes.command()) {}

  const Trace& trace;
  const Passes& passes;
  const CompileCommand& command;
  std::deque<ProposedFinding> proposals;

  /// An error on `where`, with the help and evidence of the running rule's knowledge entry. The caller may amend it.
  /// Nothing is reported if `where` is empty.
  Finding& report(Location location, const PassSet& where, std::string message);
  /// The same for a fault in the compile command. How firm it is depends on where the command came from.
  Finding& reportFlag(std::optional<FlagFault> flag, const PassSet& where, std::string message);

  /// Whether any of the project's files holds one of these, in code or in a comment. It reads them all.
  bool projectMentions(ArrayRef<StringRef> words) const;

  /// The passes that include a header which could not be found, and so may see anything.
  PassSet withMissingHeaders() const;

  /// Runs every rule that needs no parse.
  void runRules();

 protected:
  /// The name of the rule that is running.
  StringRef rule_;

 private:
  Finding discarded_;
};

/// A fix that makes the directive include `name`, unless a macro names the header.
std::optional<Fix> renameHeader(const Inclusion& inclusion, const std::string& name, StringRef safeBecause);

/// Each rule's file holds one of these, which registers its function under its name.
template <class Context>
struct Rule {
  Rule(StringRef name, void (*check)(Context&)) { all().emplace(name, check); }

  /// In the order of their names, so that no result depends on how the program was linked.
  static std::map<StringRef, void (*)(Context&)>& all() {
    static std::map<StringRef, void (*)(Context&)> rules;
    return rules;
  }
};

using SourceRule = Rule<SourceContext>;

}  // namespace cuvet
