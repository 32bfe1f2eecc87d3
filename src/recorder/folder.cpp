#include "recorder/folder.hpp"

#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

using recording::Gap;

// The rest of the disk's free space is left to the program.
constexpr std::uint64_t parts_of_the_disk = 4;

std::string beside_recorder(const char* name) {
  const auto library = native::library_path_at(reinterpret_cast<void*>(driver_libraries));
  return library.substr(0, library.rfind('/')) + name;
}

std::vector<std::string> read_settings() {
  const auto content = native::read_file(beside_recorder(recording::settings_file), SIZE_MAX);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start < content.size(); start += lines.back().size() + 1)
    lines.push_back(content.substr(start, content.find('\n', start) - start));
  if (lines.empty()) lines.emplace_back("/dev/null");
  return lines;
}

const std::vector<std::string>& settings() {
  static const auto& lines = *new std::vector<std::string>(read_settings());
  return lines;
}

std::string path_of(const std::string& name) { return settings().front() + "/" + name; }

recording::Board* shared_board() {
  static auto* const shared = reinterpret_cast<recording::Board*>(
      native::map_file(path_of(recording::board_file), sizeof(recording::Board)));
  return shared;
}

std::uint64_t in_whole_pages(std::uint64_t size) {
  const auto page = native::page_size();
  return (size + page - 1) / page * page;
}

// What forbids the recording to grow from one size to the other.
Gap limit_against(std::uint64_t before, std::uint64_t after, Share share) {
  const auto share_of = [&](std::uint64_t room) { return room / 100 * static_cast<int>(share); };
  if (after > share_of(board().launch_limit * recording::launches_in_total_limit))
    return Gap::total_reached;
  const auto space = board().is_closed ? std::nullopt : native::free_space(path_of(""));
  const bool fits = space && after <= share_of((*space + before) / parts_of_the_disk);
  return fits ? Gap::none : Gap::no_room;
}

}  // namespace

std::vector<std::string> driver_libraries() { return {settings().begin() + 1, settings().end()}; }

recording::Board& board() {
  static auto& used = *(shared_board() != nullptr ? shared_board() : new recording::Board());
  return used;
}

void note_if_launch_is_missed() {
  if (shared_board() != nullptr) return;
  if (char* flag = native::map_file(beside_recorder(recording::missed_file), 1)) {
    *flag = 1;
    native::unmap_file(flag, 1);
  }
}

recording::Thread& this_thread() {
  static thread_local auto& own = *[] {
    auto& threads = board().threads;
    auto* thread = &threads[board().threads_seen++ % threads.size()];
    *thread = {.process = native::process_id()};
    return thread;
  }();
  return own;
}

NewFile map_new_file(const std::string& name, std::size_t size, Share share) {
  const auto taken = in_whole_pages(size);
  const auto before = board().bytes_recorded.fetch_add(taken);
  const auto gap = limit_against(before, before + taken, share);
  char* start = gap == Gap::none ? native::create_and_map_file(path_of(name), size) : nullptr;
  if (start != nullptr) return {start};
  board().bytes_recorded -= taken;
  return {nullptr, gap != Gap::none ? gap : Gap::no_room};
}

void shrink_file(char* start, std::size_t size, std::size_t kept) {
  const auto freed = in_whole_pages(size) - in_whole_pages(kept);
  if (native::free_pages_of_file(start + in_whole_pages(kept), freed))
    board().bytes_recorded -= freed;
}

void discard_file(const std::string& name) { native::remove_file(path_of(name)); }

Gap save_file(const std::string& name, std::string_view content) {
  const auto is_there = [&] { return native::real_path_of_file(path_of(name)).has_value(); };
  if (is_there()) return Gap::none;
  const auto [start, gap] = map_new_file(name, content.size(), Share::snapshot);
  if (start == nullptr) return is_there() ? Gap::none : gap;
  content.copy(start, content.size());
  native::unmap_file(start, content.size());
  return Gap::none;
}

}  // namespace clprobe::recorder
