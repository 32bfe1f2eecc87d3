#include "os/parallel.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>
#include <mutex>
#include <system_error>
#include <utility>
#include <vector>

#include "os/inspection.hpp"

namespace clprobe::os {
namespace {

// A std::thread gets only 512 KiB of stack on macOS. Compilers and parsers of nested text need as
// much as on the main thread. This one is joined on destruction.
class RoomyThread {
 public:
  explicit RoomyThread(std::function<void()> body) : body_(std::move(body)) {
    const auto run = [](void* self) noexcept -> void* {
      static_cast<RoomyThread*>(self)->body_();
      return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (is_macos) pthread_attr_setstacksize(&attributes, std::size_t{8} << 20U);
    const int error = pthread_create(&id_, &attributes, run, this);
    pthread_attr_destroy(&attributes);
    if (error != 0) throw std::system_error(error, std::generic_category());
  }
  ~RoomyThread() { pthread_join(id_, nullptr); }
  RoomyThread(const RoomyThread&) = delete;
  RoomyThread& operator=(const RoomyThread&) = delete;

 private:
  std::function<void()> body_;
  pthread_t id_{};
};

}  // namespace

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
  std::list<RoomyThread> others;
  std::unique_lock starting(start);
  try {
    for (std::size_t i = 1; i < std::min(count, threads); ++i)
      others.emplace_back([&take_work, i] { take_work(i); });
  } catch (...) {
    errors.back() = std::current_exception();
  }
  starting.unlock();
  take_work(0);
  others.clear();
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace clprobe::os
