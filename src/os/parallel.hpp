#pragma once

#include <cstddef>
#include <functional>

namespace clprobe::os {

// Calls `work` with each index below `count`, on up to `threads` threads that start together. When
// all have finished it rethrows the first exception, if there was one.
void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work);

}  // namespace clprobe::os
