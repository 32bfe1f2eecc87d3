#include "recorder/unwritten.hpp"

#include <memory>
#include <unordered_map>

namespace clprobe::recorder {
namespace {

using recording::Span;

constexpr std::size_t most_spans = 256;

// What a recorded launch has been told.
struct Claim {
  cl_command_queue keeps_order;  // null for an out-of-order queue
  Span span;
  const recording::Launch* launch;
  recording::Argument* argument;
};

// What a buffer shares with its sub-buffers.
struct Storage {
  std::vector<Span> unwritten;  // in order
  std::vector<Claim> claims;
};

struct View {
  std::shared_ptr<Storage> storage;
  Span span;
};

struct Views {
  std::unordered_map<cl_mem, View> of;
  bool has_given_up = false;
};

Span common_part(Span a, Span b) { return {std::max(a.start, b.start), std::min(a.end, b.end)}; }
bool is_empty(Span span) { return span.start >= span.end; }

void store(const View& view, cl_command_queue queue, Span part) {
  auto& [unwritten, claims] = *view.storage;
  if (unwritten.empty() && claims.empty()) return;
  const auto size = view.span.end - view.span.start;
  const Span stored{view.span.start + std::min(part.start, size),
                    view.span.start + std::min(part.end, size)};
  std::erase_if(claims, [](const Claim& claim) { return claim.launch->has_ended != 0; });
  for (const auto& claim : claims) {
    const bool comes_after = queue != nullptr && queue == claim.keeps_order;
    if (!comes_after && !is_empty(common_part(claim.span, stored))) claim.argument->unwritten = {};
  }
  if (is_empty(stored)) return;
  std::vector<Span> rest;
  for (const auto span : unwritten) {
    for (const auto side : {Span{0, stored.start}, Span{stored.end, UINT64_MAX}}) {
      const auto left = common_part(span, side);
      if (!is_empty(left) && rest.size() < most_spans) rest.push_back(left);
    }
  }
  unwritten = std::move(rest);
}

void with_view(cl_mem memory, const auto& action) {
  with_lock<Views>([&](Views& views) {
    if (const auto found = views.of.find(memory); found != views.of.end()) action(found->second);
  });
}

}  // namespace

void note_new_memory(Driver& driver, cl_mem memory) {
  const auto query = driver.real.clGetMemObjectInfo;
  auto* parent = ask<cl_mem>(query, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  const auto offset = ask<std::size_t>(query, memory, CL_MEM_OFFSET);
  const auto size = ask<std::size_t>(query, memory, CL_MEM_SIZE);
  with_lock<Views>([&](Views& views) {
    views.of.erase(memory);
    const auto whole = views.of.find(parent);
    if (whole == views.of.end()) return;
    const auto start = whole->second.span.start + offset;
    views.of.emplace(memory, View{whole->second.storage, {start, start + size}});
  });
}

void note_buffer_flags(cl_mem buffer, cl_mem_flags flags, std::size_t size) {
  constexpr cl_mem_flags without_content =
      CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR |
      CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
  if ((flags & ~without_content) != 0) return;
  const Span all{0, size};
  with_lock<Views>([&](Views& views) {
    if (!views.has_given_up) views.of[buffer] = {std::make_shared<Storage>(Storage{{all}}), all};
  });
}

void note_store(cl_command_queue queue, cl_mem memory, Span span) {
  with_view(memory, [&](const View& view) { store(view, queue, span); });
}

void note_recorded_use(cl_command_queue queue, bool is_in_order, cl_mem memory,
                       const recording::Launch& launch, recording::Argument& argument) {
  with_view(memory, [&](const View& view) {
    std::size_t count = 0;
    for (const auto span : view.storage->unwritten) {
      const auto own = common_part(span, view.span);
      if (is_empty(own) || count == argument.unwritten.size()) continue;
      argument.unwritten.at(count++) = {own.start - view.span.start, own.end - view.span.start};
    }
    store(view, queue, whole_memory);
    if (count > 0)
      view.storage->claims.push_back(
          {is_in_order ? queue : nullptr, view.span, &launch, &argument});
  });
}

void give_up_on_unwritten() {
  with_lock<Views>([](Views& views) {
    for (const auto& [memory, view] : views.of) store(view, nullptr, whole_memory);
    views = {.has_given_up = true};
  });
}

bool has_given_up_on_unwritten() {
  return with_lock<Views>([](Views& views) { return views.has_given_up; });
}

}  // namespace clprobe::recorder
