#pragma once

namespace cuvet {

/// Asks for the heap to grow in huge pages, where the system gives them. A parse is then about a tenth faster.
void preferHugePages();

}  // namespace cuvet
