#pragma once

#include "recorder/transfers.hpp"

namespace clprobe::recorder {

// Looks for mistakes of the host around one call.
class HostCall {
 public:
  template <auto Member>
  HostCall(Call<Member> call, Driver& driver, const recording::CallName& name, auto... arguments)
      : driver_(driver), name_(name), check_(name) {
    begin_call(name);
    note_references(call, driver, check_, arguments...);
    command_ = before_transfers(call, driver, arguments...);
  }

  template <auto Member>
  void end(Call<Member> call, auto result, cl_int status, auto... arguments) {
    check_.end(status);
    note_results(call, driver_, name_, result, status, arguments...);
    after_transfers(call, driver_, command_, result, status, arguments...);
    end_call();
    count_call_for_piles();
  }

  bool has_released_handle() const { return check_.has_found_mistake(); }

 private:
  Driver& driver_;
  const recording::CallName& name_;
  HandleCheck check_;
  std::optional<Command> command_;
};

struct UncheckedCall {
  explicit UncheckedCall(auto&&... /*any*/) {}
  void end(auto... /*any*/) const {}
  static bool has_released_handle() { return false; }
};

// After the program's own handlers and destructors.
void look_at_exit();

// The program has looked up a function whose calls these checks do not see.
void note_extension_for_host(std::string_view name);

}  // namespace clprobe::recorder
