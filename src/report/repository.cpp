#include "report/repository.h"

#include "project/location.h"
#include "support/files.h"

namespace cuvet {

Repository::Repository(const std::string& project) : top_(repositoryAround(project)) {}

bool Repository::holds(StringRef file) const { return file != top_ && isWithin(file, top_); }

std::string Repository::pathOf(StringRef file) const {
  return holds(file) ? file.drop_front(top_.size()).ltrim('/').str() : displayPath(file);
}

}  // namespace cuvet
