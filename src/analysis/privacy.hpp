#pragma once

#include <string>

#include "model/report.hpp"

namespace clprobe {

struct Identity {
  std::string home_folder;
  std::string user_name;
  std::string host_name;
};

// Reports get attached to public bug reports. This writes "~", "<user>" and "<host>" instead.
// Oddities copy their words from results, so group them afterwards.
void mask_identity(Report& report, const Identity& identity);

// Takes quoted source, folders and the values of build options out of the results about the user's
// program and files. The whole log of a file is kept for a terminal, in `quoted_source`.
void remove_users_secrets(Report& report);

// Cuts the path of each file outside the working folder down to what tells it from the others.
void remove_folders_of_files(Report& report);

// With the paths and the compilers' messages that a saved report does not hold.
Report for_terminal(Report report);
Result for_terminal(Result result);

}  // namespace clprobe
