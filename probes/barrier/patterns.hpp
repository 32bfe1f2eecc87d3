#pragma once

#include <functional>

#include "probe/kit.hpp"

namespace clprobe::probes {

// The host's model of one work-group of the kernels that are built on kernels/barrier/steps.cl.
struct Team {
  cl_uint group;
  cl_uint n;
  std::vector<cl_uint> values;  // each work-item's `v`

  void step(cl_uint k);
  void steps(cl_uint count);
  // Gives each work-item a new value.
  void each(const std::function<cl_uint(cl_uint v, cl_uint me)>& next);
  void triple();
  void add_ids();
};

// Some drivers compile a group of one in a way of its own, with faults of its own.
enum class Company : std::uint8_t { any, several, alone };

// A way of using barriers, as a kernel and as its model.
struct Pattern {
  std::string id;
  std::string summary;
  const char* kernel;
  void (*model)(Team&);
  text::Strings after;
  std::vector<Need> needs;
  text::Strings parts;
  bool newest_standard = false;
  Company company = Company::any;
  bool ragged = false;  // the last group is smaller
  std::string subject;
};

// What all the groups' inputs are taken from. None is 0.
std::vector<cl_uint> pattern_inputs(std::size_t count);

void add_patterns(Catalog& catalog, const Source& source, const std::string& advice,
                  const std::vector<Pattern>& patterns);

void add_barrier_control_flow(Catalog& catalog);
void add_barrier_data(Catalog& catalog);

}  // namespace clprobe::probes
