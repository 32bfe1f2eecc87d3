// How the rig builds programs.
#include <random>

#include "probe/rig.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// Enough to find the first error in, however much a driver writes.
constexpr std::size_t log_searched = 1U << 20U;

std::string joined_options(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + " " + second;
}

}  // namespace

Program Rig::program_from(std::string_view source, Caching caching) {
  std::string full(source);
  // A comment would not do: some caches go by the preprocessed text.
  if (caching == Caching::defeated) {
    full += text::format("\ntypedef int never_cached_{};\n", std::random_device()());
  }
  const auto& home = context();
  return create(cl::CreateProgramWithSource, home, 1, list<const char*>({string(full, "source")}),
                nullptr);
}

Text Rig::build_log(const Program& program) {
  return query_text(cl::GetProgramBuildInfo, program, device_, NAMED(CL_PROGRAM_BUILD_LOG));
}

// With a status it leaves the verdict to the caller.
void Rig::call_build(const Program& program, const std::string& with_scratch, Status* status) {
  const auto filled_in = options(with_scratch);
  if (status != nullptr) {
    *status = try_call(cl::BuildProgram, program, 1, device_, filled_in, nullptr, nullptr);
  } else {
    call(cl::BuildProgram, program, 1, device_, filled_in, nullptr, nullptr);
  }
}

Status Rig::try_build(const Program& program, const std::string& options) {
  Status status;
  call_build(program, options, &status);
  try {
    attach_log(build_log(program).view());
  } catch (const CallFailed&) {
    // Some drivers have no log after refusing the options.
  }
  return status;
}

void Rig::build(const Program& program, const std::string& options) {
  try {
    call_build(program, options, nullptr);
  } catch (const CallFailed& failed) {
    const auto name = status_name(failed.status);
    std::string error;
    try {
      const auto log = build_log(program);
      attach_log(log.view());
      error = text::first_error(log.view().substr(0, log_searched));
    } catch (const CallFailed&) {
      // The status alone has to do.
    }
    next_summary_.clear();
    record_error_status(failed.function, failed.status);
    if (!error.empty()) {
      attempt_.symptom = text::signature(error);
      attempt_.symptom_is_telling = true;
    }
    const auto built = options.empty() ? "the build" : "the build with '" + options + "'";
    fail({text::format("{} failed: {}", built, error.empty() ? name : attempt_.symptom),
          "CL_SUCCESS", name});
  }
}

std::string Rig::with_job_options(const std::string& options) const {
  return joined_options(options, job_->unoptimised ? "-cl-opt-disable" : "");
}

Program Rig::build(std::string_view source, const std::string& options, Caching caching) {
  auto program = program_from(source, caching);
  build(program, with_job_options(options));
  return program;
}

std::string Rig::declared_options() const {
  const auto& declared = probe_->kernel;
  return joined_options(declared.newest_standard ? claims().newest_standard() : "",
                        declared.options);
}

// None if it does not build. The part at fault then shows when each probe builds its own.
std::optional<Program> Rig::shared_program() {
  const auto shared_source = probe_->kernel.source.with_parts(job_->shared_parts);
  const auto options = declared_options();
  whereabouts_.shared_program = true;
  whereabouts_changed();
  const auto [entry, is_new] = programs_.try_emplace(options + '\n' + shared_source);
  if (is_new) {
    const auto program = program_from(shared_source);
    Status status;
    call_build(program, options, &status);
    if (status.ok()) entry->second = program;
  }
  whereabouts_.shared_program = entry->second.has_value();
  whereabouts_changed();
  return entry->second;
}

Program Rig::build_once(const std::string& source, const std::string& options) {
  auto& cached = programs_[with_job_options(options) + '\n' + source];
  if (!cached) cached = build(source, options);
  return *cached;
}

Kernel Rig::kernel(const std::string& name) {
  if (!probe_->kernel.source) throw std::logic_error("the probe declares no kernel");
  const auto shared = job_->shared_parts.empty() ? std::nullopt : shared_program();
  return kernel(shared ? *shared : build_once(source(), declared_options()),
                name.empty() ? probe_->kernel.name : name);
}

Kernel Rig::kernel(const Program& program, const std::string& name) {
  return create(cl::CreateKernel, program, name);
}

Host<unsigned char> Rig::binary(const Program& program) {
  const auto size = size_variable();
  call(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_BINARY_SIZES), sizeof(std::size_t), size,
       nullptr);
  if (size[0] == 0) skip("the driver offers no binary of the program");
  auto bytes = sized_bytes(size.element(), "binary");
  binary_sizes_[bytes.variable().id] = size;
  call(cl::GetProgramInfo, program, NAMED(CL_PROGRAM_BINARIES), sizeof(void*),
       list<unsigned char*>({bytes}), nullptr);
  return bytes;
}

Program Rig::load(const Host<unsigned char>& binary) {
  const auto known = binary_sizes_.find(binary.variable().id);
  const bool is_whole = known != binary_sizes_.end() && known->second[0] == binary.size();
  auto program = create(cl::CreateProgramWithBinary, context(), 1, device_,
                        is_whole ? known->second : sizes({binary.size()}),
                        list<const unsigned char*>({binary}), nullptr);
  build(program);
  return program;
}

}  // namespace clprobe
