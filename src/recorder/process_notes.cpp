#include "recorder/process_notes.hpp"

#include "recorder/folder.hpp"
#include "recorder/native.hpp"

namespace clprobe::recorder {
namespace {

std::atomic<const void*> first_caller;

std::string file_while_loading() {
  return "loading-" + std::to_string(native::process_id()) + recording::process_suffix;
}

}  // namespace

void note_caller(const void* address) {
  const void* none = nullptr;
  first_caller.compare_exchange_strong(none, address);
}

ProcessNotes::ProcessNotes()
    : identity_(native::program_path() + '\0' + native::library_path_at(first_caller) + '\0') {
  for (const auto& variable : native::variables()) variables_.append(variable) += '\0';
}

void ProcessNotes::begin_loading(const std::string& library) const {
  auto ended = *this;
  ended.add_failure(library, recording::ended_while_loading);
  save_file(file_while_loading(), ended.content());
}

void ProcessNotes::end_loading() { discard_file(file_while_loading()); }

void ProcessNotes::add_failure(const std::string& library, std::string_view error) {
  identity_.append(library + '\0').append(error) += '\0';
}

void ProcessNotes::save() const {
  // One file stands for all processes that differ only in their variables.
  save_file(std::to_string(std::hash<std::string>()(identity_)) + recording::process_suffix,
            content());
}

}  // namespace clprobe::recorder
