// Commands that move bytes. Each is tried on a buffer, and the main ones on a sub-buffer too.
#include <algorithm>

#include "memory.hpp"

namespace clprobe::probes::memory {
namespace {

using steps::blocking;
using steps::non_blocking;
using steps::Placement;
using steps::triple;
using Bytes = std::vector<cl_uchar>;

constexpr std::size_t window_bytes = 512;

// The memory that a command works on, with the host's idea of what it and its surroundings hold.
class Window {
 public:
  Window(Fixture& test, bool is_sub_buffer, std::uint64_t seed = 1)
      : test_(test),
        origin_(is_sub_buffer ? steps::least_origin(test) : 0),
        model_(scattered<cl_uint>((origin_ + window_bytes) / sizeof(cl_uint), seed)),
        whole_(test.buffer(model_)),
        memory_(is_sub_buffer ? steps::sub_buffer(test, whole_, origin_, window_bytes)
                              : Memory(whole_)) {}

  const Memory& memory() const { return memory_; }
  cl_uchar* model() { return reinterpret_cast<cl_uchar*>(model_.data()) + origin_; }
  Bytes bytes(std::size_t first, std::size_t count) {
    return {model() + first, model() + first + count};
  }
  void verify() { test_.expect_equal(test_.read(whole_), model_, "the buffer's word"); }

 private:
  Fixture& test_;
  std::size_t origin_;
  std::vector<cl_uint> model_;
  Buffer<cl_uint> whole_;
  Memory memory_;
};

void for_each_stretch(Fixture& test,
                      const std::function<void(std::size_t at, std::size_t size)>& body) {
  for (const auto& stretch : {std::pair{64, 128}, {3, 61}, {129, 1}, {257, 255}}) {
    test.in_case(text::format("{} at {}", text::counted(stretch.second, "byte"), stretch.first),
                 [&] { body(stretch.first, stretch.second); });
  }
}

void read_part(Fixture& test, bool sub) {
  Window window(test, sub);
  for_each_stretch(test, [&](std::size_t at, std::size_t size) {
    const auto to = test.poisoned<cl_uchar>(size + 9);
    test.call(cl::EnqueueReadBuffer, test.queue(), window.memory(), blocking, at, size,
              to.slice(1, size), 0, nullptr, nullptr);
    test.expect_equal(to.slice(1, size), window.bytes(at, size), "byte");
    test.expect_untouched(to.slice(size + 1, 8), "the host's memory after them");
  });
}

void write_part(Fixture& test, bool sub) {
  for_each_stretch(test, [&](std::size_t at, std::size_t size) {
    Window window(test, sub);
    const auto from = test.host(ramp<cl_uchar>(size + 1)).slice(1, size);
    test.call(cl::EnqueueWriteBuffer, test.queue(), window.memory(), blocking, at, size, from, 0,
              nullptr, nullptr);
    std::copy(from.begin(), from.end(), window.model() + at);
    window.verify();
  });
}

void copy_bytes(Fixture& test, Window& from, std::size_t first, Window& to, std::size_t at,
                std::size_t size) {
  test.call(cl::EnqueueCopyBuffer, test.queue(), from.memory(), to.memory(), first, at, size, 0,
            nullptr, nullptr);
  std::copy_n(from.model() + first, size, to.model() + at);
  to.verify();
}

void copy_part(Fixture& test, bool sub) {
  Window from(test, sub, 2);
  for_each_stretch(test, [&](std::size_t at, std::size_t size) {
    Window to(test, sub);
    copy_bytes(test, from, at / 2, to, at, size);
  });
}

void copy_within(Fixture& test, bool sub) {
  Window window(test, sub);
  copy_bytes(test, window, 10, window, 110, 100);
  copy_bytes(test, window, 400, window, 300, 100);
}

void fill(Fixture& test, bool sub) {
  for (std::size_t size = 1; size <= 128; size *= 2) {
    test.in_case("a pattern of " + text::counted(size, "byte"), [&] {
      Window window(test, sub);
      const auto pattern = test.host(ramp<cl_uchar>(size, 7), "pattern");
      test.call(cl::EnqueueFillBuffer, test.queue(), window.memory(), pattern, size, size, 3 * size,
                0, nullptr, nullptr);
      for (std::size_t i = size; i < 4 * size; ++i) window.model()[i] = pattern[i % size];
      // The pattern is the caller's again as soon as the call returns.
      test.store(pattern, Bytes(size));
      window.verify();
    });
  }
}

// Pitches of 0 stand for those of the box itself.
struct Box {
  const char* label;
  steps::Triple region;
  Placement in_buffer;
  Placement in_other;

  Placement packed(const Placement& given) const {
    if (given.row_pitch != 0) return given;
    return {given.origin, region[0], region[0] * region[1]};
  }
};

void for_each_box(Fixture& test, const std::function<void(const Box&)>& body) {
  for (const auto& box :
       {Box{"a 2D box", {5, 3, 1}, {{2, 1, 0}, 16, 128}, {{1, 2, 0}, 9, 45}},
        Box{"a 3D box", {5, 3, 2}, {{2, 1, 1}, 16, 128}, {{3, 2, 2}, 9, 45}},
        Box{"a box with pitches of 0", {6, 4, 3}, {{0, 0, 1}, 0, 0}, {{0, 0, 2}, 0, 0}},
        Box{"a box in the last corner", {4, 2, 2}, {{12, 6, 2}, 16, 128}, {{0, 0, 0}, 4, 8}}}) {
    test.in_case(box.label, [&] { body(box); });
  }
}

template <class Function>
void transfer_box(Fixture& test, Function function, const Window& window, const Box& box,
                  const Host<cl_uchar>& host) {
  test.call(function, test.queue(), window.memory(), blocking, triple(test, box.in_buffer.origin),
            triple(test, box.in_other.origin), triple(test, box.region), box.in_buffer.row_pitch,
            box.in_buffer.slice_pitch, box.in_other.row_pitch, box.in_other.slice_pitch, host, 0,
            nullptr, nullptr);
}

void read_box(Fixture& test, bool sub) {
  Window window(test, sub);
  for_each_box(test, [&](const Box& box) {
    auto expected = ramp<cl_uchar>(256);
    const auto to = test.host(expected, "output");
    transfer_box(test, cl::EnqueueReadBufferRect, window, box, to);
    steps::copy_box(window.model(), box.packed(box.in_buffer), expected.data(),
                    box.packed(box.in_other), box.region);
    test.expect_equal(to, expected, "the host's byte");
  });
}

void write_box(Fixture& test, bool sub) {
  for_each_box(test, [&](const Box& box) {
    Window window(test, sub);
    const auto from = test.host(ramp<cl_uchar>(256));
    transfer_box(test, cl::EnqueueWriteBufferRect, window, box, from);
    steps::copy_box(from.begin(), box.packed(box.in_other), window.model(),
                    box.packed(box.in_buffer), box.region);
    window.verify();
  });
}

void copy_one_box(Fixture& test, Window& from, Window& to, const Box& box) {
  test.call(cl::EnqueueCopyBufferRect, test.queue(), from.memory(), to.memory(),
            triple(test, box.in_other.origin), triple(test, box.in_buffer.origin),
            triple(test, box.region), box.in_other.row_pitch, box.in_other.slice_pitch,
            box.in_buffer.row_pitch, box.in_buffer.slice_pitch, 0, nullptr, nullptr);
  steps::copy_box(from.model(), box.packed(box.in_other), to.model(), box.packed(box.in_buffer),
                  box.region);
  to.verify();
}

void copy_boxes(Fixture& test, bool sub) {
  Window from(test, sub, 2);
  for_each_box(test, [&](const Box& box) {
    Window to(test, sub);
    copy_one_box(test, from, to, box);
  });
}

void copy_box_sideways(Fixture& test, bool sub) {
  Window window(test, sub);
  copy_one_box(test, window, window, {"", {4, 5, 1}, {{8, 1, 0}, 16, 128}, {{1, 0, 0}, 16, 128}});
}

Host<cl_uchar> map_bytes(Fixture& test, const Window& window, Named flags, std::size_t at,
                         std::size_t size, Named waits = blocking) {
  return test.obtain<cl_uchar>(size, cl::EnqueueMapBuffer, test.queue(), window.memory(), waits,
                               flags, at, size, 0, nullptr, nullptr);
}

void unmap_bytes(Fixture& test, const Window& window, const Host<cl_uchar>& mapped) {
  test.call(cl::EnqueueUnmapMemObject, test.queue(), window.memory(), mapped, 0, nullptr, nullptr);
}

void overwrite(Fixture& test, Window& window, std::size_t at, const Host<cl_uchar>& mapped) {
  const auto values = ramp<cl_uchar>(mapped.size(), static_cast<cl_uchar>(at));
  test.store(mapped, values);
  std::copy(values.begin(), values.end(), window.model() + at);
}

void map_to_read(Fixture& test, bool sub) {
  Window window(test, sub);
  for_each_stretch(test, [&](std::size_t at, std::size_t size) {
    const auto mapped = map_bytes(test, window, NAMED(CL_MAP_READ), at, size);
    test.expect_equal(mapped, window.bytes(at, size), "the mapped byte");
    unmap_bytes(test, window, mapped);
  });
}

// CL_MAP_WRITE must keep what the host leaves alone.
void map_to_write(Fixture& test, bool sub, Named flags) {
  for_each_stretch(test, [&](std::size_t at, std::size_t size) {
    Window window(test, sub);
    const auto mapped = map_bytes(test, window, flags, at, size);
    overwrite(test, window, at, mapped.slice(0, flags.value == CL_MAP_WRITE ? size / 2 + 1 : size));
    unmap_bytes(test, window, mapped);
    window.verify();
  });
}

void map_neighbours(Fixture& test, bool sub) {
  Window window(test, sub);
  const auto low = map_bytes(test, window, NAMED(CL_MAP_WRITE), 0, 100);
  const auto high = map_bytes(test, window, NAMED(CL_MAP_WRITE), 100, 100);
  overwrite(test, window, 0, low);
  unmap_bytes(test, window, low);
  overwrite(test, window, 100, high);
  unmap_bytes(test, window, high);
  window.verify();
}

void map_twice(Fixture& test, bool sub) {
  Window window(test, sub);
  const auto first = map_bytes(test, window, NAMED(CL_MAP_READ), 16, 64);
  const auto second = map_bytes(test, window, NAMED(CL_MAP_READ), 16, 64);
  unmap_bytes(test, window, first);
  test.call(cl::Finish, test.queue());
  test.expect_equal(second, window.bytes(16, 64), "the byte that is still mapped");
  unmap_bytes(test, window, second);
  window.verify();
}

void map_later(Fixture& test, bool sub) {
  Window window(test, sub);
  const auto from = test.host(ramp<cl_uchar>(64));
  test.call(cl::EnqueueWriteBuffer, test.queue(), window.memory(), non_blocking, 32, 64, from, 0,
            nullptr, nullptr);
  const auto mapped = map_bytes(test, window, NAMED(CL_MAP_READ), 32, 64, non_blocking);
  test.call(cl::Finish, test.queue());
  test.expect_equal(mapped, from.values(), "the mapped byte");
  unmap_bytes(test, window, mapped);
  std::copy(from.begin(), from.end(), window.model() + 32);
  window.verify();
}

struct Transfer {
  const char* name;
  const char* function;
  const char* summary;
  const char* advice;
  void (*body)(Fixture&, bool on_sub_buffer);
  const char* name_on_sub_buffer = nullptr;
  int minor_version = 0;
};

constexpr auto whole_buffers = "Transfer whole buffers, and pick the parts out with a kernel.";
constexpr auto by_row = "Transfer the box row by row.";
constexpr auto no_mapping = "Use clEnqueueReadBuffer and clEnqueueWriteBuffer instead of mapping.";

constexpr std::array transfers{
    Transfer{"transfer.read", "clEnqueueReadBuffer", "a read of any bytes fetches just those",
             whole_buffers, read_part, "read"},
    Transfer{"transfer.write", "clEnqueueWriteBuffer", "a write of any bytes changes just those",
             whole_buffers, write_part, "write"},
    Transfer{"copy.between", "clEnqueueCopyBuffer", "a copy of any bytes changes just those",
             "Copy with a kernel.", copy_part, "copy"},
    Transfer{"copy.within", "clEnqueueCopyBuffer", "bytes can be copied to right beside themselves",
             "Copy through a second buffer.", copy_within},
    Transfer{"fill", "clEnqueueFillBuffer", "a fill repeats a pattern of any size over its range",
             "Fill with a kernel.", fill, "fill", 2},
    Transfer{"rect.read", "clEnqueueReadBufferRect", "a box is read with its origins and pitches",
             by_row, read_box, "rect-read", 1},
    Transfer{"rect.write", "clEnqueueWriteBufferRect",
             "a box is written with its origins and pitches", by_row, write_box, "rect-write", 1},
    Transfer{"rect.copy", "clEnqueueCopyBufferRect", "a box is copied with its origins and pitches",
             by_row, copy_boxes, "rect-copy", 1},
    Transfer{"rect.within", "clEnqueueCopyBufferRect",
             "a box can be copied to other columns of the same rows", by_row, copy_box_sideways,
             nullptr, 1},
    Transfer{"map.read", "clEnqueueMapBuffer", "a mapping shows the bytes at its offset",
             no_mapping, map_to_read, "map-read"},
    Transfer{"map.write", "clEnqueueMapBuffer", "unmapping keeps both changed and unchanged bytes",
             no_mapping,
             [](Fixture& test, bool sub) { map_to_write(test, sub, NAMED(CL_MAP_WRITE)); },
             "map-write"},
    Transfer{"map.invalidate", "clEnqueueMapBuffer",
             "CL_MAP_WRITE_INVALIDATE_REGION spares the bytes around it", "Map with CL_MAP_WRITE.",
             [](Fixture& test, bool sub) {
               map_to_write(test, sub, NAMED(CL_MAP_WRITE_INVALIDATE_REGION));
             },
             nullptr, 2},
    Transfer{"map.neighbours", "accessing-mapped-regions",
             "two parts of a buffer can be mapped for writing at once", "Map one part at a time.",
             map_neighbours},
    Transfer{"map.twice", "accessing-mapped-regions",
             "bytes mapped twice for reading outlast the first unmapping",
             "Map one part at a time.", map_twice},
    Transfer{"map.non-blocking", "clEnqueueMapBuffer",
             "a non-blocking mapping shows what the commands before it wrote",
             "Make the mapping blocking.", map_later},
};

}  // namespace

void add_transfers(Catalog& catalog) {
  for (const auto& row : transfers) {
    const auto id = std::string("memory.") + row.name;
    catalog.add({.id = id,
                 .summary = row.summary,
                 .spec = spec::api(row.function),
                 .advice = row.advice,
                 .needs = {needs::opencl(1, row.minor_version)}},
                [&row](Fixture& test) { row.body(test, false); });
    if (row.name_on_sub_buffer == nullptr) continue;
    catalog.add(
        {.id = std::string("memory.sub-buffer.") + row.name_on_sub_buffer,
         .summary = std::string("in a sub-buffer, ") + row.summary,
         .spec = spec::api("clCreateSubBuffer"),
         .advice = "Give the command the parent buffer, and add the origin yourself.",
         .needs = {needs::opencl(1, 1)},
         .after = {id}},
        [&row](Fixture& test) { test.in_case("a sub-buffer", [&] { row.body(test, true); }); });
  }
}

}  // namespace clprobe::probes::memory
