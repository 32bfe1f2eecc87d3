#include "pool/in_process.hpp"

#include <csignal>

#include "opencl/loader.hpp"
#include "os/system.hpp"

namespace clprobe {
namespace {

const std::string& own_folder() {
  static const os::TemporaryFolder folder;
  return folder.path();
}

Loader load(const WorkerSetup& setup) {
  // Nothing else could stop a driver that hangs.
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
  for (const auto& [name, value] : environment_for(setup, own_folder())) {
    os::set_environment_variable(name, value);
  }
  return Loader(setup.loader, setup.libraries);
}

struct LoadedDriver {
  Loader loader;
  Catalog catalog;
  Tracer tracer;
  std::deque<JobRunner> runners;
};

// The report goes to stdout, so what a driver prints goes to stderr.
class InProcessWorker : public Worker {
 public:
  InProcessWorker(const Target& target, BuiltInProbes built_in) {
    const os::Redirection chatter(stdout, stderr);
    // Never destroyed, as in a worker.
    static auto* const driver = new LoadedDriver{load(target.setup), built_in()};
    runner_ = &driver->runners.emplace_back(driver->loader, driver->tracer, own_folder(),
                                            target.open.device, driver->catalog, false);
    runner_->find_device();
  }

  Observation run(const Job& job) override {
    const os::Redirection chatter(stdout, stderr);
    history_.push_back(std::make_shared<const Job>(job));
    if (job.starts_cold) {
      return {.obstacle = Obstacle{Obstacle::Kind::inapplicable, "it needs a process of its own"}};
    }
    auto seen = runner_->run(job);
    if (job.then_exit && !seen.failure) runner_->shut_down();
    if (seen.passed() && (job.then_exit || !seen.handed_over.empty())) {
      seen.obstacle = {Obstacle::Kind::inapplicable, "the rest of it needs a process of its own"};
    }
    return seen;
  }

 private:
  JobRunner* runner_;
};

}  // namespace

std::unique_ptr<Worker> in_process_worker(const Target& target, BuiltInProbes built_in) {
  return std::make_unique<InProcessWorker>(target, built_in);
}

}  // namespace clprobe
