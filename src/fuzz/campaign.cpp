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
constexpr std::size_t candidates_of_a_worker = 6;

Clock::time_point in(Seconds seconds) {
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(seconds);
}

// Searching and reducing take turns, each with all workers, so that a reduced fault can be avoided.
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
    while (result_.searched < budget_.search && next_index_ < budget_.count &&
           !runner_.is_closed()) {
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
  Seconds time_left() const { return budget_.reduction - reducing_; }
  void report(bool is_reducing) { watcher_(result_, faults_.all().size(), is_reducing); }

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

  std::vector<Program> next_batch() {
    std::vector<Program> batch;
    while (batch.size() < kernels_in_a_batch) {
      const auto index = next_index_++;
      if (index >= budget_.count) break;
      auto program = generate(budget_.seed, index);
      const std::lock_guard lock(mutex_);
      if (!faults_.steers_away_from(program, index)) batch.push_back(std::move(program));
    }
    return batch;
  }

  // Until there is a wrong result to reduce.
  void search() {
    const auto start = Clock::now() - std::chrono::duration_cast<Clock::duration>(result_.searched);
    const auto deadline = in(budget_.search - result_.searched);
    os::in_parallel(workers_, workers_, [&](std::size_t worker) {
      for (bool goes_on = true; goes_on;) {
        const auto batch = next_batch();
        auto [failing, kernels_run] = runner_.run({worker, batch, deadline});
        const std::lock_guard lock(mutex_);
        result_.kernels += kernels_run;
        result_.searched = Clock::now() - start;
        if (!failing.empty() && !result_.first_fault) result_.first_fault = result_.searched;
        for (auto& kernel : failing)
          signature_of(kernel.seen).empty() ? wrong_.push_back(std::move(kernel))
                                            : faults_.add(std::move(kernel), false);
        report(false);
        goes_on =
            wrong_.empty() && !batch.empty() && Clock::now() < deadline && !runner_.is_closed();
      }
    });
  }

  // While there is plenty of time, even those that contain a known trigger are reduced, since they
  // may fail for another reason.
  void sort_out_wrong_results() {
    std::sort(wrong_.begin(), wrong_.end(), [](const auto& a, const auto& b) {
      return weight_of(a.program) > weight_of(b.program);
    });
    for (; !wrong_.empty(); wrong_.pop_back()) {
      auto& kernel = wrong_.back();
      const auto& faults = faults_.all();
      const bool has_crashes = std::any_of(faults.begin(), faults.end(), [](const Fault& fault) {
        return !fault.signature.empty();
      });
      const auto share = time_left() - (has_crashes ? budget_.reduction * 0.4 : Seconds());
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
    std::vector<std::size_t> positions;
    const auto callers = std::min(workers_, candidates.size());
    os::in_parallel(callers, callers, [&](std::size_t worker) {
      std::vector<Program> share;
      for (auto i = worker; i < candidates.size(); i += callers) share.push_back(candidates[i]);
      const auto outcome = runner_.run({worker, share, deadline, !signature.empty()});
      const std::lock_guard lock(mutex_);
      for (const auto& kernel : outcome.failing) {
        if (signature_of(kernel.seen) == signature)
          positions.push_back(worker + kernel.position * callers);
      }
    });
    std::sort(positions.begin(), positions.end());
    return positions;
  }

  // False if it has not got smaller: there was no time, or it fails only among others.
  bool shrink(FailingKernel& kernel, Seconds allowed) {
    report(true);
    const auto start = Clock::now();
    const auto deadline = in(allowed);
    const auto signature = signature_of(kernel.seen);
    const auto before = weight_of(kernel.program);
    reduce_in_place(
        kernel.program,
        {[&](const auto& candidates) { return try_candidates(candidates, signature, deadline); },
         [&] { return Clock::now() < deadline && !runner_.is_closed(); },
         std::min<std::size_t>(workers_, 8) * candidates_of_a_worker});
    reducing_ += Clock::now() - start;
    return weight_of(kernel.program) < before;
  }

  Devices& devices_;
  BatchRunner runner_;
  const Budget& budget_;
  const Watcher& watcher_;
  std::size_t workers_;
  std::atomic<std::uint64_t> next_index_ = 0;
  Seconds reducing_{};

  std::mutex mutex_;  // guards all below, while workers are at work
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
