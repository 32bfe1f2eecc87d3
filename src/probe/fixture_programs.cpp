// How the fixture builds programs.
#include <random>

#include "probe/fixture.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

std::string joined_options(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + " " + second;
}

}  // namespace

Program Fixture::program_from(std::string_view source, Caching caching) {
  std::string full(source);
  // A comment would not do: some caches go by the preprocessed text.
  if (caching == Caching::defeated || session_.choice.uncached) {
    full += text::format("\ntypedef int never_cached_{};\n", std::random_device()());
  }
  const auto& home = context();
  return create(cl::CreateProgramWithSource, home, 1, list<const char*>({string(full, "source")}),
                nullptr);
}

Text Fixture::build_log(const Program& program) {
  return query_text(cl::GetProgramBuildInfo, program, device(), NAMED(CL_PROGRAM_BUILD_LOG));
}

// With a status it leaves the verdict to the caller.
void Fixture::call_build(const Program& program, const std::string& with_scratch, Status* status) {
  const auto filled_in = options(with_scratch);
  if (status != nullptr) {
    *status = try_call(cl::BuildProgram, program, 1, device(), filled_in, nullptr, nullptr);
  } else {
    call(cl::BuildProgram, program, 1, device(), filled_in, nullptr, nullptr);
  }
}

Status Fixture::try_build(const Program& program, const std::string& options) {
  Status status;
  call_build(program, options, &status);
  try {
    attach_log(build_log(program).view());
  } catch (const CallFailed&) {
    // Some drivers have no log after refusing the options.
  }
  return status;
}

void Fixture::build(const Program& program, const std::string& options) {
  try {
    call_build(program, options, nullptr);
  } catch (const CallFailed& failed) {
    const auto name = status_name(failed.status);
    std::string error;
    try {
      const auto log = build_log(program);
      attach_log(log.view());
      error = text::first_error(log.view());
    } catch (const CallFailed&) {
      // The status alone has to do.
    }
    next_summary_.clear();
    auto failure = refusal(failed.function, failed.status);
    failure.message = error;
    // Only the battery's probes have an id here. Other options are the user's, and private.
    const auto built =
        options.empty() || probe_.id.empty() ? "the build" : "the build with '" + options + "'";
    fail({text::format("{} failed: {}", built, error.empty() ? name : text::signature(error)),
          "CL_SUCCESS", name},
         std::move(failure));
  }
}

std::string Fixture::with_job_options(const std::string& options) const {
  return joined_options(options, settings_.unoptimised ? "-cl-opt-disable" : "");
}

Program Fixture::build(std::string_view source, const std::string& options, Caching caching) {
  auto program = program_from(source, caching);
  build(program, with_job_options(options));
  return program;
}

std::string Fixture::declared_options(const std::string& further) const {
  const auto& declared = probe_.kernel;
  const auto standard = declared.newest_standard ? claims().newest_standard() : "";
  return joined_options(joined_options(standard, declared.options), further);
}

// If it does not build, the part at fault shows when each probe builds its own.
std::optional<Program> Fixture::shared_program() {
  if (!may_share_) return std::nullopt;
  const auto shared_source = probe_.kernel.source.with_parts(settings_.shared_parts);
  const auto options = declared_options(settings_.shared_options);
  whereabouts_.shared_program = true;
  tracer_.moved_to(whereabouts_);
  const auto key = options + '\n' + shared_source;
  auto program = session_.program(key);
  if (!program) {
    program = program_from(shared_source, probe_.kernel.caching);
    Status status;
    call_build(*program, options, &status);
    if (!status.ok()) program = Program();
    session_.keep_program(key, *program);
  }
  whereabouts_.shared_program = static_cast<bool>(*program);
  tracer_.moved_to(whereabouts_);
  return *program ? program : std::nullopt;
}

void Fixture::shared_or_alone(const std::function<void()>& check) {
  const auto seen_before = seen_;
  const auto whereabouts_before = whereabouts_;
  try {
    return check();
  } catch (const ProbeFailed&) {
    if (!whereabouts_.shared_program) throw;
  } catch (const CallFailed&) {
    if (!whereabouts_.shared_program) throw;
  }
  seen_ = seen_before;
  whereabouts_ = whereabouts_before;
  may_share_ = whereabouts_.shared_program = false;
  tracer_.moved_to(whereabouts_);
  next_summary_.clear();
  check();
}

Program Fixture::kept_program(const std::string& key,
                              const std::function<Program(const std::string&)>& make) {
  const auto job_options = with_job_options("");
  auto whole_key = joined_options(job_options, key);
  if (const auto known = session_.program(whole_key); known && *known) return *known;
  auto program = make(job_options);
  session_.keep_program(std::move(whole_key), program);
  return program;
}

Program Fixture::build_once(const std::string& source, const std::string& options,
                            Caching caching) {
  return kept_program(options + '\n' + source, [&](const std::string& /*job_options*/) {
    return build(source, options, caching);
  });
}

Program Fixture::program() {
  const auto& declared = probe_.kernel;
  if (!declared.source) throw std::logic_error("the probe declares no kernel");
  if (auto shared = shared_program()) return *shared;
  return build_once(source(), declared_options(declared.own_options), declared.caching);
}

Kernel Fixture::kernel(const std::string& name) {
  return kernel(program(), name.empty() ? probe_.kernel.name : name);
}

Kernel Fixture::kernel(const Program& program, const std::string& name) {
  return create(cl::CreateKernel, program, name);
}

Host<unsigned char> Fixture::binary(const Program& program) {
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

Program Fixture::load(const Host<unsigned char>& binary) {
  const auto known = binary_sizes_.find(binary.variable().id);
  const bool is_whole = known != binary_sizes_.end() && known->second[0] == binary.size();
  auto program = create(cl::CreateProgramWithBinary, context(), 1, device(),
                        is_whole ? known->second : sizes({binary.size()}),
                        list<const unsigned char*>({binary}), nullptr);
  build(program);
  return program;
}

}  // namespace clprobe
