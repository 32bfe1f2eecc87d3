#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "pool/worker.hpp"

namespace clprobe {

// A file that says which probes are running. It is left behind only if the run does not end, as
// when a driver freezes the machine.
class Journal {
 public:
  struct Entry {
    std::string probe;
    std::string device;
  };

  // A file that is no journal is left alone, and then none is kept.
  explicit Journal(std::string path);
  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // What an earlier run has left at that path.
  const std::list<Entry>& unfinished() const { return unfinished_; }
  // One that notes each job here. It must not outlive the journal.
  std::unique_ptr<Worker> make_worker(const Target& target);

 private:
  class NotingWorker;
  void write();

  std::string path_;
  std::list<Entry> unfinished_;
  bool is_usable_ = true;

  std::mutex mutex_;  // guards all below
  os::File file_;
  std::list<Entry> running_;
  std::size_t size_ = 0;
};

}  // namespace clprobe
