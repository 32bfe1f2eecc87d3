#pragma once

#include "build/support.hpp"

namespace clprobe::probes::extending {

// An extension that adds to OpenCL C, and so must define a macro.
struct LanguageExtension {
  std::string name;
  Version since;  // the oldest language in which it is looked for

  // The others are at home in the device's newest language, as programs for them are.
  bool belongs_to_default_language() const { return since < version(1, 2); }
};

const std::vector<LanguageExtension>& language_extensions();
const LanguageExtension& language_extension(std::string_view name);
// Those that the device advertises, and that apply to this version of the language.
std::vector<LanguageExtension> advertised_for(const Claims& claims, Version language);
Version newest_language(const Claims& claims);

// Whether a name that comes from a driver can stand in a source.
bool is_identifier(std::string_view name);
// "a, b, c and 4 more".
std::string listed(const text::Strings& names);

// The kernels that use an extension, as far as the device claims what they need.
text::Strings parts_using(const std::string& extension, const Claims& claims);
const Source& all_uses();

void add_pragmas(Catalog& catalog);
void add_extension_macros(Catalog& catalog);
void add_features(Catalog& catalog);
void add_uses(Catalog& catalog);
void add_other_standards(Catalog& catalog);
void add_entry_points(Catalog& catalog);

}  // namespace clprobe::probes::extending
