#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// Tells by its value whether a mask has all 32 lanes. A name has them only if every declaration that it
/// may mean is a constant that does.
class LaneMasks {
 public:
  explicit LaneMasks(const PortSources& sources) : sources_(sources) {}

  /// `mask` is tokens of `file`.
  bool isFull(const PortFile& file, ArrayRef<Token> mask, unsigned depth = 0);

 private:
  /// A place where a name may be declared or given a value.
  struct Binding {
    size_t index = 0;
    /// Empty unless it is a constant of at least 32 bits.
    ArrayRef<Token> value;
  };

  ArrayRef<Binding> bindingsOf(const PortFile& file, StringRef name);
  const Binding* localBinding(const PortFile& file, const Token& name);
  bool isFullEverywhere(const PortFile& file, StringRef name, unsigned depth);

  const PortSources& sources_;
  std::map<const PortFile*, llvm::StringMap<std::vector<Binding>>> bindings_;
  std::map<std::pair<const PortFile*, StringRef>, bool> answers_;
};

}  // namespace cuvet
