#pragma once

#include <memory>

#include "printf.hpp"

namespace clprobe::probes::printing {

// One call. It prints between "<" and ">\n", so that padding shows and a driver's chatter cannot
// stand in for it.
struct Printing {
  std::string format;     // as it is written in OpenCL C
  std::string arguments;  // these may use `one`
  std::string expected;
  // What else the specification allows. One that ends in "(" may go on in any way.
  text::Strings alternatives;
};

// Probes whose calls are written into one kernel, which chooses among them at run time.
class FormatProgram {
 public:
  FormatProgram(Catalog& catalog, const std::string& name, bool newest_standard = false);

  // Fills in the probe's link and its kernel, whose parts may name "fp64" or "fp16".
  // `advised` follows the probe's advice, and is its workaround.
  void add(ProbeInfo info, std::vector<Printing> calls, std::vector<Printing> advised = {});

 private:
  // Returns the body that makes the calls.
  std::function<void(Fixture&)> include(const std::string& section, std::vector<Printing> calls);

  Catalog& catalog_;
  bool newest_standard_;
  std::shared_ptr<std::string> sections_;
  Source source_;
  cl_int choices_ = 0;
};

}  // namespace clprobe::probes::printing
