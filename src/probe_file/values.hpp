#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "probe_file/test_file.hpp"

namespace clprobe::probe_file {

// The data as a device holds it. Random values depend on nothing but the seed.
std::string expanded(const Data& data, std::uint64_t seed);

// What each scalar of an output may be. The padding of a vector of three may be anything.
std::vector<Bounds> allowed_values(const Data& expected);

}  // namespace clprobe::probe_file
