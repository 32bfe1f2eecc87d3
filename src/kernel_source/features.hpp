#pragma once

#include <set>
#include <string>

#include "kernel_source/tokens.hpp"
#include "opencl/claims.hpp"

// The names of OpenCL C that not every device has. A feature goes by the name of an extension, of
// a feature macro, or of a property.
namespace clprobe::kernel_source {

// "" if the word needs none. The name of an extension or of a feature macro stands for itself.
std::string feature_behind(const Token& word);
std::set<std::string> features_in(const Tokens& tokens);
// Those that add overloads to a built-in function, for types that the source names.
std::vector<std::string> features_overloading(const Token& function, const Tokens& source);
// The version of OpenCL C that has brought a built-in function, if that is a later one than 1.1.
Version first_version_of(const Token& function);
bool claims_feature(const Claims& claims, std::string_view feature);

// A 64-bit integer type, which only the embedded profile may lack.
bool is_long(const Token& word);

// Whether a driver has to supply a function or a constant of that name, at least with some feature.
bool is_built_in(const Token& word);
// Whether it belongs to one compiler, and to no specification.
bool is_compilers_own(const Token& word);

}  // namespace clprobe::kernel_source
