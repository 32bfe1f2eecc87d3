#pragma once

#include "steps.hpp"

namespace clprobe::probes::events {

// A queue of its own, on which a kernel scales one buffer in place. The result tells how many
// launches have run, and launches that overlap lose a step.
class Bench {
 public:
  explicit Bench(Fixture& test, Named properties = NAMED(0));

  const Queue& queue() const { return queue_; }
  const Memory& buffer() const { return buffer_; }
  const Kernel& kernel() const { return kernel_; }
  Event launch(const std::vector<Operand>& wait_list = {});
  void finish();
  // Waits for the queue to drain.
  void expect_launches(std::size_t count);

 private:
  Fixture& test_;
  Queue queue_;
  Memory buffer_;
  Kernel kernel_;
};

Host<cl_int> status_of(Fixture& test, const Event& event);
void expect_complete(Fixture& test, const Event& event, const std::string& what);
// Gives the command three seconds to complete or fail, without waiting for it in the driver.
Host<cl_int> polled_status_of(Fixture& test, const Event& event);
void nap(Fixture& test, int milliseconds);

// Adds "events." to the id, and the scaling kernel unless there is another.
void add(Catalog& catalog, ProbeInfo info, void (*body)(Fixture&));

Event new_gate(Fixture& test);
void open_gate(Fixture& test, const Event& gate);

void add_failures(Catalog& catalog);
void add_lifetimes(Catalog& catalog);
void add_ordering(Catalog& catalog);
void add_signals(Catalog& catalog);
void add_timing(Catalog& catalog);

}  // namespace clprobe::probes::events
