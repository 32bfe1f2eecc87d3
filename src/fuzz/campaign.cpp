#include "fuzz/campaign.hpp"

#include <algorithm>
#include <mutex>

#include "fuzz/edits.hpp"
#include "fuzz/generator.hpp"
#include "fuzz/reducer.hpp"
#include "os/parallel.hpp"
#include "probe/catalog.hpp"

namespace clprobe::fuzz {
namespace {

constexpr std::size_t kernels_in_a_batch = 16;
constexpr std::size_t candidates_in_a_batch = 6;

using Batches = std::vector<std::vector<Program>>;

// What the kernels would take on an ordinary machine.
Seconds usual_time_of(const BatchRunner::Outcome& outcome) {
  double seconds = 0.02 * static_cast<double>(outcome.kernels_run);
  for (const auto& kernel : outcome.failing) {
    if (kernel.seen.failure.value().ends_worker())
      seconds += kernel.seen.is(Failure::Kind::hang) ? 2 : 0.1;
  }
  return Seconds(seconds);
}

// Searching and reducing take turns, each with all workers, so that a reduced fault can be avoided.
// Both go in rounds, whose outcomes are taken in the order of the batches and not as they come.
class Campaign {
 public:
  Campaign(Devices& devices, const Budget& budget, const Watcher& watcher)
      : devices_(devices),
        runner_(devices),
        budget_(budget),
        watcher_(watcher),
        workers_(devices.room(0)) {}

  void run() {
    if (!start_workers()) return;
    while (time_to_search() > Seconds() && next_index_ < budget_.count && !runner_.is_closed()) {
      search();
      sort_out_wrong_results();
    }
    // Each step of these costs a new process, so they come last, and share what is left.
    auto& faults = faults_.all();
    const auto is_waiting = [](const Fault& fault) { return !fault.is_reduced; };
    for (auto fault = faults.begin(); fault != faults.end(); ++fault) {
      if (fault->is_reduced) continue;
      fault->is_reduced =
          shrink(fault->smallest, time_left() / std::count_if(fault, faults.end(), is_waiting));
      if (fault->is_reduced) fault->traits = telling_among(traits_of(fault->smallest.program));
    }
  }

  CampaignResult take_result() {
    for (auto& kernel : wrong_) {
      if (!faults_.claim(kernel)) faults_.add(std::move(kernel), false);
    }
    result_.faults = std::move(faults_.all());
    return std::move(result_);
  }

 private:
  Seconds unspent() const {
    return budget_.whole ? *budget_.whole - result_.searched - reducing_ : Seconds::max();
  }
  Seconds time_left() const { return std::min(budget_.reduction - reducing_, unspent()); }
  Seconds kept_for_crashes() {
    const auto& faults = faults_.all();
    const bool has_crashes = std::any_of(
        faults.begin(), faults.end(), [](const Fault& fault) { return !fault.signature.empty(); });
    return has_crashes ? budget_.reduction * 0.4 : Seconds();
  }
  // What the last round finds must still be reduced.
  Seconds time_to_search() {
    if (!budget_.whole) return Seconds::max();
    return unspent() - std::min(time_left(), std::max(kept_for_crashes(), budget_.reduction * 0.2));
  }
  void report(bool is_reducing) { watcher_(result_, faults_.all().size(), is_reducing); }

  // How many batches are planned to run side by side. Without a clock that is a fixed number, and
  // for reducing a low one, since each step that succeeds makes most of its neighbours needless.
  std::size_t search_width() const { return budget_.whole ? workers_ : 4; }
  std::size_t reduction_width() const {
    return budget_.whole ? std::min<std::size_t>(workers_, 8) : 2;
  }

  Clock::time_point deadline_in(Seconds seconds) const {
    return budget_.whole ? Clock::now() + std::chrono::duration_cast<Clock::duration>(seconds)
                         : Clock::time_point::max();
  }

  // One thread at a time tells `on_each` of an outcome.
  std::vector<BatchRunner::Outcome> run_round(
      const Batches& batches, Clock::time_point deadline, bool ends_with_worker,
      const std::function<void(const BatchRunner::Outcome&)>& on_each = {}) {
    std::vector<BatchRunner::Outcome> outcomes(batches.size());
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    os::in_parallel(workers_, workers_, [&](std::size_t worker) {
      for (auto i = next++; i < batches.size(); i = next++) {
        outcomes[i] = runner_.run({worker, batches[i], deadline, ends_with_worker});
        const std::lock_guard lock(mutex);
        if (on_each) on_each(outcomes[i]);
      }
    });
    return outcomes;
  }

  bool start_workers() {
    const auto start = Clock::now();
    std::atomic<bool> works = true;
    os::in_parallel(workers_, workers_, [&](std::size_t worker) {
      if (!runner_.passes_smoke_test(worker)) works = false;
    });
    workers_ = devices_.room(0);
    result_.searched = Clock::now() - start;
    return works;
  }

  // The first rounds are short, to steer away from common faults soon. Long ones keep workers busy.
  Batches next_round() {
    const auto size = std::clamp(batches_ / 2, search_width(), 8 * search_width());
    Batches round(1);
    for (; next_index_ < budget_.count; ++next_index_) {
      if (round.back().size() == kernels_in_a_batch) {
        if (round.size() == size) break;
        round.emplace_back();
      }
      auto program = generate(budget_.seed, next_index_);
      if (!faults_.steers_away_from(program, next_index_))
        round.back().push_back(std::move(program));
    }
    batches_ += round.size();
    return round;
  }

  void search() {
    const auto start = Clock::now() - std::chrono::duration_cast<Clock::duration>(result_.searched);
    const auto deadline = deadline_in(time_to_search());
    const auto count = [&](const BatchRunner::Outcome& outcome) {
      result_.kernels += outcome.kernels_run;
      result_.searched = Clock::now() - start;
      if (!outcome.failing.empty() && !result_.first_fault) result_.first_fault = result_.searched;
      report(false);
    };
    for (auto& outcome : run_round(next_round(), deadline, false, count)) {
      for (auto& kernel : outcome.failing)
        signature_of(kernel.seen).empty() ? wrong_.push_back(std::move(kernel))
                                          : faults_.add(std::move(kernel), false);
    }
  }

  // While there is plenty of time, even those that contain a known trigger are reduced, since they
  // may fail for another reason.
  void sort_out_wrong_results() {
    std::stable_sort(wrong_.begin(), wrong_.end(), [](const auto& a, const auto& b) {
      return weight_of(a.program) > weight_of(b.program);
    });
    for (; !wrong_.empty(); wrong_.pop_back()) {
      auto& kernel = wrong_.back();
      const auto share = time_left() - kept_for_crashes();
      const bool has_plenty = share > budget_.reduction * 0.5;
      if (!has_plenty && faults_.claim(kernel)) continue;
      const bool is_reduced = share > budget_.reduction * 0.1 && shrink(kernel, share);
      faults_.add(kernel, is_reduced);
    }
  }

  // Those of the candidates that fail as the kernel does, by their positions.
  std::vector<std::size_t> try_candidates(const std::vector<Program>& candidates,
                                          const std::string& signature,
                                          Clock::time_point deadline) {
    Batches batches(std::min(reduction_width(), candidates.size()));
    for (std::size_t i = 0; i < candidates.size(); ++i)
      batches[i % batches.size()].push_back(candidates[i]);
    const auto outcomes = run_round(batches, deadline, !signature.empty());
    std::vector<std::size_t> positions;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (!budget_.whole) reducing_ += usual_time_of(outcomes[i]);
      for (const auto& kernel : outcomes[i].failing) {
        if (signature_of(kernel.seen) == signature)
          positions.push_back(i + kernel.position * batches.size());
      }
    }
    std::sort(positions.begin(), positions.end());
    return positions;
  }

  // False if it has not got smaller: there was no time, or it fails only among others.
  bool shrink(FailingKernel& kernel, Seconds allowed) {
    report(true);
    const auto start = Clock::now();
    const auto deadline = deadline_in(allowed);
    const auto charged_at_most = reducing_ + allowed;
    const auto signature = signature_of(kernel.seen);
    const auto before = weight_of(kernel.program);
    reduce_in_place(
        kernel.program,
        {[&](const auto& candidates) { return try_candidates(candidates, signature, deadline); },
         [&] {
           return Clock::now() < deadline && reducing_ < charged_at_most && !runner_.is_closed();
         },
         reduction_width() * candidates_in_a_batch});
    if (budget_.whole) reducing_ += Clock::now() - start;
    return weight_of(kernel.program) < before;
  }

  Devices& devices_;
  BatchRunner runner_;
  const Budget& budget_;
  const Watcher& watcher_;
  std::size_t workers_;
  std::uint64_t next_index_ = 0;
  std::size_t batches_ = 0;  // of the search so far
  Seconds reducing_{};
  CampaignResult result_;
  Faults faults_;
  std::vector<FailingKernel> wrong_;
};

}  // namespace

CampaignResult fuzz_device(Target target, const DeviceSettings& settings, const Budget& budget,
                           const Watcher& watcher) {
  // These kernels compile in a moment, and a hang must not eat the search.
  target.setup.timeout = std::min(target.setup.timeout, std::chrono::milliseconds(8000));
  Devices devices(settings);
  const auto device = devices.add(std::move(target));
  Campaign campaign(devices, budget, watcher);
  // What has been found before an interrupt is still worth a report.
  devices.open_for([&] { campaign.run(); }, devices.room(device));
  return campaign.take_result();
}

}  // namespace clprobe::fuzz
