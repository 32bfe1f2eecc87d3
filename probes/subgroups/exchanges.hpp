#pragma once

#include <functional>
#include <optional>

#include "teams.hpp"

namespace clprobe::probes {

// What one work-item can know, under the names that the kernel has for it.
struct Item {
  const std::vector<cl_uint>& team;  // each lane's `x`
  cl_uint lane;
  cl_uint n;
  cl_uint full_size;

  cl_uint size() const { return static_cast<cl_uint>(team.size()); }
  // None for a lane that the team does not have.
  std::optional<cl_uint> x_of(cl_uint other) const {
    return other < size() ? std::optional(team[other]) : std::nullopt;
  }
};

// An expression of OpenCL C, and its value. That is none where it is not defined.
struct Answer {
  std::string expression;
  std::function<std::optional<cl_uint>(const Item&)> model;
};

struct Exchange {
  std::string id;
  std::string summary;
  std::vector<Answer> answers;
  std::string extension;
  text::Strings after;      // without "subgroups."
  std::string preparation;  // statements that come first
  std::string condition;    // only the work-items that meet it take part
  Extent group = usual_team_group;
  std::string anchor;  // in the specification, if it is not the scope's own
};

void add_exchanges(Catalog& catalog, const Scope& scope, const std::vector<Exchange>& exchanges);

// Those that both scopes have.
std::vector<Exchange> common_exchanges(const Scope& scope);

}  // namespace clprobe::probes
