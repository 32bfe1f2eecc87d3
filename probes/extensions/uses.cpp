// A first use of each extension. The areas for atomics, numbers, images and sub-groups go deeper.
#include <climits>

#include "extensions/parts.hpp"
#include "kernels/extensions.hpp"

namespace clprobe::probes::extending {
namespace {

constexpr cl_int use_input = 5;

// One work-item runs the kernel with x = 5. One that takes images is only built, and has no values.
struct Use {
  const char* extension;
  const char* kernel;
  std::vector<cl_int> expected;
  std::vector<Need> needs = {};
  text::Strings after = {};
  const char* constructs = "";  // by which a kernel can use it without naming it
};

Use met_by(const char* constructs, Use use) {
  use.constructs = constructs;
  return use;
}

const std::vector<Use>& uses() {
  static const std::vector<Use> all{
      met_by("double double? double16", {"cl_khr_fp64", "fp64", {3, 5, 53}}),
      met_by("double8 double16", {"cl_khr_fp64", "fp64_wide_vectors", {75, 45, 1}}),
      {"cl_khr_fp16", "fp16", {27, 0x4500}},
      {"cl_khr_fp16", "fp16_wide_vectors", {75, 45, 1}},
      {"cl_khr_global_int32_base_atomics", "global_int32_base_atomics", {5, 8}},
      {"cl_khr_global_int32_extended_atomics", "global_int32_extended_atomics", {5, 6}},
      {"cl_khr_local_int32_base_atomics", "local_int32_base_atomics", {5, 8}},
      {"cl_khr_local_int32_extended_atomics", "local_int32_extended_atomics", {5, 6}},
      {"cl_khr_int64_base_atomics", "int64_base_atomics", {5, 8}},
      {"cl_khr_int64_extended_atomics", "int64_extended_atomics", {5, 6}},
      {"cl_khr_3d_image_writes", "image_writes_3d", {}, {needs::images()}},
      {"cl_khr_depth_images", "depth_images", {}, {needs::images()}},
      {"cl_khr_mipmap_image", "mipmap_image", {}, {needs::images()}},
      met_by("bit_reverse( bitfield_*(",
             {"cl_khr_extended_bit_ops", "extended_bit_ops", {0xF5F, -3, 2, 0xA0, 0xA000}}),
      met_by("dot_*4x8packed*(",
             {"cl_khr_integer_dot_product", "integer_dot_product", {1305, 25, 25, INT_MAX}}),
      met_by("dot_acc_sat(", {"cl_khr_integer_dot_product",
                              "integer_dot_product_vectors",
                              {1305, 25, INT_MIN},
                              {needs::property("CL_DEVICE_OPENCL_C_FEATURES",
                                               "__opencl_c_integer_dot_product_input_4x8bit")}}),
      met_by("clock_read_*(", {"cl_khr_kernel_clock", "kernel_clock", {5}, {needs::int64()}}),
      met_by("async_work_group_copy_?D?D*",
             {"cl_khr_extended_async_copies", "extended_async_copies", {6, 7, 9, 10}}),
      {"cl_amd_media_ops", "amd_media_ops", {0x50000003, 0x05000003}},
      {"cl_khr_subgroups", "subgroups", {1, 5, 5, 5, 1}},
      met_by("sub_group_*ballot*", {"cl_khr_subgroup_ballot",
                                    "subgroup_ballot",
                                    {1, 5, 5, 1, 1, 1, 1, 0, 1},
                                    {},
                                    {"subgroups.ballot.counts"}}),
      met_by("sub_group_clustered_reduce*",
             {"cl_khr_subgroup_clustered_reduce", "subgroup_clustered_reduce", {5, 5, 1}}),
      met_by("sub_group_broadcast( sub_group_reduce* sub_group_scan*",
             {"cl_khr_subgroup_extended_types", "subgroup_extended_types", {5, 1, 255}}),
      met_by("sub_group_non_uniform_reduce* sub_group_non_uniform_scan*",
             {"cl_khr_subgroup_non_uniform_arithmetic",
              "subgroup_non_uniform_arithmetic",
              {5, -1, 1}}),
      met_by("sub_group_elect( sub_group_non_uniform_a*",
             {"cl_khr_subgroup_non_uniform_vote", "subgroup_non_uniform_vote", {1, 1, 0, 1}}),
      met_by("sub_group_*rotate(", {"cl_khr_subgroup_rotate", "subgroup_rotate", {5, 5}}),
      met_by("sub_group_shuffle( sub_group_shuffle_xor(",
             {"cl_khr_subgroup_shuffle", "subgroup_shuffle", {5, 5}}),
      met_by("sub_group_shuffle_up( sub_group_shuffle_down(",
             {"cl_khr_subgroup_shuffle_relative", "subgroup_shuffle_relative", {5, 5}}),
      met_by("work_group_*_mul( work_group_*_and( work_group_*or(",
             {"cl_khr_work_group_uniform_arithmetic", "work_group_uniform_arithmetic", {5, -1, 1}}),
      met_by("intel_sub_group_*", {"cl_intel_subgroups", "intel_subgroups", {5, 5, 5, 5}}),
      met_by("intel_sub_group_*", {"cl_intel_subgroups_short",
                                   "intel_subgroups_short",
                                   {5, 5, 5},
                                   {},
                                   {"extensions.use.intel-subgroups"}}),
      met_by("intel_sub_group_*", {"cl_intel_subgroups_char",
                                   "intel_subgroups_char",
                                   {5, 5, 5},
                                   {},
                                   {"extensions.use.intel-subgroups"}}),
  };
  return all;
}

std::string id_from(const char* prefix, const Use& use) {
  return prefix + text::replace_all(use.kernel, "_", "-");
}

// Atomics crash some compilers, so they share a program only with each other.
KernelSpec kernel_of(const Use& use) {
  const bool is_atomic = std::string_view(use.kernel).ends_with("_atomics");
  return {.source = is_atomic ? Source(kernels::extensions::atomics) : all_uses(),
          .name = use.kernel,
          .parts = {use.extension},
          .newest_standard = !language_extension(use.extension).belongs_to_default_language()};
}

// What the source stores in out[index].
std::string expression_for(const std::string& source, std::size_t index) {
  const auto target = text::format("out[{}]", index);
  const auto found = source.find(target + " = ");
  if (found == source.npos) return target;
  const auto start = found + target.size() + 3;
  return source.substr(start, source.find(';', start) - start);
}

void expect_use_works(Fixture& test, const Kernel& kernel, const Use& use) {
  if (use.expected.empty()) {
    return test.expect_all(
        test.query<cl_uint>(cl::GetKernelInfo, kernel, NAMED(CL_KERNEL_NUM_ARGS)), 2,
        "the number of the kernel's arguments");
  }
  const auto out = test.output<cl_int>(use.expected.size());
  test.run(kernel, {.global = 1, .local = 1}, {out, use_input});
  test.expect_equal(test.read(out), use.expected, [&](std::size_t i) {
    return text::format("{}, {} at x = {}", use.extension, expression_for(test.source(), i),
                        use_input);
  });
}

void add_advertised(Catalog& catalog, const Use& use) {
  const auto since = language_extension(use.extension).since;
  auto all_needs = use.needs;
  all_needs.insert(all_needs.begin(),
                   {needs::extension(use.extension), needs::opencl_c(since.major, since.minor)});
  const auto id = id_from("extensions.use.", use);
  const bool is_wide = id.ends_with("vectors");
  const bool is_khronos = std::string_view(use.extension).starts_with("cl_khr_");
  const auto advice = text::format("Do without {}{} on this device, whatever it advertises.",
                                   is_wide ? "the vectors of " : "", use.extension);
  catalog.add({.id = id,
               .summary = text::format("a kernel that uses {}{} {}", use.extension,
                                       is_wide ? " with vectors" : "",
                                       use.expected.empty() ? "builds" : "works"),
               .spec = spec::c(is_khronos ? use.extension : "extensions"),
               .advice = advice,
               .needs = all_needs,
               .after = use.after,
               .kernel = kernel_of(use),
               .trigger = text::format("{} {}", use.extension, use.constructs),
               .family = use.extension},
              [&use](Fixture& test) { expect_use_works(test, test.kernel(), use); });
}

void unadvertised_is_refused(Fixture& test, const Use& use) {
  const auto program = test.program_from(test.source());
  const auto built = test.try_build(program, "");
  if (!built.ok()) return test.expect_refused(built, "the source");
  const auto created = test.try_create(cl::CreateKernel, program, use.kernel);
  if (created.status.ok()) {
    expect_use_works(test, created.result, use);
    test.phrase_next(
        text::format("{} works, though the device does not advertise it", use.extension));
  }
  test.expect_refused(created.status, "the kernel");
}

void add_unadvertised(Catalog& catalog, const Use& use) {
  const auto id = id_from("extensions.unadvertised.", use);
  // It is meant not to build, so it must stay out of the program of the advertised uses.
  const Source own_source(id, [&use] { return kernel_of(use).text(); });
  catalog.add(
      {.id = id,
       .summary = text::format("a kernel cannot use {} unless it is advertised", use.extension),
       .spec = spec::c("preprocessor-directives-for-optional-extensions"),
       .advice = "Ask the device for its extensions: a build that succeeds proves nothing.",
       .severity = Severity::note,
       .needs = {lacking(needs::extension(use.extension))},
       .kernel = {own_source},
       .family = id},
      [&use](Fixture& test) { unadvertised_is_refused(test, use); });
}

void narrow_stores(Fixture& test) {
  constexpr std::size_t count = 64;
  const auto bytes = test.buffer(std::vector<cl_uchar>(count, 200));
  const auto pairs = test.buffer(std::vector<cl_ushort>(count, 200));
  test.run(test.kernel(), {.global = count}, {bytes, pairs});
  const auto times = [](std::size_t factor) {
    return [factor](std::size_t i) { return i % 4 == 3 ? 200 : i * factor; };
  };
  test.expect_equal(test.read(bytes), tabulate<cl_uchar>(count, times(1)),
                    "a uchar of its own for each work-item");
  test.expect_equal(test.read(pairs), tabulate<cl_ushort>(count, times(300)),
                    "a ushort of its own for each work-item");
}

void child_kernel(Fixture& test) {
  const auto kernel = test.kernel();
  const auto properties =
      test.list<cl_queue_properties>({NAMED(CL_QUEUE_PROPERTIES),
                                      NAMED(CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                      0});
  test.create(cl::CreateCommandQueueWithProperties, test.context(), test.device(), properties);
  const auto out = test.output<cl_int>(5);
  test.run(kernel, {.global = 1, .local = 1}, {out, use_input});
  const auto values = test.read(out);
  test.expect_all(values.slice(0, 1), 0, "what enqueue_kernel() returns");
  test.expect_equal(values.slice(1, 4), ramp<cl_int>(4, use_input), "what the child kernel stores");
}

}  // namespace

const Source& all_uses() {
  namespace files = kernels::extensions;
  static const auto all = Source::joined(
      "the uses of extensions", {files::numbers, files::atomics, files::images, files::subgroups});
  return all;
}

text::Strings parts_using(const std::string& extension, const Claims& claims) {
  text::Strings parts{extension};
  for (const auto& use : uses()) {
    if (use.extension == extension && unmet_need(use.needs, claims).empty())
      parts.emplace_back(use.kernel);
  }
  return parts;
}

void add_uses(Catalog& catalog) {
  constexpr const char* byte_stores = "cl_khr_byte_addressable_store";
  catalog.add({.id = "extensions.use.byte-stores",
               .summary = "neighbouring work-items can store bytes and shorts side by side",
               .spec = spec::c(byte_stores),
               .advice = "Have each work-item assemble and store whole 32-bit words.",
               .needs = {needs::extension(byte_stores)},
               .kernel = {all_uses(), "narrow_stores", {byte_stores}},
               .trigger = byte_stores,
               .family = byte_stores},
              narrow_stores);
  for (const auto& use : uses()) add_advertised(catalog, use);
  catalog.add({.id = "extensions.use.device-enqueue",
               .summary = "a kernel can enqueue another, which runs before its parent is complete",
               .spec = spec::c("enqueuing-kernels"),
               .advice = "Launch every kernel from the host.",
               .needs = {needs::opencl(2, 0), needs::feature("__opencl_c_device_enqueue")},
               .kernel = {.source = kernels::extensions::device_enqueue,
                          .name = "parent",
                          .newest_standard = true},
               .trigger = "enqueue_kernel(",
               .family = "device enqueue",
               .may_hang_a_gpu = true,
               .isolation = Isolation::damaging},
              child_kernel);
  for (const auto& use : uses()) {
    if (text::has({"fp64", "fp16", "int64_base_atomics"}, use.kernel))
      add_unadvertised(catalog, use);
  }
}

}  // namespace clprobe::probes::extending
