#pragma once

#include <deque>
#include <map>
#include <set>

#include "parse/environment.h"
#include "project/settings.h"
#include "toolchains/header_fetcher.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// The last CUDA 12, which still has most of what 13 removed and most of what it added.
constexpr Version kReferenceRelease{12, 9};

/// Which environment a target needs.
struct EnvironmentKey {
  Version release;
  StandardLibrary standardLibrary;
  auto operator<=>(const EnvironmentKey&) const = default;
};

/// The pinned toolkit and libstdc++ that are nearest to the target's own.
EnvironmentKey environmentKeyOf(const Target& target);
/// The same, with libc++ where the command asks for it.
EnvironmentKey environmentKeyOf(const Target& target, const CompileCommand& command);
/// Whether the environment's standard library is the target's own, as far as that can be known.
bool hasStandardLibraryOf(const Environment& environment, const Target& target, const CompileCommand& command);

/// The environment in which a project is first read. It is that of the target nearest to the reference release, with a
/// lenient libstdc++ if any target has one.
EnvironmentKey firstEnvironmentKey(ArrayRef<Target> targets);

/// Fetches header sets as they are needed, and makes environments of them. Where a set cannot be had, the machine's own
/// headers or the nearest set stand in.
class Environments {
 public:
  Environments(const Settings& settings, bool offline);

  /// Gets what these lack, several sets at a time.
  void fetch(const std::set<EnvironmentKey>& keys);
  /// Whether `fetch` has anything to download for these.
  bool mustDownload(const std::set<EnvironmentKey>& keys) const;
  /// Gets the libraries that these toolkit headers belong to. True if `get` now gives other environments.
  bool fetchLibrariesFor(const std::set<std::string>& headers);
  /// The environment, or the nearest that is here. It lives as long as this object.
  Expected<const Environment&> get(EnvironmentKey key);

  /// What could not be had and why, for the user to know.
  Strings remarks() const;

 private:
  Error addToolkit(Version release, Environment& environment) const;
  Error addStandardLibrary(StandardLibrary wanted, Environment& environment) const;

  HeaderFetcher fetcher_;
  std::vector<Toolchain> localToolkits_;
  std::deque<Environment> made_;
  std::map<EnvironmentKey, const Environment*> byKey_;
};

}  // namespace cuvet
