// That each query of the core specification is answered, and in the form that it prescribes.
#include "info/answers.hpp"
#include "opencl/properties.hpp"

namespace clprobe::probes::info {
namespace {

// Later versions deprecate these, and so may refuse them.
bool is_deprecated(const Property& property) {
  return text::has({"CL_DEVICE_HOST_UNIFIED_MEMORY", "CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE"},
                   property.query.name);
}

void check_core_queries(Fixture& test) {
  constexpr std::size_t room = 65536;
  const auto claims = test.claims();
  for (const auto& property : device_properties()) {
    const bool is_due = claims.api_version() >= property.since && !is_deprecated(property);
    if (!is_due || claims.find(property.query.name) != nullptr) continue;
    test.expect_success(test.try_call(cl::GetDeviceInfo, test.device(), property.query, room,
                                      test.poisoned<unsigned char>(room, "answer"), nullptr),
                        text::format("asking an OpenCL {} device for {}",
                                     version_text(claims.api_version()), property.query.name));
  }
  const auto platform =
      test.query<cl_platform_id>(cl::GetDeviceInfo, test.device(), NAMED(CL_DEVICE_PLATFORM));
  test.expect_same(platform.element(), test.platform(), "CL_DEVICE_PLATFORM");
}

// 0 for a string or an array.
std::size_t size_of_answer(std::string_view name, const Value& claim) {
  const auto is_among = [&](std::string_view names) {
    return text::has(text::words(names), name.substr(std::string_view("CL_DEVICE_").size()));
  };
  if (name.ends_with("_CAPABILITIES") || name.ends_with("_FP_CONFIG") ||
      is_among("TYPE QUEUE_PROPERTIES QUEUE_ON_HOST_PROPERTIES QUEUE_ON_DEVICE_PROPERTIES "
               "PARTITION_AFFINITY_DOMAIN GLOBAL_MEM_SIZE GLOBAL_MEM_CACHE_SIZE MAX_MEM_ALLOC_SIZE "
               "LOCAL_MEM_SIZE MAX_CONSTANT_BUFFER_SIZE")) {
    return sizeof(cl_ulong);
  }
  if (text::glob_matches("CL_DEVICE_IMAGE*_MAX_*", name) ||
      is_among("MAX_WORK_GROUP_SIZE PREFERRED_WORK_GROUP_SIZE_MULTIPLE MAX_PARAMETER_SIZE "
               "PRINTF_BUFFER_SIZE PROFILING_TIMER_RESOLUTION MAX_GLOBAL_VARIABLE_SIZE "
               "GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE")) {
    return sizeof(std::size_t);
  }
  return claim.is_number_unsigned() || held<bool>(&claim) != nullptr ? sizeof(cl_uint) : 0;
}

void check_answer_sizes(Fixture& test) {
  constexpr std::size_t room = 16;
  const auto claims = test.claims();
  for (const auto& property : device_properties()) {
    const auto* claim = claims.find(property.query.name);
    if (claim == nullptr || claims.api_version() < property.since) continue;
    const auto size = size_of_answer(property.query.name, *claim);
    if (size == 0) continue;
    test.in_case(property.query.name, [&] {
      const auto answer = test.poisoned<unsigned char>(room, "answer");
      test.expect_all(ask_into(test, property.query, answer, room), size,
                      "the answer's size in bytes");
      test.judge_as(Severity::note);
      test.expect_untouched(answer.slice(size, room - size), "the room after the answer");
    });
  }
}

}  // namespace

void add_queries(Catalog& catalog) {
  catalog.add({.id = "info.queries",
               .summary = "the device answers every query of its version, and knows its platform",
               .spec = spec::api("clGetDeviceInfo"),
               .advice = "Check the status of each query, and have a default ready.",
               .needs = {programmable()}},
              check_core_queries);
  catalog.add(
      {.id = "info.answer-sizes",
       .summary = "each number, flag and bit field is as wide as its type",
       .spec = device_table(),
       .advice = "Set the variable to 0 before the query, or part of it keeps its old bytes.",
       .needs = {programmable()},
       .after = {"smoke.queue"}},
      check_answer_sizes);
}

}  // namespace clprobe::probes::info
