#include "runner/worker.hpp"

#include <chrono>
#include <cstdlib>
#include <optional>

#include "opencl/loader.hpp"
#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/process.hpp"
#include "probe/rig.hpp"
#include "runner/breadcrumb.hpp"
#include "runner/messages.hpp"
#include "runner/questioning.hpp"

namespace clprobe {
namespace {

using Clock = std::chrono::steady_clock;

std::uint64_t whole_milliseconds(Clock::duration duration) {
  return static_cast<std::uint64_t>(
      std::chrono::round<std::chrono::milliseconds>(duration).count());
}

class Worker : public RigObserver {
 public:
  explicit Worker(std::function<Catalog(const CatalogRecipe&)> make_catalog)
      : make_catalog_(std::move(make_catalog)) {}

  void serve() {
    std::string received;
    while (!exiting_) {
      if (auto request = take_request(received)) {
        std::visit([&](auto& each) { handle(each); }, *request);
      } else if (!channel_.receive(received)) {
        std::_Exit(1);
      }
    }
  }

  void entering(const char* function) override {
    breadcrumb_->entering(function);
    entered_ = Clock::now();
  }
  void returned() override {
    in_driver_ += Clock::now() - entered_;
    breadcrumb_->returned();
  }
  void moved_to(const Whereabouts& whereabouts) override {
    breadcrumb_->moved_to(whereabouts);
    // A sweep may take minutes, so the time-out applies to each of its cases.
    if (sweeping_) reply(Progress{});
  }
  bool is_tracing() const override { return tracing_; }
  void record(const trace::Step& step) override { reply(step); }

 private:
  void reply(const Reply& message) const { channel_.send(encode(message)); }

  void handle(const Start& start) {
    folder_ = start.folder;
    breadcrumb_.emplace(folder_ + worker_files::breadcrumb);
    Loaded loaded;
    entering(loading_step);
    try {
      loader_.emplace(start.loader);
      loaded.loader_path = os::library_holding(loader_->function("clGetPlatformIDs"));
      // The loader would load them unasked, but then keep quiet about why one failed.
      for (const auto& library : start.libraries) {
        driver_entry_ = os::Library(library).symbol("clGetExtensionFunctionAddress");
        loaded.driver_path = os::library_holding(driver_entry_);
      }
    } catch (const std::runtime_error& error) {
      (loader_ ? loaded.library_error : loaded.loader_error) = error.what();
    }
    returned();
    reply(loaded);
  }

  void handle(const Identify& /*identify*/) { reply(question_loader(loader_.value())); }

  void handle(const CountPlatforms& /*count*/) {
    entering(cl::GetPlatformIDs.name);
    const auto count = count_platforms(driver_entry_);
    returned();
    reply(count);
  }

  void handle(const Discover& discover) {
    // Kept for good: releasing anything is one more chance for the driver to crash.
    reply(question_drivers(questioner_.emplace(loader_.value(), *this), *this, discover,
                           [&] { reply(Progress{}); }));
  }

  void handle(Open& open) {
    catalog_ = make_catalog_(open.recipe);
    tracing_ = open.tracing;
    try {
      rig_.emplace(
          loader_.value(), *this,
          Workplace{open.platform_index, open.device_index, std::move(open.device_info),
                    folder_ + worker_files::standard_output, folder_ + worker_files::standard_error,
                    folder_ + worker_files::scratch, open.uncached});
    } catch (const std::exception& error) {
      open_error_ = error.what();
    }
    // A failing compiler may dump files where it stands. Users' own builds may have relative paths.
    if (open.recipe.files.empty()) os::enter_folder(folder_);
    reply(Progress{});
  }

  void handle(const Job& job) {
    const auto* probe = catalog_.find(job.id);
    if (probe == nullptr || !rig_) {
      reply(not_attempted(job.id, probe != nullptr));
      return;
    }
    sweeping_ = probe->deep;
    in_driver_ = {};
    const auto start = Clock::now();
    auto attempt = rig_->attempt(*probe, job);
    attempt.result.milliseconds = whole_milliseconds(Clock::now() - start);
    attempt.result.driver_milliseconds = whole_milliseconds(in_driver_);
    std::fflush(nullptr);
    reply(attempt);
  }

  void handle(const Exit& /*exit*/) {
    if (rig_) rig_->shut_down();
    entering(exiting_step);
    exiting_ = true;
  }

  Attempt not_attempted(const std::string& id, bool is_known) const {
    if (!is_known) {
      return {.result = {.id = id, .outcome = Outcome::blocked, .reason = "its file has changed"}};
    }
    return {.result = {.id = id,
                       .outcome = Outcome::odd,
                       .observed = open_error_,
                       .severity = Severity::hazard,
                       .summary = "a new process does not find the device: " + open_error_,
                       .expected = "the device that was listed"},
            .symptom = "the device has gone",
            .symptom_is_telling = true};
  }

  os::ParentChannel channel_;
  std::function<Catalog(const CatalogRecipe&)> make_catalog_;
  std::string folder_;
  std::optional<BreadcrumbWriter> breadcrumb_;
  std::optional<Loader> loader_;
  void* driver_entry_ = nullptr;
  std::optional<Calls> questioner_;
  std::optional<Rig> rig_;
  std::string open_error_;
  Catalog catalog_;
  bool tracing_ = false;
  bool sweeping_ = false;
  bool exiting_ = false;
  Clock::time_point entered_;
  Clock::duration in_driver_{};
};

}  // namespace

int run_worker(const std::function<Catalog(const CatalogRecipe&)>& make_catalog) {
  // Never destroyed: the driver's own exit handlers are what runs last.
  static auto* const worker = new Worker(make_catalog);
  worker->serve();
  return 0;
}

}  // namespace clprobe
