#pragma once

#include "model/report.hpp"

namespace clprobe {

// The same for results of one path, and too short to give that away. "" if there is no file.
std::string key_of_file(const Result& result);

// The ids of a user's file change when a file of the same name comes or goes. This gives the
// earlier report the ids that its files have in the later one.
DeviceReport with_later_file_ids(DeviceReport before, const DeviceReport& after);

}  // namespace clprobe
