#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "model/value.hpp"
#include "opencl/headers.hpp"

// Each turns the bytes of a query's answer into a value, and copes with any number of them.
namespace clprobe::decode {

using Decoder = std::function<Value(std::string_view bytes)>;

Value string(std::string_view bytes);
Value number(std::string_view bytes);
Value boolean(std::string_view bytes);
Value sizes(std::string_view bytes);
// A list of 32-bit numbers.
Value numbers(std::string_view bytes);
// A list of strings, from pointers into the driver's memory.
Value string_pointers(std::string_view bytes);
// "3.0.0".
Value packed_version(std::string_view bytes);
// A list of {name, version}.
Value names_with_versions(std::string_view bytes);
// A list of the names of the bits that are set. Bits without a name appear in hexadecimal.
Decoder bit_field(std::vector<Named> bits);
Decoder one_of(std::vector<Named> choices);
// A list of constants of `size` bytes each, without the zero that may end it.
Decoder constants(std::size_t size, std::vector<Named> choices);
// A struct of 32-bit members.
Decoder members(Decoder decode_member, std::vector<const char*> names);

}  // namespace clprobe::decode
