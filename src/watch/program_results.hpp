#pragma once

#include "model/result.hpp"
#include "watch/watching.hpp"

// What a recording says of the program as a whole.
namespace clprobe::watch {

struct PlacedResult {
  recording::Place place;
  Result result;
};

// As in "in clFinish, after launching sum".
std::string whereabouts_of(const recording::Thread& thread);

// Its failed calls, and its crash or hang.
std::vector<PlacedResult> program_results(const Watched& watched);

}  // namespace clprobe::watch
