#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "support/text.h"

namespace cuvet {

/// Something that a build needs and that is installed as one piece. knowledge/components.toml describes the fields.
struct Component {
  enum class Part : uint8_t { Header, Library, Symbol, Package, Program };

  std::string name;
  std::string origin;
  std::string apt;
  std::string conda;
  std::string pip;
  std::string windows;
  std::string link;
  std::string target;
  std::string note;
  std::map<int, std::vector<int>> sonames;

  /// The major releases of CUDA whose copy of the library has this number in its file name.
  std::vector<int> releasesWithSoname(int number) const;
};

std::optional<Component> componentWith(Component::Part part, StringRef name);

}  // namespace cuvet
