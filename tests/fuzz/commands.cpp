#include "build/command_line.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  using namespace cuvet;
  // An options file that the input names must not be a real file of this machine.
  const auto nowhere = [](StringRef written, StringRef) { return "/absent/" + written.str(); };
  llvm::consumeError(parseCommandLine(splitCommandLine({data, size}), "/absent", nowhere).takeError());
  return 0;
}
