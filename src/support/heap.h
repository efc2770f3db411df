#pragma once

namespace cuvet {

/// Asks for the heap to grow in huge pages, where the system gives them. bench/huge-pages measures the gain.
void preferHugePages();

}  // namespace cuvet
