#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "opencl/calls.hpp"
#include "opencl/claims.hpp"

namespace clprobe {

// Which device a worker is to probe.
struct DeviceChoice {
  std::uint64_t platform_index = 0;
  std::uint64_t device_index = 0;
  Fields info;
  bool uncached = false;  // no program may come from the driver's cache
};

// Thrown if a process gets no first context, in the way of a device that is taken.
struct DeviceBusy {
  std::string refusal;
};

// The process that probes run in.
struct Workplace {
  Loader& loader;
  Tracer& tracer;
  std::string stdout_file;
  std::string stderr_file;
  std::string scratch_folder;
  bool output_goes_to_files = true;  // all the time, and not only while a probe listens
};

// What takes too long to make for each probe: a device's context and queue, and its programs. Any
// thread may use it. Each object is made when first asked for, through the asker's calls.
class Session {
 public:
  // What a reproducer must not find made, unless it has made it itself.
  struct Extras {
    Context other_context;
    // By options and text, oldest first. One that failed to build is kept as a null handle.
    std::deque<std::pair<std::string, Program>> programs;
  };

  // It makes no call yet.
  Session(Workplace place, DeviceChoice chosen);
  // For another device of the same platform, in a context that holds it.
  Session(const Session& first, Calls& calls, Device other, Context context);

  const Workplace workplace;
  DeviceChoice choice;
  Platform platform;
  Device device;

  // Sets the platform and the device. Throws CallFailed if they are not there.
  void find_device();
  Context new_context(Calls& calls) const;
  const Context& context(Calls& calls);
  const Context& other_context(Calls& calls);
  const Queue& queue(Calls& calls);
  // Waits for the queue, if there is one.
  void finish(Calls& calls);

  std::optional<Program> program(const std::string& key);
  void keep_program(std::string key, Program program);
  Extras extras();
  void restore(Extras extras);

  // Keeps what a failed probe has made. The driver may be in no state to release it, and commands
  // may still be using it.
  void abandon(const Variables& variables);
  // Whether so much has been abandoned that the process should end.
  bool is_full();
  // Releases everything, as a tidy program does before it exits.
  void shut_down();

 private:
  std::recursive_mutex mutex_;  // guards all below
  Context context_;
  Queue queue_;
  Extras extras_;
  Variables abandoned_;
  std::size_t abandoned_bytes_ = 0;
};

}  // namespace clprobe
