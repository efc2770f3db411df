#pragma once

#include "engine/analysis.h"
#include "engine/explainers.h"

namespace cuvet {

/// Gathers the errors of a unit's parses, and what was explained away, for its ledger.
class ErrorBook {
 public:
  ErrorBook(const Passes& passes, Detail detail) : passes_(passes), detail_(detail) {}

  /// Enters the errors of a parse that speaks for `members`.
  void add(const AstContext& context, ArrayRef<AccountedError> accounts, const PassSet& members);
  /// Whether an earlier parse left this error open.
  bool isOpen(const ParsedUnit& unit, const AccountedError& account) const;
  /// A pass that should be parsed next. It reads a line whose error was explained for other passes only, and no pass
  /// with its compiler and system has been parsed yet.
  std::optional<size_t> passInDoubt(const PassSet& parsed) const;

  /// A reason, other than an error, for which `passes` cannot be `ok`. `identity` is that of an Unanalyzed.
  void giveUp(const PassSet& passes, std::string reason, const Location& place = {}, std::string identity = "");
  void explain(Explainer explainer, const Location& place, std::string subject, const PassSet& passes);

  /// `unparsed` passes are taken to have the errors at the places that they read.
  void finish(const PassSet& unparsed, Analysis& analysis);

 private:
  struct Entry {
    OpenError error;
    /// `shown` are the passes whose parse had the error. `readers` are all that read its line and have no explanation.
    PassSet shown;
    PassSet readers;
  };
  using Key = std::pair<Location, std::string>;

  Unanalyzed entryFor(const ParsedUnit& unit, const AccountedError& account) const;

  const Passes& passes_;
  Detail detail_;
  std::vector<Entry> errors_;
  std::map<Key, size_t> positions_;
  std::vector<PassSet> doubts_;
  std::vector<Unanalyzed> others_;
  std::vector<Unanalyzed> laterErrors_;
  std::map<std::tuple<Explainer, std::string, std::vector<size_t>>, Explained> explained_;
};

/// "src/a.cu:12".
std::string describeLine(const Location& location);

}  // namespace cuvet
