#include "support/heap.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <llvm/Support/Alignment.h>

namespace cuvet {

void preferHugePages() {
  constexpr int kReserve = 512 << 20;
  constexpr int kLargestFromHeap = 32 << 20;
  constexpr llvm::Align kHugePage = llvm::Align::Constant<2 << 20>();
  mallopt(M_MMAP_THRESHOLD, kLargestFromHeap);
  mallopt(M_TRIM_THRESHOLD, kReserve);
  mallopt(M_TOP_PAD, kReserve);
  // The advice holds only for what is mapped, so one allocation makes the heap take its reserve. It is not touched.
  char* const end = static_cast<char*>(sbrk(0));
  void* volatile block = malloc(kLargestFromHeap / 2);
  free(block);
  // Under a limit on address space that may have failed, and later requests must not.
  mallopt(M_TOP_PAD, 1 << 20);
  madvise(end + llvm::offsetToAlignedAddr(end, kHugePage), kReserve - kLargestFromHeap, MADV_HUGEPAGE);
}

}  // namespace cuvet
