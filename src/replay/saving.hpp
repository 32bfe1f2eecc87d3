#pragma once

#include "replay/replays.hpp"

namespace clprobe::replay {

// The files of a test of the launch, by their names. It expects the right output, if there is one.
// Throws launch::Malformed.
std::map<std::string, std::string> test_files_of(Replays& replays, const Output& own,
                                                 const Output* right, const std::string& stem);

}  // namespace clprobe::replay
