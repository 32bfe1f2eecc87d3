#pragma once

#include "steps.hpp"

namespace clprobe::probes::events {

// A queue of its own, on which a kernel scales one buffer in place. The result tells how many
// launches have run, and launches that overlap lose a step.
class Bench {
 public:
  explicit Bench(Rig& rig, Named properties = NAMED(0));

  const Queue& queue() const { return queue_; }
  const Memory& buffer() const { return buffer_; }
  const Kernel& kernel() const { return kernel_; }
  Event launch(const std::vector<Operand>& wait_list = {});
  void finish();
  // Waits for the queue to drain.
  void expect_launches(std::size_t count);

 private:
  Rig& rig_;
  Queue queue_;
  Memory buffer_;
  Kernel kernel_;
};

Host<cl_int> status_of(Rig& rig, const Event& event);
void expect_complete(Rig& rig, const Event& event, const std::string& what);
void nap(Rig& rig, int milliseconds);

// Adds "events." to the id, and the scaling kernel unless there is another.
void add(Catalog& catalog, ProbeInfo info, void (*body)(Rig&));

void add_ordering(Catalog& catalog);
void add_signals(Catalog& catalog);
void add_timing(Catalog& catalog);

}  // namespace clprobe::probes::events
