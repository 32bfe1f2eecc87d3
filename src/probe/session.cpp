#include "probe/session.hpp"

#include <cstdio>

#include "opencl/enumeration.hpp"

namespace clprobe {
namespace {

constexpr std::size_t most_programs = 256;
constexpr std::size_t most_abandoned_bytes = std::size_t{64} << 20U;

// Arm's drivers discard what kernels print, unless the context has a function to take it.
constexpr Named arm_printf_callback{0x40B0, "0x40B0 /* CL_PRINTF_CALLBACK_ARM */"};

void CL_CALLBACK print_text(const char* text, std::size_t length, std::size_t /*is_complete*/,
                            void* /*data*/) {
  std::fwrite(text, 1, length, stdout);
}

}  // namespace

Session::Session(Workplace place, DeviceChoice chosen)
    : workplace(std::move(place)), choice(std::move(chosen)) {}

void Session::find_device() {
  Calls calls(workplace.loader, workplace.tracer);
  const auto platforms = all_platforms(calls);
  if (choice.platform_index >= platforms.size()) {
    throw CallFailed(cl::GetPlatformIDs.name, CL_INVALID_PLATFORM);
  }
  const auto owner = platforms.element(choice.platform_index);
  const auto devices = all_devices(calls, owner);
  if (choice.device_index >= devices.size()) {
    throw CallFailed(cl::GetDeviceIDs.name, CL_DEVICE_NOT_FOUND);
  }
  platform = Platform(calls.declare_given("platform", owner.span));
  device = Device(calls.declare_given("device", devices.element(choice.device_index).span));
}

Session::Session(const Session& first, Calls& calls, Device other, Context context)
    : workplace(first.workplace),
      choice(first.choice),
      platform(first.platform),
      device(std::move(other)),
      context_(std::move(context)) {
  const auto all = [](const char* /*name*/) { return true; };
  choice.info = ask_properties(calls, device_properties(), cl::GetDeviceInfo, device, all).info;
}

Context Session::new_context(Calls& calls) const {
  std::vector<Operand> properties{NAMED(CL_CONTEXT_PLATFORM), platform};
  if (Claims(choice.info).has_extension("cl_arm_printf")) {
    properties.insert(
        properties.end(),
        {arm_printf_callback, Callback<decltype(&print_text)>{print_text, "(intptr_t)print_text"}});
  }
  properties.emplace_back(0);
  return calls.create(cl::CreateContext, calls.list<cl_context_properties>(properties), 1, device,
                      nullptr, nullptr);
}

const Context& Session::context(Calls& calls) {
  const std::lock_guard lock(mutex_);
  try {
    if (!context_) context_ = new_context(calls);
  } catch (const CallFailed& failed) {
    const bool seems_taken = failed.status == CL_DEVICE_NOT_AVAILABLE ||
                             failed.status == CL_INVALID_DEVICE ||
                             failed.status == CL_OUT_OF_RESOURCES;
    if (!seems_taken || !Claims(choice.info).is_true("CL_DEVICE_AVAILABLE")) throw;
    throw DeviceBusy{failed.what()};
  }
  return context_;
}

const Context& Session::other_context(Calls& calls) {
  const std::lock_guard lock(mutex_);
  if (!extras_.other_context) extras_.other_context = new_context(calls);
  return extras_.other_context;
}

const Queue& Session::queue(Calls& calls) {
  const std::lock_guard lock(mutex_);
  if (!queue_) queue_ = calls.create(cl::CreateCommandQueue, context(calls), device, 0);
  return queue_;
}

void Session::finish(Calls& calls) {
  std::unique_lock lock(mutex_);
  if (!queue_) return;
  lock.unlock();
  calls.call(cl::Finish, queue_);
}

std::optional<Program> Session::program(const std::string& key) {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, program] : extras_.programs) {
    if (known == key) return program;
  }
  return std::nullopt;
}

void Session::keep_program(std::string key, Program program) {
  const std::lock_guard lock(mutex_);
  if (extras_.programs.size() == most_programs) extras_.programs.pop_front();
  extras_.programs.emplace_back(std::move(key), std::move(program));
}

Session::Extras Session::extras() {
  const std::lock_guard lock(mutex_);
  return extras_;
}

void Session::restore(Extras extras) {
  const std::lock_guard lock(mutex_);
  extras_ = std::move(extras);
}

void Session::abandon(const Variables& variables) {
  const std::lock_guard lock(mutex_);
  for (const auto& variable : variables) {
    abandoned_bytes_ += sizeof(Variable) + abandoned_.emplace_back(variable)->storage.size();
  }
}

bool Session::is_full() {
  const std::lock_guard lock(mutex_);
  return abandoned_bytes_ > most_abandoned_bytes;
}

void Session::shut_down() {
  extras_.programs.clear();
  queue_ = {};
  context_ = extras_.other_context = {};
  while (!abandoned_.empty()) abandoned_.pop_back();
}

}  // namespace clprobe
