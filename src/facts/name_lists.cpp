#include "facts/name_lists.h"

#include "facts/embedded_toml.h"

namespace cuvet {

Strings listIn(StringRef file, StringRef key) {
  Strings list = textsOf(embeddedToml(fmt("knowledge/{0}.toml", file)), key);
  if (list.empty()) llvm::reportFatalInternalError(StringRef(fmt("knowledge/{0}.toml has no list {1}", file, key)));
  return list;
}

NameList::NameList(StringRef file, StringRef key) {
  const Strings entries = listIn(file, key);
  for (StringRef entry : entries) {
    if (entry.consume_back("*")) {
      prefixes_.push_back(entry.str());
    } else {
      names_.insert(entry);
    }
  }
}

bool NameList::contains(StringRef name) const {
  return names_.contains(name) || llvm::any_of(prefixes_, [&](StringRef prefix) { return name.starts_with(prefix); });
}

}  // namespace cuvet
