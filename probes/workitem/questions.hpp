#pragma once

#include <array>

#include "probe/kit.hpp"

namespace clprobe::probes {

// How the kernel comes by the index of its k-th question, and which index that makes.
struct Indexing {
  const char* name;
  const char* rule;
  std::array<cl_uint, 3> indices;
  bool varies = false;

  cl_uint index(std::size_t k, std::size_t slot) const {
    return indices.at(varies ? (k + slot) % 3 : k);
  }
};
inline constexpr Indexing constant{"constant", "k", {0, 1, 2}};
inline constexpr Indexing run_time{"at_run_time", "range[6 + k]", {0, 1, 2}};
inline constexpr Indexing varying{"varying", "range[6 + (k + slot) % 3]", {0, 1, 2}, true};
inline constexpr Indexing constant_beyond{"beyond", "k + 3", {3, 4, 5}};
inline constexpr Indexing run_time_beyond{run_time.name, run_time.rule, {3, 4, CL_UINT_MAX}};

// What the work-item functions answer in one launch.
struct Question {
  text::Strings functions;
  Range range;
  Indexing indexing = constant;
  std::vector<std::size_t> asked{0, 1, 2};  // which of the three indices count
  const char* kernel = nullptr;             // if not the one that is written for the indexing
};

// The kernel, and the version of the language that it needs, follow from the question.
void add_question(Catalog& catalog, ProbeInfo info, const Question& question);
// The plain test of each function.
void add_function_controls(Catalog& catalog);

}  // namespace clprobe::probes
