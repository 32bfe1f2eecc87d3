#pragma once

#include "recorder/ledger.hpp"

namespace clprobe::recorder {

// Notes the released handles among the arguments of one call, before the driver can crash on them.
class HandleCheck {
 public:
  explicit HandleCheck(const recording::CallName& call) : call_(call) {}

  void use(Object object);
  void release(Object object);
  void set_argument(Driver& driver, cl_kernel kernel, cl_uint index, std::size_t size,
                    const void* value);
  // A kernel does not keep its arguments alive.
  void launch(cl_command_queue queue, cl_kernel kernel);
  void end(cl_int status);
  bool has_found_mistake() const { return has_found_mistake_; }

 private:
  void note(recording::HostMistake mistake, Object object);

  const recording::CallName& call_;
  bool has_found_mistake_ = false;  // that is certain
  Object doubted_;
  std::atomic<std::int64_t>* doubt_ = nullptr;
};

// From now on such objects may be made unseen, perhaps at the address of one that is gone. So a
// call that succeeds clears a handle.
void doubt_handles_of(ObjectKind kind);
bool are_handles_doubted(ObjectKind kind);

}  // namespace clprobe::recorder
