#pragma once

#include "parse/availability.h"
#include "rules/rule.h"

namespace cuvet {

/// On `passes`, a rule accounts for Clang's error at exactly `location`: it reports the fault there, or knows that the
/// compiler accepts the code.
struct Claim {
  StringRef rule;
  SourceLocation location;
  PassSet passes;
};

/// What a rule sees of one parse. The parse follows a single pass, but a rule reports every pass on which the
/// construct is at fault. The engine keeps those that this parse speaks for, and parses again for the others.
class AstContext : public SourceContext {
 public:
  explicit AstContext(const ParsedUnit& unit);

  const ParsedUnit& unit;
  const Nodes nodes;
  const Usage usage;
  const std::vector<Availability> uses;
  std::vector<Claim> claims;
  /// The proposals, by position, that stand in a macro's expansion.
  std::vector<std::pair<size_t, SourceLocation>> macroReports;

  /// Runs every rule that needs a parse.
  void runAstRules();

  void claim(SourceLocation location, const PassSet& where) { claims.push_back({rule_, location, where}); }

  using SourceContext::report;
  /// On those of `where` that read this location. `function` is the one it stands in, for the instantiation chain.
  Finding& report(SourceLocation location, const PassSet& where, std::string message,
                  const clang::FunctionDecl* function = nullptr);
  Finding& report(const Availability& use, const PassSet& where, std::string message);

  /// Whether device code is generated for the statement.
  bool isEmittedOnDevice(const Place& place) const;

  /// Clang's diagnostics at a location, and those with a note that points at it.
  ArrayRef<const ClangDiagnostic*> diagnosticsAt(SourceLocation location) const;
  ArrayRef<const ClangDiagnostic*> diagnosticsPointingAt(SourceLocation location) const;

  /// The diagnostics with these IDs that lie in the project's code.
  std::vector<const ClangDiagnostic*> projectDiagnostics(ArrayRef<unsigned> ids) const;
  /// The position in `unit.tokens` of the token at a location.
  std::optional<size_t> tokenIndex(SourceLocation location) const;
  /// The innermost function, or one of its instantiations, that holds the token at a location.
  const clang::FunctionDecl* functionAround(SourceLocation location) const;

  /// What `compute` makes of this parse. It runs once, however many rules and findings ask.
  template <class Result>
  const Result& shared(Result (*compute)(const AstContext&)) const {
    std::shared_ptr<const void>& result = shared_[reinterpret_cast<void*>(compute)];
    if (!result) result = std::make_shared<const Result>(compute(*this));
    return *static_cast<const Result*>(result.get());
  }

 private:
  using DiagnosticIndex = llvm::DenseMap<SourceLocation, std::vector<const ClangDiagnostic*>>;
  DiagnosticIndex byLocation_;
  DiagnosticIndex byNote_;
  mutable std::map<void*, std::shared_ptr<const void>> shared_;
};

using AstRule = Rule<AstContext>;

}  // namespace cuvet
