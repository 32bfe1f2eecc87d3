#include "recorder/piles.hpp"

#include <map>

#include "recorder/folder.hpp"
#include "recorder/handle_search.hpp"
#include "recorder/kernels.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

using recording::Pile;

struct Piles {
  std::map<ObjectKind, Pile*> on_board;
};

std::atomic<std::uint64_t> calls_counted;
std::atomic<std::uint64_t> next_look;
std::atomic<bool> is_exiting;

// By kind, at the last look before the exit, which overwrites the frame of main().
std::array<std::atomic<bool>, 8> was_on_stack;

bool is_brief(const Life& life, const Lives& lives) {
  return life.last_used - life.born <= lives.now / 8;
}

// Objects that are merely alive are no leak: the program must have lost their handles.
bool keeps_handles(Lives lives, const Pile& pile) {
  constexpr std::size_t fewest = 12;
  std::erase_if(lives.held, [&](const Life& life) { return !is_brief(life, lives); });
  if (lives.held.size() < fewest) return false;
  std::sort(lives.held.begin(), lives.held.end(),
            [](const Life& a, const Life& b) { return a.origin.serial < b.origin.serial; });
  std::vector<std::uintptr_t> handles;
  for (const auto& life : lives.held) handles.push_back(life.disguised_handle);
  auto& on_stack = was_on_stack.at(static_cast<std::size_t>(pile.kind));
  if (!is_exiting) return on_stack = are_on_own_stack(handles);
  return pile.count > 0 && (on_stack || are_in_memory(handles));
}

// A pool is used again, a cache stops growing, and a batch is read or released at the end. What is
// lost was used only while it was new, and comes from each quarter of the run.
Pile pile_among(const Lives& lives, ObjectKind kind) {
  // A program that runs each of its kernels once has no loop in which to run out of anything.
  constexpr std::int64_t needs_of_a_kernel = 8;
  Pile pile{kind};
  std::array<std::int64_t, 4> by_quarter{};
  std::map<const recording::CallName*, std::int64_t> by_maker;
  for (const auto& life : lives.held) {
    if (!is_brief(life, lives)) continue;
    const auto& origin = life.origin;
    ++pile.count;
    pile.bytes += origin.bytes;
    ++by_quarter.at(std::min(life.born, lives.now) * by_quarter.size() / (lives.now + 1));
    ++by_maker[origin.maker];
  }
  if (!pile.is_large_enough() ||
      *std::min_element(by_quarter.begin(), by_quarter.end()) < pile.count / 16 ||
      pile.count <= needs_of_a_kernel * static_cast<std::int64_t>(distinct_kernels()))
    return {kind};
  pile.maker = *std::max_element(by_maker.begin(), by_maker.end(), [](auto a, auto b) {
                  return a.second < b.second;
                })->first;
  return pile;
}

void look_for_piles() {
  if (native::is_forked()) return;
  for (const auto kind : {ObjectKind::memory, ObjectKind::event}) {
    auto lives = lives_of(kind);
    auto pile = pile_among(lives, kind);
    pile.is_kept = keeps_handles(std::move(lives), pile);
    pile.has_exited = is_exiting;
    pile.place = this_thread().place;
    with_lock<Piles>([&](Piles& piles) {
      auto& entry = piles.on_board[kind];
      auto& host = board().host;
      if (entry == nullptr && pile.count > 0) {
        if (const auto position = host.piles_seen++; position < host.piles.size())
          entry = &host.piles.at(position);
      }
      if (entry != nullptr) *entry = pile;
    });
  }
}

}  // namespace

void count_call_for_piles() {
  const auto calls = calls_counted.load(std::memory_order_relaxed);
  calls_counted.store(calls + 1, std::memory_order_relaxed);
  if (calls < next_look.load(std::memory_order_relaxed)) return;
  next_look = calls + calls / 8 + 32;
  look_for_piles();
}

bool has_counted_calls() { return calls_counted > 0; }

void note_piles_at_exit() {
  is_exiting = true;
  look_for_piles();
}

void note_release_for_piles(ObjectKind kind) {
  if (!is_exiting.load(std::memory_order_relaxed)) return;
  with_lock<Piles>([&](Piles& piles) {
    if (auto* pile = piles.on_board[kind]) --pile->count;
  });
}

}  // namespace clprobe::recorder
