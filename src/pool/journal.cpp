#include "pool/journal.hpp"

#include <algorithm>
#include <system_error>

#include "opencl/claims.hpp"
#include "os/paths.hpp"
#include "os/system.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// Each further line has a probe's id, a space and the device's name.
constexpr std::string_view heading = "clprobe was running these probes:";

bool is_an_id(std::string_view word) {
  return text::contains(word, ".") && text::lower(word).find_first_not_of(
                                          "abcdefghijklmnopqrstuvwxyz0123456789._-") == word.npos;
}

}  // namespace

class Journal::NotingWorker : public ProcessWorker {
 public:
  NotingWorker(Journal& journal, const Target& target) : ProcessWorker(target), journal_(journal) {
    const Claims claims(target.open.device.info);
    device_ = text::printable(text::trim(claims.text("CL_DEVICE_NAME")));
    can_freeze_the_machine_ = !claims.lists("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_CPU");
  }

  Observation run(const Job& job) override {
    std::unique_lock lock(journal_.mutex_);
    const auto entry = journal_.running_.insert(journal_.running_.end(), {job.id, device_});
    journal_.write();
    auto* file = journal_.file_.get();
    lock.unlock();
    if (file != nullptr && can_freeze_the_machine_) os::flush_to_disk(file);
    auto seen = ProcessWorker::run(job);
    lock.lock();
    journal_.running_.erase(entry);
    journal_.write();
    return seen;
  }

 private:
  Journal& journal_;
  std::string device_;
  bool can_freeze_the_machine_;
};

Journal::Journal(std::string path) : path_(std::move(path)) {
  const auto content = os::peek(path_);
  is_usable_ = !os::exists(path_) || content.starts_with(heading) ||
               (os::is_plain_file(path_) && os::file_size(path_) == 0);
  if (!is_usable_) return;
  for (const auto line : text::lines(content)) {
    const auto space = line.find(' ');
    if (space == line.npos || !is_an_id(line.substr(0, space))) continue;
    unfinished_.push_back(
        {std::string(line.substr(0, space)), text::printable(text::trim(line.substr(space)))});
  }
}

Journal::~Journal() {
  if (std::exchange(file_, nullptr)) os::remove_file(path_);
}

std::unique_ptr<Worker> Journal::make_worker(const Target& target) {
  return std::make_unique<NotingWorker>(*this, target);
}

// In place, and padded so that it never shrinks, which spares the disk.
void Journal::write() {
  try {
    if (!file_ && std::exchange(is_usable_, false)) file_ = os::open_file(path_, "wb");
  } catch (const std::system_error&) {
    // The report matters more.
  }
  if (!file_) return;
  auto content = std::string(heading) + "\n";
  for (const auto& [probe, device] : running_) content.append(probe + " ").append(device) += '\n';
  size_ = std::max(size_, content.size());
  content.resize(size_, '\n');
  std::rewind(file_.get());
  std::fwrite(content.data(), 1, content.size(), file_.get());
  std::fflush(file_.get());
}

}  // namespace clprobe
