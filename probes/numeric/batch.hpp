#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "numeric/types.hpp"
#include "probe/fixture.hpp"

// What a numeric probe computes, from which inputs, and which results it accepts.
namespace clprobe::numeric {

inline constexpr std::array<const char*, 3> operand_names{"x", "y", "z"};

// One way to write an operation, with the types that it takes and gives.
struct Form {
  std::string expression;  // of x, y and z. One that names `out` stores its own result
  std::vector<Shape> operands;
  Shape result;
  std::string setup;    // statements that come before it
  std::string wording;  // for people, where the expression does not name its operands
  bool mixes_lanes = false;
  bool is_apart = false;  // it does not share its loads with the usual forms of its types

  // The type by which people know this form.
  std::string label() const;
  bool uses_long() const;
  // The kernel's statements, of which forms with the same types share the first and the last.
  std::string loading() const;
  std::string computing() const;
  std::string storing() const;
  // All three, with the arguments `out` and one for each operand.
  std::string as_kernel(const std::string& name) const;
};

// How many of x, y and z it takes.
std::size_t arity_of(const std::string& expression);

struct Answer {
  AnyOf<Bits> allowed;
  std::optional<Real> exact;  // given where the error is to be measured
  bool is_edge_case = false;  // of a math function, for which no error is allowed
};

Answer exactly(Bits value);
Answer anything(const Type& type);

// The operands and answers of consecutive work-items, lane after lane.
struct Batch {
  std::array<std::vector<Bits>, 3> operands;
  std::vector<Answer> answers;
  bool is_only_advisable = false;  // the specification does not demand these answers
  // Records what the results show, whether or not they are allowed.
  std::function<void(Fixture&, const std::vector<Bits>&)> measure;

  std::size_t items(const Form& form) const { return answers.size() / form.result.width; }
  Batch slice(const Form& form, std::size_t first_item, std::size_t count = 1) const;
  // The expression of one answer, with its operands filled in.
  std::string describe(const Form& form, std::size_t answer) const;
};

using Tuple = std::array<Bits, 3>;
// Allows nothing for an input that is to be left out.
using Oracle = std::function<Answer(const Tuple&)>;

// For an operation that treats each lane apart. A scalar beside vectors serves all the lanes.
Batch lane_by_lane(const Form& form, const std::vector<Tuple>& inputs, const Oracle& oracle);

// Every way to take one value from each list.
std::vector<Tuple> combinations(const std::vector<std::vector<Bits>>& lists);

}  // namespace clprobe::numeric
