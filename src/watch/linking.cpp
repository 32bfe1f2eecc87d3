#include "watch/linking.hpp"

#include <cctype>
#include <system_error>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "setup/environment.hpp"

namespace clprobe::watch {
namespace {

// The word after the mark, or "".
std::string word_after(std::string_view line, std::string_view mark) {
  const auto at = line.find(mark);
  if (at == line.npos) return "";
  line.remove_prefix(at + mark.size());
  return std::string(line.substr(0, line.find_first_of(" \t,'")));
}

bool is_function_of_opencl(const std::string& name) {
  return name.size() > 2 && name.starts_with("cl") &&
         std::isupper(static_cast<unsigned char>(name[2])) != 0;
}

void add_once(text::Strings& list, const std::string& item) {
  if (!text::has(list, item)) list.push_back(item);
}

// What a shell would run for the word, or "".
std::string program_for(const std::string& word) {
  const auto found = text::contains(word, "/") ? text::Strings{word} : files_on_path(word);
  return !found.empty() && os::is_plain_file(found.front()) ? os::real_path(found.front()) : "";
}

}  // namespace

Linking linking_in(std::string_view output_of_ldd) {
  Linking linking;
  for (const auto line : text::lines(output_of_ldd)) {
    const auto entry = text::trim(line);
    const auto address = entry.rfind(" (0x");
    const auto arrow = entry.find(" => ");
    if (entry.starts_with("libOpenCL") && entry.ends_with(" => not found")) {
      linking.absent_loader = entry.substr(0, arrow);
    } else if (address != entry.npos) {
      const auto start = arrow < address ? arrow + 4 : 0;
      const auto& path = linking.libraries.emplace_back(entry.substr(start, address - start));
      if (os::file_name(path).starts_with("libOpenCL")) linking.loader = path;
    } else if (const auto version = word_after(entry, ": version `");
               version.starts_with("OPENCL_")) {
      add_once(linking.absent_versions, version);
    } else {
      for (const auto* mark : {"undefined symbol: ", "symbol "}) {
        if (const auto name = word_after(entry, mark); is_function_of_opencl(name))
          add_once(linking.absent_functions, name);
      }
    }
  }
  return linking;
}

std::optional<Linking> linking_of(const Process& process, std::chrono::milliseconds timeout) {
  if (!os::peek(process.program, 4).starts_with("\177ELF")) return std::nullopt;
  const os::TemporaryFolder folder;
  const auto output = folder.path() + "/output";
  auto variables = process.changes;
  variables.push_back({"LC_ALL", "C"});
  const auto ldd = program_for("ldd");
  try {
    os::ChildProcess child(
        {ldd.empty() ? "/usr/bin/ldd" : ldd, {"-r", process.program}, variables, output, output});
    const auto deadline = std::chrono::steady_clock::now() + timeout;
    for (std::string unused; !child.receive(unused, std::chrono::milliseconds(20));) {
      if (os::interrupted() || std::chrono::steady_clock::now() > deadline) return std::nullopt;
    }
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  return linking_in(os::peek(output, SIZE_MAX));
}

Process process_of(const text::Strings& command) {
  const text::Strings wrappers{"env",  "exec",   "nice",    "nohup",  "setsid",
                               "time", "stdbuf", "taskset", "timeout"};
  const bool is_plain_line = command.size() == 3 && command[1] == "-c" &&
                             text::has({"sh", "bash"}, os::file_name(command[0])) &&
                             command[2].find_first_of("$`;&|'\"\\~(\n") == std::string::npos;
  Process process;
  for (const auto& word : is_plain_line ? text::words(command[2]) : command) {
    if (text::has(wrappers, os::file_name(word))) continue;
    if (const auto sign = word.find('='); sign < word.find_first_of("/-")) {
      process.changes.push_back({word.substr(0, sign), word.substr(sign + 1)});
    } else if (process.program = program_for(word); !process.program.empty()) {
      break;
    }
  }
  return process;
}

bool names_library(const std::string& file, std::string_view name) {
  constexpr std::size_t most_bytes = std::size_t{64} << 20U;
  const auto bytes = os::peek(file, most_bytes);
  return text::count(bytes, name) > text::count(bytes, std::string(name) + ".");
}

}  // namespace clprobe::watch
