#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/trace.hpp"
#include "opencl/enumeration.hpp"
#include "worker/job.hpp"

// What the supervisor and a worker say to each other.
namespace clprobe {

// The files in a worker's folder.
namespace worker_files {
inline constexpr const char* standard_output = "/stdout";
inline constexpr const char* standard_error = "/stderr";
inline constexpr const char* breadcrumb = "/breadcrumb";
inline constexpr const char* scratch = "/scratch";
}  // namespace worker_files

// Always first. Answered by Loaded.
struct Start {
  std::string folder;
  std::string loader;
  text::Strings libraries;
  bool is_cold = false;  // so they are left for the loader to load
};

// Answered by LoaderIdentity.
struct Identify {};

// Answered by a Progress after each step, and then by Found.
struct Discover {
  bool names_only = false;
  text::Strings avoided_queries;  // each has ended a worker before
};

// Answered by Progress.
struct Open {
  DeviceChoice device;
  bool tracing = false;
  bool is_cold = false;          // so it is left to the probe to find the device
  bool stays_in_folder = false;  // since a user's own builds may have relative paths
};

// Release everything, and exit as a program does.
struct Exit {};

// A Job is answered by an Observation, after the steps of its trace if the worker is tracing. A
// job's test leaves its program out if the last test had the same.
using Request = std::variant<Start, Identify, Discover, Open, Job, Exit>;

struct Loaded {
  std::string loader_error;
  std::string library_error;
  std::string loader_path;
  std::string driver_path;  // of the library that has the driver's entry point, if one has
};

// Each is "" if it is not known.
struct LoaderIdentity {
  std::string name;
  std::string vendor;
  std::string version;
  std::string opencl_version;
  std::string cxx_runtime;  // the path of the one that C++ programs get
};

struct Progress {
  // If what comes next may well hang: how many seconds it takes at most where it does not.
  std::optional<double> usual_seconds;
};

struct FoundPlatform : Answers {
  std::vector<Answers> devices;
  std::string devices_error;
};

struct Found {
  std::vector<FoundPlatform> platforms;
  std::string platforms_error;
  text::Strings libraries;  // all that the process has loaded by the end
};

using Reply = std::variant<Loaded, LoaderIdentity, Progress, Found, Observation, trace::Step>;

std::string encode(const Request& request);
std::string encode(const Reply& reply);
// Each removes one message from the front of `bytes`, if a whole one is there. They throw
// on anything that encode() cannot have written.
std::optional<Request> take_request(std::string& bytes);
std::optional<Reply> take_reply(std::string& bytes);

}  // namespace clprobe
