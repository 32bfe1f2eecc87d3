#include "pool/devices.hpp"

#include <algorithm>

#include "probe/catalog.hpp"

namespace clprobe {
namespace {

// A compiler that never ends has not touched the device.
bool may_have_hung_the_device(const Observation& seen) {
  return seen.failure && seen.failure->kind == Failure::Kind::hang &&
         !text::has({cl::BuildProgram.name, cl::CompileProgram.name, cl::LinkProgram.name},
                    seen.failure->call);
}

bool ends_uninterrupted(const std::function<void()>& work) try {
  work();
  return true;
} catch (const Interrupted&) {
  return false;
}

}  // namespace

Devices::Devices(DeviceSettings settings)
    : settings_(std::move(settings)), pool_([this](std::size_t device) {
        return settings_.journal != nullptr ? settings_.journal->make_worker(target(device))
                                            : settings_.make_worker(target(device));
      }) {}

std::size_t Devices::add(Target target) {
  auto& entry = entries_.emplace_back();
  entry.target = std::move(target);
  return entry.hardware = entries_.size() - 1;
}

std::size_t Devices::add_variant(std::size_t device, os::EnvironmentChange setting) {
  const auto variant = add(target(device));
  entries_[variant].target.setup.environment.push_back(std::move(setting));
  entries_[variant].hardware = entries_[device].hardware;
  return variant;
}

bool Devices::is_gpu(std::size_t device) const {
  return Claims(target(device).open.device.info).is_gpu();
}

// A context can take some 300 MiB, and the desktop needs its share.
std::optional<std::size_t> Devices::memory_cap(std::size_t device) const {
  constexpr std::uint64_t memory_for_each = std::uint64_t{512} << 20U;
  const Claims claims(target(device).open.device.info);
  const auto* bytes = held<std::uint64_t>(claims.find("CL_DEVICE_GLOBAL_MEM_SIZE"));
  if (!settings_.is_automatic || !claims.is_gpu() || bytes == nullptr) return std::nullopt;
  return std::max<std::size_t>(*bytes / memory_for_each, 1);
}

std::size_t Devices::room(std::size_t device) const {
  if (is_unshareable(device)) return 1;
  return std::min(settings_.jobs, memory_cap(device).value_or(SIZE_MAX));
}

PoolSettings Devices::pool_settings() const {
  PoolSettings pool{.workers = settings_.jobs};
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (const auto cap = memory_cap(i)) pool.room[i] = *cap;
  }
  return pool;
}

bool Devices::run(std::optional<Job> health_check, std::optional<Job> spare) {
  auto pool = pool_settings();
  pool.keeps_idle_workers = settings_.is_automatic;
  pool.health_check = std::move(health_check);
  pool.spare = std::move(spare);
  return ends_uninterrupted([&] { pool_.run(pool); });
}

bool Devices::open_for(const std::function<void()>& work, std::size_t workers_each) {
  workers_each_ = workers_each;
  auto pool = pool_settings();
  pool.slots = entries_.size() * workers_each;
  pool.health_check = Job{std::string(smoke_test_id)};
  return ends_uninterrupted([&] { pool_.run_beside(pool, work); });
}

Observation Devices::await(Task task) {
  const auto device = task.device;
  task.slot = device * workers_each_ + task.slot.value_or(0);
  // As callbacks, these also hold back the tasks that were queued behind the one that hung.
  task.on_start = [=, this](Job& /*job*/) { return !is_hung(device); };
  task.on_end = [=, this](const Completion& completion) {
    if (may_have_hung_the_device(completion.seen) && is_gpu(device))
      entries_[entries_[device].hardware].is_hung = true;
  };
  return pool_.await(std::move(task))
      .value_or(Observation{
          .obstacle = Obstacle{Obstacle::Kind::hung_gpu, "an earlier launch has hung the GPU"}});
}

}  // namespace clprobe
