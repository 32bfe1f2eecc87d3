#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "launch/test_file.hpp"

namespace clprobe::launch {

// The data as a device holds it. Random values depend on nothing but the seed.
std::string expanded(const Data& data, std::uint64_t seed);

// What the memory of an argument holds when a captured launch starts.
std::string starting_bytes(const TestArgument& argument, std::optional<std::uint8_t> unwritten);

// The opposite of expanded().
Data listing(const DataType& type, std::string_view bytes);

// What each scalar of an output may be. The padding of a vector of three may be anything, and an
// expected NaN is left to the next function.
std::vector<Bounds> allowed_values(const Data& expected);

std::vector<std::size_t> numbers_in_place_of_nan(const Data& expected, std::string_view actual);

// As in "[3].s1" or "(2, 5).s3".
std::string place_of(const TestArgument& argument, const DataType& type, std::size_t scalar);

}  // namespace clprobe::launch
