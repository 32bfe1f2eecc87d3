#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

// Small things that each operating system does in its own way.
namespace clprobe::os {

// What main() was given, in UTF-8 and without the program's name.
std::vector<std::string> command_line(int count, char** words);
// Makes stdout and stderr take UTF-8 and escape sequences as they are.
void prepare_console();

std::optional<std::string> environment_variable(const std::string& name);
// None removes it.
void set_environment_variable(const std::string& name, const std::optional<std::string>& value);
// Every variable, as "name=value".
std::vector<std::string> environment();

// The cores that this process may use.
std::size_t core_count();

// Each is "" if it is not known.
std::string home_folder();
std::string user_name();
std::string host_name();

// The width of the terminal behind the stream, or none if it leads elsewhere.
std::optional<std::size_t> terminal_columns(std::FILE* stream);

// Writes out what this process has buffered, in whichever C library a driver has printed it.
void flush_all_streams();

// Process ids mean the same to all processes for which this is the same.
std::string process_id_space();
std::uint64_t process_id();
bool is_running(std::uint64_t id);

// These fail as the C library does, with errno set.
std::FILE* open_uninherited(const std::string& path, const char* mode);
bool flush_to_disk(std::FILE* file);

}  // namespace clprobe::os
