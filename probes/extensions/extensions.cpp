// Whether what a device advertises is there, and the reverse.
#include <algorithm>
#include <cctype>

#include "battery.hpp"
#include "extensions/parts.hpp"

namespace clprobe::probes::extending {

const std::vector<LanguageExtension>& language_extensions() {
  static const std::vector<LanguageExtension> all{
      {"cl_khr_byte_addressable_store", 100},
      {"cl_khr_fp64", 100},
      {"cl_khr_fp16", 100},
      {"cl_khr_global_int32_base_atomics", 100},
      {"cl_khr_global_int32_extended_atomics", 100},
      {"cl_khr_local_int32_base_atomics", 100},
      {"cl_khr_local_int32_extended_atomics", 100},
      {"cl_khr_int64_base_atomics", 100},
      {"cl_khr_int64_extended_atomics", 100},
      {"cl_khr_3d_image_writes", 100},
      {"cl_amd_media_ops", 100},
      {"cl_khr_depth_images", 120},
      {"cl_khr_gl_msaa_sharing", 120},
      {"cl_khr_extended_bit_ops", 120},
      {"cl_khr_integer_dot_product", 120},
      {"cl_khr_extended_async_copies", 120},
      {"cl_khr_async_work_group_copy_fence", 120},
      {"cl_khr_mipmap_image", 200},
      {"cl_khr_mipmap_image_writes", 200},
      {"cl_khr_subgroups", 200},
      {"cl_khr_subgroup_ballot", 200},
      {"cl_khr_subgroup_clustered_reduce", 200},
      {"cl_khr_subgroup_extended_types", 200},
      {"cl_khr_subgroup_non_uniform_arithmetic", 200},
      {"cl_khr_subgroup_non_uniform_vote", 200},
      {"cl_khr_subgroup_rotate", 200},
      {"cl_khr_subgroup_shuffle", 200},
      {"cl_khr_subgroup_shuffle_relative", 200},
      {"cl_khr_work_group_uniform_arithmetic", 200},
      {"cl_ext_float_atomics", 200},
      {"cl_intel_subgroups", 200},
      {"cl_intel_subgroups_short", 200},
      {"cl_intel_subgroups_char", 200},
      {"cl_intel_subgroups_long", 200},
      {"cl_khr_kernel_clock", 300},
  };
  return all;
}

const LanguageExtension& language_extension(std::string_view name) {
  for (const auto& extension : language_extensions()) {
    if (extension.name == name) return extension;
  }
  throw std::logic_error(text::format("{} is not among the language's extensions", name));
}

std::vector<LanguageExtension> advertised_for(const Claims& claims, Version language) {
  auto found = language_extensions();
  std::erase_if(found, [&](const LanguageExtension& extension) {
    return extension.since > language || !claims.has_extension(extension.name);
  });
  return found;
}

Version newest_language(const Claims& claims) { return claims.c_versions().back(); }

bool is_identifier(std::string_view name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::all_of(name.begin(), name.end(),
                     [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::string listed(const text::Strings& names) {
  constexpr std::size_t most = 6;
  if (names.size() <= most) return text::join(names, ", ");
  const text::Strings first(names.begin(), names.begin() + most - 1);
  return text::format("{} and {} more", text::join(first, ", "), names.size() - first.size());
}

}  // namespace clprobe::probes::extending

namespace clprobe::probes {

void add_extensions(Catalog& catalog) {
  extending::add_pragmas(catalog);
  extending::add_extension_macros(catalog);
  extending::add_features(catalog);
  extending::add_uses(catalog);
  extending::add_other_standards(catalog);
  extending::add_entry_points(catalog);
}

}  // namespace clprobe::probes
