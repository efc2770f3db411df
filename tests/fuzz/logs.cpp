#include "logs/causes.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace cuvet;
  const StringRef bytes(data, size);
  LogReader reader;
  if (reader.feed(bytes.take_front(size / 2))) reader.feed(bytes.drop_front(size / 2));
  if (const auto log = llvm::expectedToOptional(reader.finish())) findCauses(*log, BuildEnvironment::readFrom(*log));
  return 0;
}
