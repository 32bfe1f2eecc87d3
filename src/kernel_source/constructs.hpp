#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kernel_source/outline.hpp"

namespace clprobe::kernel_source {

struct Occurrence {
  std::string file;
  std::size_t line = 0;
  // Of a call: the scalar and vector types among its arguments. None if that is not known.
  std::set<std::string> types;
};

// Where kernels hold what, by: a word that they do not define ("double4"), a call of one ("sin("),
// a string in its quotes, or a shape of code ("barrier-in-loop"). docs/adding-a-probe.md lists the
// shapes.
using Constructs = std::map<std::string, std::vector<Occurrence>, std::less<>>;

Constructs constructs_in(const Outline& outline, std::string_view kernel = "");

}  // namespace clprobe::kernel_source
