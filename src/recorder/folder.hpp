#pragma once

#include <string>
#include <vector>

#include "recorder/recording.hpp"

// The folder that holds the recorder. It may be gone or full, which must not harm the program.
namespace clprobe::recorder {

std::vector<std::string> driver_libraries();

recording::Board& board();
// The calling thread's place on it.
recording::Thread& this_thread();

// A new file, mapped for as long as the process lives, so that what is stored outlasts a crash.
// Null if there is no room.
char* map_new_file(const std::string& name, std::size_t size);
void discard_file(const std::string& name);
// Returns its hash, or 0 if it could not be saved.
std::uint64_t save_program(char kind, const std::string& options, const std::string& content);

}  // namespace clprobe::recorder
