// The flags that every device must have, and the answers that have only a few valid values.
#include "info/answers.hpp"

namespace clprobe::probes::info {
namespace {

constexpr Named half_config{0x1033, "CL_DEVICE_HALF_FP_CONFIG"};
constexpr Named either_rounding = NAMED(CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO);

void expect_flags(Fixture& test, Named property, const std::vector<Named>& flags) {
  const auto answer = ask<cl_bitfield>(test, property);
  for (const auto& flag : flags) {
    expect_truth(test, has_any_bit(test, answer, flag), true,
                 text::format("{} lacks {}", property.name, flag.name));
  }
}

void check_float_flags(Fixture& test) {
  expect_flags(test, NAMED(CL_DEVICE_SINGLE_FP_CONFIG),
               test.claims().is_embedded()
                   ? std::vector{either_rounding}
                   : std::vector{NAMED(CL_FP_ROUND_TO_NEAREST), NAMED(CL_FP_INF_NAN)});
}

void check_double_flags(Fixture& test) {
  std::vector flags{NAMED(CL_FP_FMA), NAMED(CL_FP_ROUND_TO_NEAREST), NAMED(CL_FP_INF_NAN),
                    NAMED(CL_FP_DENORM)};
  if (test.claims().api_version() < version(2, 0)) {
    flags.insert(flags.end(), {NAMED(CL_FP_ROUND_TO_ZERO), NAMED(CL_FP_ROUND_TO_INF)});
  }
  expect_flags(test, NAMED(CL_DEVICE_DOUBLE_FP_CONFIG), flags);
}

// Each order and scope includes the one before it.
void check_atomic_flags(Fixture& test, Named property, std::vector<Named> flags) {
  const auto has = [&](const char* flag) { return test.claims().lists(property.name, flag); };
  if (has("CL_DEVICE_ATOMIC_ORDER_SEQ_CST")) flags.push_back(NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL));
  if (has("CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES"))
    flags.push_back(NAMED(CL_DEVICE_ATOMIC_SCOPE_DEVICE));
  flags.insert(flags.end(),
               {NAMED(CL_DEVICE_ATOMIC_ORDER_RELAXED), NAMED(CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP)});
  expect_flags(test, property, flags);
}

void check_compiler(Fixture& test) {
  const auto claims = test.claims();
  if (claims.is_embedded() && !claims.is_true("CL_DEVICE_COMPILER_AVAILABLE")) {
    Fixture::skip("the embedded profile needs no compiler");
  }
  test.expect_at_least(ask<cl_bool>(test, NAMED(CL_DEVICE_COMPILER_AVAILABLE)), CL_TRUE,
                       "CL_DEVICE_COMPILER_AVAILABLE");
  if (claims.api_version() < version(1, 2)) return;
  test.expect_at_least(ask<cl_bool>(test, NAMED(CL_DEVICE_LINKER_AVAILABLE)), CL_TRUE,
                       "CL_DEVICE_LINKER_AVAILABLE");
}

void check_type(Fixture& test) {
  const auto type = ask<cl_device_type>(test, NAMED(CL_DEVICE_TYPE));
  AnyOf<cl_device_type> types;
  for (const cl_device_type each : {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU,
                                    CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_CUSTOM}) {
    types.push_back({each, each});
  }
  test.phrase_next("CL_DEVICE_TYPE is not one type, but " + test.claims().text("CL_DEVICE_TYPE"));
  test.expect_within(type, {types}, "CL_DEVICE_TYPE");
}

void check_widths(Fixture& test) {
  const auto claims = test.claims();
  const auto expect_widths = [&](bool has_type, Named preferred, Named native) {
    for (const auto& property : {preferred, native}) {
      const auto width = ask<cl_uint>(test, property);
      // The specification demands the 0, and leaves the rest to common sense.
      test.judge_as(has_type ? Severity::hazard : Severity::violation);
      if (has_type) {
        test.expect_at_least(width, 1, property.name);
      } else {
        test.expect_all(width, 0, text::format("{}, on a device without that type", property.name));
      }
    }
  };
  expect_widths(true, NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT),
                NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT));
  expect_widths(true, NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT),
                NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT));
  expect_widths(claims.has_fp64(), NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE),
                NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE));
  expect_widths(claims.has_extension("cl_khr_fp16"), NAMED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF),
                NAMED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF));
}

void add_flag_probes(Catalog& catalog) {
  const auto add = [&](const char* name, const char* summary, const char* advice, Need need,
                       decltype(Probe::body) body) {
    catalog.add({.id = std::string("info.") + name,
                 .summary = summary,
                 .spec = device_table(),
                 .advice = advice,
                 .needs = {programmable(), std::move(need)}},
                std::move(body));
  };
  const auto* test_it = "Do not choose code by these flags: test what the device does.";
  const auto any = needs::opencl(1, 0);
  add("compiler", "the device has a compiler and a linker",
      "Build programs whole, or load binaries.", any, check_compiler);
  add("execution", "the device claims to run kernels", test_it, any, [](Fixture& test) {
    expect_flags(test, NAMED(CL_DEVICE_EXECUTION_CAPABILITIES), {NAMED(CL_EXEC_KERNEL)});
  });
  add("profiling", "the device claims that queues can be profiled", "Time kernels on the host.",
      any, [](Fixture& test) {
        expect_flags(test, NAMED(CL_DEVICE_QUEUE_PROPERTIES), {NAMED(CL_QUEUE_PROFILING_ENABLE)});
      });
  add("float-flags", "float has the capabilities that are required of it", test_it, any,
      check_float_flags);
  add("double-flags", "double has the capabilities that are required of it", test_it, needs::fp64(),
      check_double_flags);
  add("half-flags", "half has a rounding mode", test_it, needs::fp16(),
      [](Fixture& test) { expect_flags(test, half_config, {either_rounding}); });
  add("atomic-flags.memory",
      "atomics have the required orders and scopes, and each one's weaker ones", test_it,
      needs::opencl(3, 0), [](Fixture& test) {
        check_atomic_flags(test, NAMED(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES), {});
      });
  add("atomic-flags.fences",
      "fences have the required orders and scopes, and each one's weaker ones", test_it,
      needs::opencl(3, 0), [](Fixture& test) {
        check_atomic_flags(test, NAMED(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES),
                           {NAMED(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)});
      });
  add("svm-flags", "an OpenCL 2 device claims shared virtual memory", "Use buffers.",
      {"OpenCL 2", [](const Claims& claims) { return claims.api_version().major == 2; }},
      [](Fixture& test) {
        expect_flags(test, NAMED(CL_DEVICE_SVM_CAPABILITIES),
                     {NAMED(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)});
      });
  add("address-bits", "addresses have 32 or 64 bits", "Ask a kernel for sizeof(void*).", any,
      [](Fixture& test) {
        test.expect_within(ask<cl_uint>(test, NAMED(CL_DEVICE_ADDRESS_BITS)),
                           {{{32, 32}, {64, 64}}}, "CL_DEVICE_ADDRESS_BITS");
      });
  add("sub-devices", "there are no more sub-devices than compute units",
      "Partition by CL_DEVICE_MAX_COMPUTE_UNITS.", needs::opencl(1, 2), [](Fixture& test) {
        const auto units =
            static_cast<cl_uint>(test.claims().number("CL_DEVICE_MAX_COMPUTE_UNITS"));
        test.expect_between(ask<cl_uint>(test, NAMED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)), 0,
                            units, "CL_DEVICE_PARTITION_MAX_SUB_DEVICES");
      });
}

}  // namespace

void add_capabilities(Catalog& catalog) {
  // Only recent editions of the specification forbid a combination.
  catalog.add({.id = "info.type",
               .summary = "the device has exactly one type",
               .spec = device_table(),
               .advice = "Test CL_DEVICE_TYPE with &, not with ==.",
               .severity = Severity::note},
              check_type);
  catalog.add({.id = "info.vendor-id",
               .summary = "the vendor's id is one of PCI's or of Khronos's",
               .spec = device_table(),
               .advice = "Recognise the vendor by the platform's name.",
               .severity = Severity::note},
              [](Fixture& test) {
                constexpr cl_uint last_of_khronos = 0x1FFFF;
                const auto id = ask<cl_uint>(test, NAMED(CL_DEVICE_VENDOR_ID));
                test.phrase_next(text::format(
                    "CL_DEVICE_VENDOR_ID is {:#x}, which is neither PCI's nor Khronos's", id[0]));
                test.expect_between(id, 1, last_of_khronos, "CL_DEVICE_VENDOR_ID");
              });
  catalog.add({.id = "info.timer-resolution",
               .summary = "the profiling timer has a resolution",
               .spec = device_table(),
               .advice = "Do not divide by the timer's resolution.",
               .severity = Severity::note},
              [](Fixture& test) {
                test.expect_at_least(
                    ask<std::size_t>(test, NAMED(CL_DEVICE_PROFILING_TIMER_RESOLUTION)), 1,
                    "CL_DEVICE_PROFILING_TIMER_RESOLUTION");
              });
  catalog.add(
      {.id = "info.vector-widths",
       .summary = "a type has a vector width if the device has the type, and otherwise 0",
       .spec = device_table(),
       .advice =
           "Tell from the extensions whether half and double exist, and take a width of 0 as 1.",
       .needs = {programmable(), needs::opencl(1, 1)}},
      check_widths);
  add_flag_probes(catalog);
}

}  // namespace clprobe::probes::info
