// The parallel algorithms that projects commonly take from Microsoft's Concurrency Runtime.
#pragma once

#include <algorithm>
#include <functional>

namespace concurrency {
template <class Iterator, class... Order>
void parallel_sort(const Iterator& first, const Iterator& last, const Order&... order) {
  std::sort(first, last, order...);
}

template <class Iterator, class Function>
void parallel_for_each(Iterator first, Iterator last, const Function& function) {
  std::for_each(first, last, function);
}

template <class Index, class Function>
void parallel_for(Index first, Index last, const Function& function) {
  for (; first < last; ++first) function(first);
}
}  // namespace concurrency

namespace Concurrency = concurrency;
