// How the fixture reaches what lies outside OpenCL: printed text, files and other processes.
#include <algorithm>
#include <cstdio>

#include "os/files.hpp"
#include "os/inspection.hpp"
#include "os/system.hpp"
#include "probe/fixture.hpp"

namespace clprobe {
namespace {

constexpr std::size_t most_printed = std::size_t{16} << 20U;
constexpr std::string_view scratch_mark = "$SCRATCH";

}  // namespace

Text Fixture::text_from_helper(const char* helper, const std::vector<Operand>& arguments,
                               const std::string& content, const char* stem) {
  const auto variable = declare_pointer(element_type<char>(), content.size() + 1, stem);
  variable->storage.assign(content.c_str(), content.c_str() + variable->count);
  variable->data = variable->storage.data();
  Text result(variable);
  note_helper(helper, arguments, result);
  return result;
}

Text Fixture::printed_by(const std::function<void()>& action) {
  // Several drivers leave a kernel's text in the C library's buffer.
  os::flush_all_streams();
  const auto& place = session_.workplace;
  const auto stdout_before = os::file_size(place.stdout_file);
  const auto stderr_before = os::file_size(place.stderr_file);
  std::deque<os::Redirection> redirections;
  if (!place.output_goes_to_files) {
    redirections.emplace_back(stdout, os::open_file(place.stdout_file, "ab").get());
    redirections.emplace_back(stderr, os::open_file(place.stderr_file, "ab").get());
  }
  note_helper("begin_capture", {});
  action();
  os::flush_all_streams();
  auto printed = os::read_file(place.stdout_file, most_printed, stdout_before) +
                 os::read_file(place.stderr_file, most_printed, stderr_before);
  std::replace(printed.begin(), printed.end(), '\0', '?');
  return text_from_helper("end_capture", {}, text::replace_all(printed, "\r\n", "\n"), "printed");
}

void Fixture::scratch_file(const std::string& relative_path, const std::string& content) {
  os::write_file(session_.workplace.scratch_folder + "/" + relative_path, content);
  note_helper("scratch_file", {relative_path, content});
}

Text Fixture::options(const std::string& with_scratch) {
  if (!text::contains(with_scratch, scratch_mark)) return string(with_scratch, "options");
  // The name of the user's temporary folder must not become a fault of the driver's.
  const auto& folder = session_.workplace.scratch_folder;
  if (folder.find_first_of(" \t\"'") != std::string::npos) {
    skip("the path of the temporary folder holds a space or a quote");
  }
  // OpenCL does not say in which encoding a driver there reads its options.
  if (os::is_windows &&
      std::any_of(folder.begin(), folder.end(), [](unsigned char c) { return c > 127; })) {
    skip("the path of the temporary folder is not ASCII: set TMP to one that is");
  }
  return text_from_helper("with_scratch", {with_scratch},
                          text::replace_all(with_scratch, scratch_mark, folder), "options");
}

void Fixture::hand_over(const Span& bytes) {
  note_untraceable("it spans two processes");
  seen_.handed_over = bytes.bytes();
}

}  // namespace clprobe
