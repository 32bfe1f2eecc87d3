#include "watch/host_results.hpp"

#include <algorithm>
#include <map>

#include "text/format.hpp"

namespace clprobe::watch {
namespace {

using recording::HostMistake;
using recording::ObjectKind;

// The mistakes that share a result.
struct HostRule {
  const char* id;
  Mistake mistake;
  const char* expected;
  const char* advice;
};

constexpr HostRule pending_write{
    "app.pending-write", Mistake::host_race, "memory that stays as it is until the write has ended",
    "Make the write blocking, or wait for its event before you change or free that memory."};
constexpr HostRule pending_read{
    "app.pending-read", Mistake::host_race, "memory that is left alone until the read has ended",
    "Make the read blocking, or wait for its event before you use or free that memory."};
constexpr HostRule released_handle{
    "app.released-handle", Mistake::call, "no use of a handle after its last release",
    "Release it later, or retain it. A kernel does not retain its arguments."};

constexpr HostRule freed_memory{
    "app.freed-memory", Mistake::call, "no launch on shared memory that has been freed",
    "Free it later, or set the argument again. A kernel keeps its arguments between launches."};
constexpr std::array host_rules{&released_handle, &freed_memory, &pending_write, &pending_read};

const HostRule& rule_of(const HostMistake& one) {
  using enum HostMistake::Kind;
  if (one.kind == source_changed || one.kind == source_freed) return pending_write;
  if (one.kind == freed_argument) return freed_memory;
  return one.kind < HostMistake::Kind::released_handle ? pending_read : watch::released_handle;
}

const char* noun_for(ObjectKind kind) {
  constexpr std::array nouns{"a context", "a queue",  "a memory object", "a sampler",
                             "a program", "a kernel", "an event"};
  return nouns.at(static_cast<std::size_t>(kind) % nouns.size());
}

std::string words_for(const HostMistake& one) {
  const auto call = one.call.view();
  const auto transfer =
      text::format("a non-blocking {} of {}", call, text::counted(one.size, "byte"));
  const auto when = one.noticed_in.view().empty()
                        ? std::string("before the program's exit")
                        : text::format("before a later {}", one.noticed_in.view());
  const auto of_kernel = one.kernel.view().empty() ? "" : " of " + std::string(one.kernel.view());
  const auto* perhaps = one.is_certain ? "" : "may have ";
  switch (one.kind) {
    using enum HostMistake::Kind;
    case source_changed:
      return text::format("the source of {} changed while that was pending{}: at byte {}, {}",
                          transfer, one.is_certain ? "" : ", perhaps behind a user event",
                          one.position, when);
    case source_freed:
      return text::format("the source of {} was freed while that was pending, {}", transfer, when);
    case target_touched:
      return text::format(
          "the program {}touched the target of {} while that was pending: at byte {}, {}", perhaps,
          transfer, one.position, when);
    case target_freed:
      return text::format("the target of {} was freed while that was pending, {}", transfer, when);
    case target_handed_on:
      return text::format("{} got the target of {}, and did not wait for that",
                          one.noticed_in.view(), transfer);
    case never_awaited:
      return text::format("the program never waited for {}, so any use of that data came too early",
                          transfer);
    case HostMistake::Kind::released_handle:
      return text::format("{}{} got {} that the program {}released", call, of_kernel,
                          noun_for(one.object), one.is_certain ? "had " : perhaps);
    case released_twice:
      return text::format("{} {}released {} once more than the program had made or retained it",
                          call, perhaps, noun_for(one.object));
    case released_argument:
      return text::format("{} was launched with {} as argument {} that the program {}released",
                          one.kernel.view(), noun_for(one.object), one.position,
                          one.is_certain ? "had " : perhaps);
    case freed_argument:
      return text::format("{} was launched with a pointer as argument {} whose memory {}freed",
                          one.kernel.view(), one.position,
                          one.is_certain ? "had been " : "may have been ");
  }
  return "";
}

Result host_result(const HostRule& rule, bool is_certain, const text::Strings& lines) {
  const auto more = lines.size() > 1 ? text::format("; and {} more", lines.size() - 1) : "";
  return {.id = rule.id,
          .outcome = Outcome::odd,
          .observed = text::join(lines, "\n"),
          .severity = is_certain ? Severity::hazard : Severity::note,
          .impact = Impact::everyday,
          .blame = is_certain ? Blame::program : Blame::unknown,
          .mistake = is_certain ? std::optional(rule.mistake) : std::nullopt,
          .summary = lines.front() + more,
          .expected = rule.expected,
          .advice = rule.advice,
          .advice_tested = false};
}

// The certain ones come first.
std::vector<const recording::CountedMistake*> mistakes_under(const HostRule& rule,
                                                             const Watched& watched) {
  std::vector<const recording::CountedMistake*> found;
  for (const auto& one : watched.board->host.mistakes) {
    // A program that is told to end need not finish its work.
    if (one.first.kind == HostMistake::Kind::never_awaited && watched.was_ended) continue;
    if (one.count > 0 && &rule_of(one.first) == &rule) found.push_back(&one);
  }
  std::stable_partition(found.begin(), found.end(),
                        [](const auto* one) { return one->first.is_certain; });
  return found;
}

void add_mistakes(std::vector<PlacedResult>& results, const HostRule& rule,
                  const Watched& watched) {
  const auto found = mistakes_under(rule, watched);
  if (found.empty()) return;
  const auto& first = found.front()->first;
  text::Strings lines;
  for (const auto* one : found) {
    if (one->first.is_certain != first.is_certain) break;
    const std::int64_t count = one->count;
    lines.push_back(words_for(one->first) +
                    (count > 1 ? text::format(" (seen {} times)", count) : ""));
  }
  results.push_back({first.place, host_result(rule, first.is_certain, lines)});
}

void add_pile(std::vector<PlacedResult>& results, ObjectKind kind, const Watched& watched) {
  const recording::Pile* largest = nullptr;
  for (const auto& pile : watched.board->host.piles) {
    if (pile.kind == kind && (pile.is_kept ? pile.is_huge() : pile.is_large_enough()) &&
        (largest == nullptr ||
         std::pair(!pile.is_kept, pile.count) > std::pair(!largest->is_kept, largest->count)))
      largest = &pile;
  }
  if (largest == nullptr) return;
  const bool is_memory = kind == ObjectKind::memory;
  const HostRule rule{
      is_memory ? "app.leaked-buffers" : "app.leaked-events", Mistake::leak,
      "a number of live objects that levels off",
      is_memory ? "Call clReleaseMemObject on each when you are done with it, or use one again."
                : "Call clReleaseEvent on each, or pass NULL where you need no event."};
  const bool is_certain = largest->has_exited && !watched.was_ended && !largest->is_kept;
  const auto words = text::format(
      "{} {}{} piled up all through the run, most from {}. Each was used only briefly, and {}",
      largest->count, is_memory ? "memory objects" : "events",
      largest->bytes > 0
          ? text::format(" of {:.1f} MiB in all", static_cast<double>(largest->bytes) / (1U << 20U))
          : "",
      largest->maker.view(),
      is_certain         ? "never released"
      : largest->is_kept ? "the program has kept their handles, perhaps on purpose"
                         : "not released before the program was cut short");
  results.push_back({largest->place, host_result(rule, is_certain, {words})});
}

}  // namespace

std::vector<PlacedResult> host_results(const Watched& watched) {
  std::vector<PlacedResult> results;
  for (const auto* rule : host_rules) add_mistakes(results, *rule, watched);
  for (const auto kind : {ObjectKind::memory, ObjectKind::event}) add_pile(results, kind, watched);
  return results;
}

void add_guesses(std::vector<KernelReview>& reviews) {
  constexpr HostRule rule{
      "app.argument-types", Mistake::argument, "arguments of the types that the kernel declares",
      "This is only a guess. Compare the types on the host with the kernel's: clSetKernelArg "
      "converts nothing, and a vector of three takes the room of four."};
  std::map<std::size_t, text::Strings> by_device;
  for (const auto& review : reviews) {
    for (const auto& guess : review.guesses) by_device[review.device].push_back(guess);
  }
  for (const auto& [device, guesses] : by_device)
    reviews.push_back({device, host_result(rule, false, guesses)});
}

void trace_to_host(Result& end, const Watched& watched) {
  if (!end.cause.empty()) return;
  for (const auto* rule : host_rules) {
    for (const auto* one : mistakes_under(*rule, watched)) {
      const auto kind = one->first.kind;
      const bool is_freed = rule == &freed_memory || kind == HostMistake::Kind::source_freed ||
                            kind == HostMistake::Kind::target_freed;
      // Only memory that is gone makes a crash. A hang needs the very call that got the handle.
      if (!one->first.is_certain || (rule != &released_handle && !is_freed) ||
          (end.outcome != Outcome::crashed && end.call != one->first.call.view()))
        continue;
      end.cause = rule->id;
      end.blame = Blame::program;
      end.mistake = rule->mistake;
      end.advice = rule->advice;
      return;
    }
  }
  if (end.outcome == Outcome::crashed && watched.board->host.pending_transfers > 0)
    end.advice += " A non-blocking transfer was pending: check that its memory was not freed.";
}

void trace_to_host(FailedCall& call, const Watched& watched) {
  // Drivers refuse such a call with all kinds of errors, so its status says nothing.
  if (!call.has_released_handle && !call.breaks("released-object")) return;
  const auto found = mistakes_under(released_handle, watched);
  if (!found.empty() && found.front()->first.is_certain) call.cause = released_handle.id;
}

}  // namespace clprobe::watch
