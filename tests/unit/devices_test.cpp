#include "pool/devices.hpp"

#include <thread>

#include "catch.hpp"
#include "os/parallel.hpp"

using namespace clprobe;

namespace {

// A job whose id is an OpenCL call hangs in that call.
struct FakeMachine {
  std::atomic<int> workers_started = 0;
  std::atomic<int> jobs_run = 0;
  std::atomic<int> running = 0;
  std::atomic<bool> ran_side_by_side = false;

  DeviceSettings settings(std::size_t jobs);
};

class FakeWorker : public Worker {
 public:
  explicit FakeWorker(FakeMachine& machine) : machine_(machine) { ++machine.workers_started; }

  Observation run(const Job& job) override {
    if (job.id == "interrupt") throw Interrupted();
    ++machine_.jobs_run;
    if (++machine_.running > 1) machine_.ran_side_by_side = true;
    std::this_thread::yield();
    --machine_.running;
    history_.push_back(std::make_shared<const Job>(job));
    if (!job.id.starts_with("cl")) return {};
    history_.clear();
    return {.failure = Failure{.kind = Failure::Kind::hang, .call = job.id}};
  }

 private:
  FakeMachine& machine_;
};

DeviceSettings FakeMachine::settings(std::size_t jobs) {
  return {jobs, true, [this](const Target&) { return std::make_unique<FakeWorker>(*this); }};
}

Target gpu_with_mebibytes(std::uint64_t mebibytes) {
  Target target;
  target.open.device.info = {{"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU"},
                             {"CL_DEVICE_GLOBAL_MEM_SIZE", mebibytes << 20U}};
  return target;
}

}  // namespace

TEST_CASE("each device keeps its worker, though only one job may run at a time") {
  FakeMachine machine;
  Devices devices(machine.settings(1));
  devices.add_variant(devices.add({}), {"SETTING", "1"});
  devices.add({});
  CHECK(devices.open_for([&] {
    os::in_parallel(60, 6, [&](std::size_t i) { devices.await({.device = i % 3}); });
    devices.await({.device = 2, .needs = {Wear::unstarted}});
    for (std::size_t i = 0; i < 3; ++i) devices.await({.device = i});
  }));
  CHECK(machine.jobs_run == 64);
  CHECK(machine.workers_started == 4);
  CHECK_FALSE(machine.ran_side_by_side);
  CHECK(devices.target(1).setup.environment.at(0).name == "SETTING");
}

TEST_CASE("a hung GPU gets no more jobs, under any setting") {
  FakeMachine machine;
  Devices devices(machine.settings(2));
  const auto cpu = devices.add({});
  const auto gpu = devices.add(gpu_with_mebibytes(4096));
  const auto variant = devices.add_variant(gpu, {"SETTING", "1"});
  devices.open_for([&] {
    devices.await({cpu, {"clFinish"}});
    devices.await({gpu, {"clBuildProgram"}});
    // Whichever comes first, the others are queued behind it.
    os::in_parallel(4, 4, [&](std::size_t) { devices.await({variant, {"clFinish"}}); });
  });
  CHECK(machine.jobs_run == 3);
  std::vector<Observation> seen;
  devices.open_for([&] { seen = {devices.await({cpu}), devices.await({gpu})}; });
  CHECK(seen.at(0).passed());
  CHECK(seen.at(1).obstacle.value().kind == Obstacle::Kind::hung_gpu);
}

TEST_CASE("a GPU has room for the workers that fit its memory, unless the user says otherwise") {
  for (const bool is_automatic : {true, false}) {
    Devices devices({8, is_automatic});
    CHECK(devices.room(devices.add({})) == 8);
    CHECK(devices.room(devices.add(gpu_with_mebibytes(1024))) == (is_automatic ? 2 : 8));
  }
}

TEST_CASE("an interrupt ends the work that awaits a task") {
  FakeMachine machine;
  Devices devices(machine.settings(1));
  devices.add({});
  bool went_on = false;
  CHECK_FALSE(devices.open_for([&] {
    devices.await({.job = {"interrupt"}});
    went_on = true;
  }));
  CHECK_FALSE(went_on);
}
