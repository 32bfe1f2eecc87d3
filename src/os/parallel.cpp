#include "os/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace clprobe::os {

void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work) {
  // Each thread has its first piece, so that a quick thread cannot take them all.
  std::atomic<std::size_t> next = std::max<std::size_t>(threads, 1);
  std::vector<std::exception_ptr> errors(count + 1);
  std::mutex start;
  const auto take_work = [&](std::size_t index) {
    std::unique_lock{start}.unlock();
    for (; index < count && !errors.back(); index = next++) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    }
  };
  std::vector<std::thread> others;
  others.reserve(count);
  std::unique_lock starting(start);
  try {
    for (std::size_t i = 1; i < std::min(count, threads); ++i) others.emplace_back(take_work, i);
  } catch (...) {
    errors.back() = std::current_exception();
  }
  starting.unlock();
  take_work(0);
  for (auto& thread : others) thread.join();
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace clprobe::os
