// The numbers that a program may count on without asking.
#include <algorithm>

#include "info/answers.hpp"

namespace clprobe::probes::info {
namespace {

constexpr std::uint64_t kib = 1024;
constexpr std::uint64_t mib = kib * kib;

struct Minimum {
  Named property;
  void (*expect)(Fixture&, const Minimum&, bool is_supported);
  std::uint64_t full;
  std::uint64_t embedded;
  Version since = 100;
  // Where OpenCL 1.0 asked for less of the full profile, and where 2.0 asks for more.
  std::uint64_t in_1_0 = 0;
  std::uint64_t in_2_0 = 0;
};

template <class T>
void limit_of(Fixture& test, const Minimum& minimum, bool is_supported) {
  const auto claims = test.claims();
  const auto api = claims.api_version();
  const std::string name = minimum.property.name;
  const auto answer = ask<T>(test, minimum.property);
  if (!is_supported) {
    test.judge_as(Severity::note);
    return test.expect_all(answer, 0, name + ", on a device without that feature");
  }
  const auto full = api == version(1, 0) && minimum.in_1_0 != 0 ? minimum.in_1_0 : minimum.full;
  test.expect_at_least(answer, static_cast<T>(claims.is_embedded() ? minimum.embedded : full),
                       name);
  if (minimum.in_2_0 == 0 || api < version(2, 0) || claims.is_embedded()) return;
  // OpenCL 3.0 is meant to admit every device of 1.2, though its table keeps the numbers of 2.0.
  if (api >= version(3, 0)) test.judge_as(Severity::note);
  test.expect_at_least(answer, static_cast<T>(minimum.in_2_0), name);
  test.judge_as(Severity::violation);
}

constexpr auto a_uint = limit_of<cl_uint>;
constexpr auto a_ulong = limit_of<cl_ulong>;
constexpr auto a_size = limit_of<std::size_t>;

struct Limits {
  const char* name;
  const char* summary;
  std::vector<Minimum> minimums;
  // An optional feature. Since OpenCL 3.0, a device without it must give 0 for each.
  Need feature = {};
};

std::vector<Limits> general_limits() {
  return {
      {"compute-units",
       "there is at least one compute unit",
       {{NAMED(CL_DEVICE_MAX_COMPUTE_UNITS), a_uint, 1, 1}}},
      {"dimensions",
       "a launch may have three dimensions",
       {{NAMED(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), a_uint, 3, 3}}},
      {"group-size",
       "a group may have at least one work-item",
       {{NAMED(CL_DEVICE_MAX_WORK_GROUP_SIZE), a_size, 1, 1}}},
      {"parameter-size",
       "a kernel's arguments have the room that is promised",
       {{NAMED(CL_DEVICE_MAX_PARAMETER_SIZE), a_size, kib, 256, 100, 256}}},
      {"constant-memory",
       "constant memory has the size and the arguments that are promised",
       {{NAMED(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), a_ulong, 64 * kib, kib},
        {NAMED(CL_DEVICE_MAX_CONSTANT_ARGS), a_uint, 8, 4}}},
      {"local-memory",
       "local memory has the size that is promised",
       {{NAMED(CL_DEVICE_LOCAL_MEM_SIZE), a_ulong, 32 * kib, kib, 100, 16 * kib}}},
      {"printf-buffer",
       "printf's buffer has the size that is promised",
       {{NAMED(CL_DEVICE_PRINTF_BUFFER_SIZE), a_size, mib, kib, 120}}},
      {"alignment",
       "buffers are aligned for the widest built-in type",
       {{NAMED(CL_DEVICE_MEM_BASE_ADDR_ALIGN), a_uint, 1024, 512, 110}}},
  };
}

// OpenCL 2.x has these, and since 3.0 a property says so.
Need optional_since_3(const std::string& what, const char* property, const char* flag = "") {
  const auto claimed = needs::property(property, flag).is_met;
  return {what, [=](const Claims& claims) {
            return claims.api_version() < version(3, 0) || claimed(claims);
          }};
}

std::vector<Limits> limits_of_features() {
  const auto images = needs::images();
  return {
      {"images.arguments",
       "a kernel may take as many images and samplers as are promised",
       {{NAMED(CL_DEVICE_MAX_READ_IMAGE_ARGS), a_uint, 128, 8},
        {NAMED(CL_DEVICE_MAX_SAMPLERS), a_uint, 16, 8},
        {NAMED(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), a_uint, 8, 1, 100, 0, 64}},
       images},
      {"images.2d",
       "2D images may be as large as is promised",
       {{NAMED(CL_DEVICE_IMAGE2D_MAX_WIDTH), a_size, 8192, 2048, 100, 4096, 16384},
        {NAMED(CL_DEVICE_IMAGE2D_MAX_HEIGHT), a_size, 8192, 2048, 100, 4096, 16384}},
       images},
      {"images.3d",
       "3D images may be as large as is promised",
       {{NAMED(CL_DEVICE_IMAGE3D_MAX_WIDTH), a_size, 2048, 0},
        {NAMED(CL_DEVICE_IMAGE3D_MAX_HEIGHT), a_size, 2048, 0},
        {NAMED(CL_DEVICE_IMAGE3D_MAX_DEPTH), a_size, 2048, 0}},
       images},
      {"images.arrays",
       "image arrays and image buffers may be as large as is promised",
       {{NAMED(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), a_size, 65536, 2048, 120},
        {NAMED(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), a_size, 2048, 256, 120}},
       images},
      {"pipes",
       "the limits of pipes fit the claim to have them",
       {{NAMED(CL_DEVICE_MAX_PIPE_ARGS), a_uint, 16, 16, 200},
        {NAMED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), a_uint, 1, 1, 200},
        {NAMED(CL_DEVICE_PIPE_MAX_PACKET_SIZE), a_uint, kib, kib, 200}},
       optional_since_3("pipes", "CL_DEVICE_PIPE_SUPPORT")},
      {"device-queues",
       "the limits of queues on the device fit the claim to have them",
       {{NAMED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), a_uint, 16 * kib, 16 * kib, 200},
        {NAMED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), a_uint, 256 * kib, 64 * kib, 200},
        {NAMED(CL_DEVICE_MAX_ON_DEVICE_QUEUES), a_uint, 1, 1, 200},
        {NAMED(CL_DEVICE_MAX_ON_DEVICE_EVENTS), a_uint, 1024, 1024, 200}},
       optional_since_3("device queues", "CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES",
                        "CL_DEVICE_QUEUE_SUPPORTED")},
  };
}

void add_probe_of(Catalog& catalog, const Limits& limits) {
  const auto since = limits.minimums.front().since;
  std::vector<Need> needed{programmable(), needs::opencl(since.major, since.minor)};
  if (limits.feature.is_met) {
    needed.push_back(
        {limits.feature.what, needs::either(limits.feature, needs::opencl(3, 0)).is_met});
  }
  catalog.add({.id = std::string("info.") + limits.name,
               .summary = limits.summary,
               .spec = device_table(),
               .advice = "Ask whether the device has the feature and what its limit is, instead of "
                         "counting on the specification's number.",
               .needs = needed},
              [limits](Fixture& test) {
                const bool is_supported =
                    !limits.feature.is_met || limits.feature.is_met(test.claims());
                for (const auto& minimum : limits.minimums)
                  minimum.expect(test, minimum, is_supported);
              });
}

void check_largest_allocation(Fixture& test) {
  // Not from discovery: some drivers work both out from the memory that is free when they start.
  const auto quarter = ask<cl_ulong>(test, NAMED(CL_DEVICE_GLOBAL_MEM_SIZE))[0] / 4;
  const auto least = test.claims().is_embedded() ? mib : 32 * mib;
  // A quarter that is rounded down to whole megabytes is as good.
  test.expect_at_least(ask<cl_ulong>(test, NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
                       std::clamp<std::uint64_t>(quarter - quarter % mib, least, kib * mib),
                       "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

void check_allocation_fits(Fixture& test) {
  const auto whole = ask<cl_ulong>(test, NAMED(CL_DEVICE_GLOBAL_MEM_SIZE));
  const auto largest = ask<cl_ulong>(test, NAMED(CL_DEVICE_MAX_MEM_ALLOC_SIZE));
  test.expect_at_least(whole, 1, "CL_DEVICE_GLOBAL_MEM_SIZE");
  test.phrase_next(text::format("one buffer may have {} bytes, but all of global memory has {}",
                                largest[0], whole[0]));
  test.expect_not_after(largest.element(), whole.element(),
                        "the largest buffer, and all of global memory");
}

void check_item_sizes(Fixture& test) {
  constexpr std::uint64_t most_dimensions = 64;
  const auto dimensions = std::clamp<std::uint64_t>(
      test.claims().number("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS"), 1, most_dimensions);
  const auto sizes = test.poisoned<std::size_t>(dimensions, "sizes");
  test.expect_all(
      ask_into(test, NAMED(CL_DEVICE_MAX_WORK_ITEM_SIZES), sizes, sizes.size_in_bytes()),
      sizes.size_in_bytes(), "the size of CL_DEVICE_MAX_WORK_ITEM_SIZES in bytes");
  test.expect_at_least(sizes, 1, "CL_DEVICE_MAX_WORK_ITEM_SIZES");
}

}  // namespace

void add_minimums(Catalog& catalog) {
  for (const auto& limits : general_limits()) add_probe_of(catalog, limits);
  catalog.add({.id = "info.item-sizes",
               .summary = "each dimension of a group has a limit of at least 1",
               .spec = device_table(),
               .advice = "Size groups from CL_KERNEL_WORK_GROUP_SIZE, and in one dimension.",
               .needs = {programmable()},
               .after = {"info.dimensions"}},
              check_item_sizes);
  catalog.add({.id = "info.allocation.minimum",
               .summary = "one buffer may take a quarter of global memory, or 1 GiB",
               .spec = device_table(),
               .advice = "Split data into buffers of at most CL_DEVICE_MAX_MEM_ALLOC_SIZE.",
               .needs = {programmable()}},
              check_largest_allocation);
  catalog.add({.id = "info.allocation.fits",
               .summary = "the largest buffer is no larger than global memory",
               .spec = device_table(),
               .advice = "Take the smaller of the two as the limit for a buffer.",
               .severity = Severity::hazard},
              check_allocation_fits);
  for (const auto& limits : limits_of_features()) add_probe_of(catalog, limits);
}

}  // namespace clprobe::probes::info
