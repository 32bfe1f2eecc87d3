#pragma once

#include "spelling.hpp"

// What each algorithm should compute. Each is a Model.
namespace clprobe::probes::algorithms::models {

using Function = Numbers(const Numbers& in, std::size_t width, const Spelling& spelling);

Function sum, maximum, inclusive_sums, exclusive_sums, sorted, permuted, transposed, squared,
    smoothed, histogram, compacted, substituted, butterflies, hashes, products, bounded, guarded,
    counted, reversed;

}  // namespace clprobe::probes::algorithms::models
