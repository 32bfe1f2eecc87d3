#pragma once

#include "watch/launches.hpp"

// The option --launch.
namespace clprobe::watch {

// Each is as in "step:1000" or "step:990-1000". Throws InputError.
std::vector<recording::ChosenLaunches> parse_chosen(const text::Strings& choices);

// A sentence for each choice that names no launch which the program has made.
text::Strings complaints_about(const std::vector<recording::ChosenLaunches>& chosen,
                               const RecordedLaunches& recorded);

// The options for the launches that were not recorded, and may have been under way at the end. ""
// if there are none.
std::string options_for_last_launches(const RecordedLaunches& recorded,
                                      const recording::Board& board);

}  // namespace clprobe::watch
