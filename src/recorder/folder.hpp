#pragma once

#include <string>
#include <vector>

#include "recorder/recording.hpp"

// The folder of the recording. It may be gone or full, which must not harm the program.
namespace clprobe::recorder {

std::vector<std::string> driver_libraries();

recording::Board& board();
// The calling thread's place on it.
recording::Thread& this_thread();
// Tells clprobe of a launch, if this process cannot reach the folder.
void note_if_launch_is_missed();

// The percentage of the room that a file may fill up, so that the less important ones stop first.
enum class Share : std::uint8_t { sample = 40, repeat = 50, snapshot = 97, gap = 100 };

struct NewFile {
  char* start = nullptr;
  recording::Gap gap = recording::Gap::none;  // why there is no start
};

// It is mapped for as long as the process lives, so that what is stored outlasts a crash.
NewFile map_new_file(const std::string& name, std::size_t size, Share share);
// Gives back the room of all but the first bytes of such a file, which stays mapped.
void shrink_file(char* start, std::size_t size, std::size_t kept);
void discard_file(const std::string& name);
// Unless a file of that name is there already.
recording::Gap save_file(const std::string& name, std::string_view content);

}  // namespace clprobe::recorder
