#include "fuzz/bench.hpp"

#include <algorithm>

#include "launch/parser.hpp"
#include "opencl/headers.hpp"
#include "probe/catalog.hpp"
#include "runner/symptom.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe::fuzz {

std::vector<launch::KernelTest> tests_in(const std::string& test_file) {
  auto file = launch::parse_kernel_file(test_file);
  const auto program = std::make_shared<const launch::TestProgram>(file);
  std::vector<launch::KernelTest> tests;
  tests.reserve(file.tests.size());
  for (auto& test : file.tests)
    tests.push_back(
        {program, launch::KernelTest::Check::launch, std::move(test), Severity::violation});
  return tests;
}

std::string signature_of(const Observation& seen) {
  const auto& failure = seen.failure.value();
  if (failure.kind < Failure::Kind::refusal) return "";
  if (!failure.message.empty()) return symptom_of(failure).message;
  if (!failure.ends_worker()) return status_name(failure.status);
  if (failure.kind == Failure::Kind::hang) return "hang";
  // A stray store ends in a fault or in any of the allocator's complaints.
  const auto lines = text::lines(text::trim(seen.log));
  const bool has_words =
      failure.signal == "SIGABRT" && !lines.empty() &&
      !text::matches_any({"*free*", "*alloc*", "*corrupt*", "*_chunk*"}, lines.back());
  return has_words ? text::signature(lines.back()) : "crash";
}

bool Bench::claims_all_of(const KernelText& kernel) const {
  const auto language = parse_version(claims_.text("CL_DEVICE_OPENCL_C_VERSION"));
  return language >= version(1, kernel.needs_opencl_c_1_2 ? 2 : 1) &&
         (!kernel.needs_long || claims_.has_int64()) &&
         (!kernel.needs_double || claims_.has_extension("cl_khr_fp64"));
}

Observation Bench::observe(std::size_t worker, Job job) {
  return devices_.await({.job = std::move(job), .slot = worker});
}

bool Bench::passes_smoke_test(std::size_t worker) {
  return observe(worker, {std::string(smoke_test_id)}).passed();
}

// Compiling is the cost, so the kernels share a program. One that does not build is halved.
void Bench::run_together(const Request& request, std::span<const Entry> entries, Outcome& outcome) {
  const auto must_stop = [&] {
    const bool has_lost_worker =
        !outcome.failing.empty() && outcome.failing.back().seen.failure.value().ends_worker();
    return is_closed() || Clock::now() >= request.deadline ||
           (request.ends_with_worker && has_lost_worker);
  };
  if (entries.empty() || must_stop()) return;
  std::vector<KernelText> texts;
  for (const auto& entry : entries) texts.push_back(entry.text);
  const auto tests = tests_in(test_file_of(texts));
  if (entries.size() > 1) {
    const launch::KernelTest build{tests.front().program, launch::KernelTest::Check::build};
    if (!observe(request.worker, {"fuzz.search", build}).passed()) {
      run_together(request, entries.first(entries.size() / 2), outcome);
      return run_together(request, entries.subspan(entries.size() / 2), outcome);
    }
  }
  const auto* test = tests.data();
  for (const auto& [position, words] : entries) {
    if (must_stop()) return;
    const auto& program = request.programs[position];
    Observation seen;
    std::size_t launch = 0;
    for (; launch < program.launches.size() && seen.passed(); ++launch)
      seen = observe(request.worker, {"fuzz.search", test[launch]});
    test += program.launches.size();
    if (!seen.obstacle) ++outcome.kernels_run;
    if (!seen.failure) continue;
    outcome.failing.push_back({program, std::move(seen), position});
    outcome.failing.back().program.launches = {program.launches[launch - 1]};
  }
}

Bench::Outcome Bench::run(const Request& request) {
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < request.programs.size(); ++i) {
    auto words = kernel_text(request.programs[i], text::format("k{}", i));
    if (claims_all_of(words)) entries.push_back({i, std::move(words)});
  }
  Outcome outcome;
  try {
    run_together(request, entries, outcome);
  } catch (const Interrupted&) {
    is_interrupted_ = true;  // and the failures that this batch has had so far are kept
  }
  return outcome;
}

}  // namespace clprobe::fuzz
