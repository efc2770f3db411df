#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "parse/dialect.h"

namespace cuvet {

/// What one parse of a library's headers shows.
struct Reading {
  /// Name, kind and detail.
  using Key = std::tuple<std::string, std::string, std::string>;
  struct Entity {
    std::set<std::string> traits;
    std::set<std::string> files;
  };

  std::map<Key, Entity> entities;
  /// Includer and included. A header from outside the library is written <so>.
  std::set<std::pair<std::string, std::string>> includes;
  std::set<std::string> filesWithErrorDirective;
  /// Macros that conditions test before anything has defined them.
  std::set<std::string> switches;
};

struct ReadingRequest {
  Dialect dialect;
  /// The folders whose files are the library.
  Strings folders;
  Strings headers;
  /// Stop after preprocessing.
  bool macrosOnly = false;
  /// Record signatures and members as well as names.
  bool detailed = true;
};

Expected<Reading> readHeaders(const ReadingRequest& request);

}  // namespace cuvet
