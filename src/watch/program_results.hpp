#pragma once

#include "model/report.hpp"
#include "watch/watching.hpp"

// What a recording says of the program as a whole.
namespace clprobe::watch {

struct PlacedResult {
  recording::Place place;
  Result result;
};

// As in "in clFinish, after launching sum".
std::string whereabouts_of(const recording::Thread& thread);

// Its failed calls, and its crash or hang. The devices are all that it could have used.
std::vector<PlacedResult> program_results(const Watched& watched,
                                          const std::vector<DeviceReport>& devices);

}  // namespace clprobe::watch
