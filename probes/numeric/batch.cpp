#include "numeric/batch.hpp"

#include <algorithm>
#include <cmath>

#include "text/format.hpp"
#include "text/strings.hpp"

namespace clprobe::numeric {
namespace {

constexpr std::array<const char*, 3> buffer_names{"a", "b", "c"};

// Vectors of three are packed, so that no buffer has padding. They go lane by lane, so that a
// fault in vload3 or vstore3 is not blamed on every operation.
std::string load(const Shape& shape, const char* buffer) {
  if (shape.width != 3) return text::format("((global const {}*){})[i]", shape.name(), buffer);
  const auto lanes = text::format("((global const {}*){})", shape.type.name, buffer);
  return text::format("({0})({1}[3 * i], {1}[3 * i + 1], {1}[3 * i + 2])", shape.name(), lanes);
}

std::string store(const Shape& shape) {
  if (shape.width != 3) return text::format("    ((global {}*)out)[i] = result;\n", shape.name());
  std::string lines;
  for (int lane = 0; lane < shape.width; ++lane) {
    lines +=
        text::format("    ((global {0}*)out)[3 * i + {1}] = result.s{1};\n", shape.type.name, lane);
  }
  return lines;
}

bool stores_itself(const Form& form) { return text::contains_word(form.expression, "out"); }

template <class T>
std::vector<T> nth_group(const std::vector<T>& values, std::size_t index, int width,
                         std::size_t count = 1) {
  const auto* first = values.data() + index * width;
  return {first, first + count * width};
}

std::string describe_lanes(const Type& type, const std::vector<Bits>& lanes) {
  text::Strings values;
  for (const auto lane : lanes) {
    values.push_back(describe_element(lane & type.mask(), type.element()));
  }
  return lanes.size() == 1 ? values.front() : "(" + text::join(values, ", ") + ")";
}

}  // namespace

std::string Form::label() const {
  for (const auto& operand : operands) {
    if (operand.width == result.width || mixes_lanes) return operand.name();
  }
  return result.name();
}

bool Form::uses_long() const {
  const auto is_long = [](const Shape& shape) { return shape.type == i64 || shape.type == u64; };
  return is_long(result) || std::any_of(operands.begin(), operands.end(), is_long);
}

std::string Form::loading() const {
  std::string lines;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    if (!text::contains_word(setup + expression, operand_names[k])) continue;
    lines += text::format("    {} {} = {};\n", operands[k].name(), operand_names[k],
                          load(operands[k], buffer_names[k]));
  }
  return stores_itself(*this) ? lines : lines + text::format("    {} result = 0;\n", result.name());
}

std::string Form::computing() const {
  const auto statement = (stores_itself(*this) ? "" : "result = ") + expression + ";";
  return setup.empty() ? statement : text::format("{{ {} {} }}", setup, statement);
}

std::string Form::storing() const { return stores_itself(*this) ? "" : store(result); }

std::string Form::as_kernel(const std::string& name) const {
  std::string parameters = "global void* out";
  for (std::size_t k = 0; k < operands.size(); ++k)
    parameters += text::format(", global const void* {}", buffer_names.at(k));
  return text::format("kernel void {}({}) {{\n    size_t i = get_global_id(0);\n{}    {}\n{}}}\n",
                      name, parameters, loading(), computing(), storing());
}

std::size_t arity_of(const std::string& expression) {
  auto count = operand_names.size();
  while (count > 0 && !text::contains_word(expression, operand_names[count - 1])) --count;
  return count;
}

Answer exactly(Bits value) { return {{{value, value}}}; }

Answer anything(const Type& type) {
  if (!type.is_float()) return {{{type.lowest(), type.highest()}}};
  const auto nan = type.encode(NAN);
  return {{{type.encode(-HUGE_VALL), type.encode(HUGE_VALL)}, {nan, nan}}};
}

Batch Batch::slice(const Form& form, std::size_t first_item, std::size_t count) const {
  Batch part{.answers = nth_group(answers, first_item, form.result.width, count)};
  for (std::size_t k = 0; k < form.operands.size(); ++k) {
    part.operands[k] = nth_group(operands[k], first_item, form.operands[k].width, count);
  }
  return part;
}

std::string Batch::describe(const Form& form, std::size_t answer) const {
  const auto lane = answer % form.result.width;
  auto words = form.wording.empty() ? form.expression : form.wording;
  for (std::size_t k = 0; k < form.operands.size(); ++k) {
    const auto& [type, width] = form.operands[k];
    auto lanes = nth_group(operands[k], answer / form.result.width, width);
    // One lane can spoil another, so a short vector is shown whole.
    const bool is_short = form.operands.size() == 1 && width <= 4;
    if (!form.mixes_lanes && !is_short) lanes = {lanes[lane % width]};
    words = text::replace_word(words, operand_names[k], describe_lanes(type, lanes));
  }
  return form.result.width == 1 ? words : text::format("{} in lane {}", words, lane);
}

Batch lane_by_lane(const Form& form, const std::vector<Tuple>& inputs, const Oracle& oracle) {
  std::vector<std::pair<Tuple, Answer>> rows;
  for (const auto& input : inputs) {
    auto answer = oracle(input);
    if (!answer.allowed.empty()) rows.emplace_back(input, std::move(answer));
  }
  const auto width = static_cast<std::size_t>(form.result.width);
  Batch batch;
  for (std::size_t i = 0; i < rows.size() || i % width != 0; ++i) {
    const auto& [own_input, own_answer] = rows[i % rows.size()];
    auto input = own_input;
    for (std::size_t k = 0; k < form.operands.size(); ++k) {
      if (form.operands[k].width == 1 && i % width != 0) {
        input[k] = batch.operands[k].back();
      } else {
        batch.operands[k].push_back(input[k]);
      }
    }
    auto answer = input == own_input ? own_answer : oracle(input);
    batch.answers.push_back(answer.allowed.empty() ? anything(form.result.type) : answer);
  }
  return batch;
}

std::vector<Tuple> combinations(const std::vector<std::vector<Bits>>& lists) {
  std::vector<Tuple> tuples(1);
  for (std::size_t k = 0; k < lists.size(); ++k) {
    std::vector<Tuple> longer;
    for (auto tuple : tuples) {
      for (const auto value : lists[k]) {
        tuple[k] = value;
        longer.push_back(tuple);
      }
    }
    tuples = std::move(longer);
  }
  return tuples;
}

}  // namespace clprobe::numeric
