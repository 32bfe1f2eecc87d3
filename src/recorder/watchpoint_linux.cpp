#include <link.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "recorder/watchpoint.hpp"

namespace clprobe::recorder {
namespace {

struct LoggedAccess {
  perf_event_header header;
  std::uint64_t instruction;
};

// The C library and the dynamic linker. It is found at the start, since that takes the linker's
// lock.
const AddressSet& system_code = *[]() noexcept {
  auto* code = new (std::nothrow) AddressSet();
  const auto add_if_system = [](dl_phdr_info* library, std::size_t /*size*/, void* set) {
    const std::string_view name = library->dlpi_name;
    if (library->dlpi_addr != getauxval(AT_BASE) && name.find("/libc.so") == name.npos) return 0;
    for (int i = 0; i < library->dlpi_phnum; ++i) {
      const auto& part = library->dlpi_phdr[i];
      const auto* start = reinterpret_cast<void*>(library->dlpi_addr + part.p_vaddr);
      if (part.p_type == PT_LOAD)
        static_cast<AddressSet*>(set)->add(HostRegion::flat(start, part.p_memsz));
    }
    return 0;
  };
  dl_iterate_phdr(add_if_system, code);
  return code;
}();

perf_event_mmap_page* open_log(std::uintptr_t address, std::size_t length) {
  // A sandbox may answer a call that it does not expect by killing the process.
  if (prctl(PR_GET_SECCOMP) != 0) return nullptr;
  constexpr unsigned long close_on_exec = 1U << 3U;  // which old headers lack
  perf_event_attr wanted{};
  wanted.type = PERF_TYPE_BREAKPOINT;
  wanted.size = sizeof wanted;
  wanted.sample_period = 1;
  wanted.sample_type = PERF_SAMPLE_IP;
  wanted.exclude_kernel = wanted.exclude_hv = 1;
  wanted.bp_type = HW_BREAKPOINT_RW;
  wanted.bp_addr = address;
  wanted.bp_len = length;
  const auto file =
      static_cast<int>(syscall(SYS_perf_event_open, &wanted, 0, -1, -1, close_on_exec));
  if (file < 0) return nullptr;
  // The mapping keeps it alive, so the program never meets the descriptor.
  void* log = mmap(nullptr, 2 * native::page_size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return log == MAP_FAILED ? nullptr : static_cast<perf_event_mmap_page*>(log);
}

}  // namespace

std::unique_ptr<Watchpoint> Watchpoint::at(const HostRegion& region, std::size_t position) {
  constexpr std::size_t farthest_overread = 256;
  const auto address = region.address_of(position);
  const auto before = position % region.width;
  const auto after = region.width - before;
  std::size_t length = 8;
  while (address % length != 0 || length > after) length /= 2;
  const int earlier_error = errno;
  auto* log = open_log(address, length);
  errno = earlier_error;
  if (log == nullptr) return nullptr;
  return std::make_unique<Watchpoint>(log, position, std::min(before, after) < farthest_overread);
}

Watchpoint::~Watchpoint() { munmap(log_, 2 * native::page_size()); }

Watchpoint::Access Watchpoint::take_access() {
  const auto head = std::atomic_ref(log_->data_head).load(std::memory_order_acquire);
  auto access = Access::none;
  for (auto next = log_->data_tail; next < head;) {
    const auto word_at = [&](std::uint64_t offset) {
      return reinterpret_cast<const char*>(log_) + native::page_size() +
             (next + offset) % native::page_size();
    };
    const auto& header = *reinterpret_cast<const perf_event_header*>(word_at(0));
    if (header.type == PERF_RECORD_SAMPLE) {
      const auto* code =
          *reinterpret_cast<const void* const*>(word_at(offsetof(LoggedAccess, instruction)));
      const bool may_be_stray = is_near_edge_ && system_code.touches(HostRegion::flat(code, 1));
      access = std::max(access, may_be_stray ? Access::possible : Access::certain);
    }
    next += std::max<std::size_t>(header.size, sizeof header);
  }
  std::atomic_ref(log_->data_tail).store(head, std::memory_order_release);
  return access;
}

}  // namespace clprobe::recorder
