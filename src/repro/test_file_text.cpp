#include "repro/test_file_text.hpp"

#include <algorithm>
#include <map>

#include "launch/values.hpp"
#include "launch/words.hpp"
#include "launch/writer.hpp"
#include "opencl/variables.hpp"
#include "repro/reproducer.hpp"
#include "repro/trace_slice.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

using trace::no_variable;
using trace::VariableId;

launch::Data data_of(const ElementType& type, std::string_view bytes) {
  if (type.kind == ElementType::Kind::other)
    throw NotExpressible("one of its arguments is not made of numbers");
  return launch::listing({type}, bytes);
}

// The middle of each interval, and a tolerance that reaches the ends of the widest.
launch::Data expected_data(const trace::ExpectValues& expectation) {
  const auto& type = expectation.type;
  const auto& bounds = expectation.allowed.front();
  const auto is_other = [&](const Bounds& other) {
    return other.low != bounds.low || other.high != bounds.high;
  };
  if (std::any_of(expectation.allowed.begin(), expectation.allowed.end(), is_other))
    throw NotExpressible("it allows several answers");
  auto data = data_of(type, bounds.low);
  auto& middles = data.listed;
  const auto highs = data_of(type, bounds.high).listed;
  auto& ulps = data.tolerance.steps;
  for (std::size_t i = 0; i < middles.size(); ++i) {
    const auto [least, most] = std::minmax({middles[i], highs[i]});
    if (least == most) continue;
    if (type.kind != ElementType::Kind::floating || (least ^ most) >> (8 * type.size - 1) != 0)
      throw NotExpressible("it allows a range of answers");
    middles[i] = least + (most - least) / 2;
    ulps = std::max(ulps, most - middles[i]);
  }
  return data;
}

// Follows the trace as a driver would, and keeps what a test file needs.
class TracedLaunch {
 public:
  explicit TracedLaunch(const trace::Trace& steps) {
    for (const auto& step : steps) std::visit([&](const auto& each) { follow(each); }, step);
    if (program_.program.content.empty()) throw NotExpressible("it builds no source");
  }

  std::string file_text() const {
    if (!is_launched_) return launch::text_for(program_, {});
    auto test = launch_;
    for (const auto& [index, given] : arguments_) {
      auto& argument = test.arguments.emplace_back(
          given.buffer == no_variable ? given.other : buffer_argument(buffers_.at(given.buffer)));
      argument.index = index;
    }
    return launch::text_for(program_, {&test, 1});
  }

 private:
  struct Buffer {
    const trace::Declare* contents = nullptr;
    const trace::ExpectValues* expectation = nullptr;
  };
  struct KernelArgument {
    launch::TestArgument other;  // of a value, or of local memory
    VariableId buffer = no_variable;
  };

  const trace::Declare& declared(const trace::Operand& operand) const {
    const auto found = declarations_.find(operand.variable);
    if (found == declarations_.end() || text::contains(operand.text, "+"))
      throw NotExpressible("one of its buffers is not plain");
    return *found->second;
  }

  std::string string_in(const trace::Operand& operand) const {
    if (operand.variable == no_variable) return operand.is_string ? operand.text : "";
    const auto& holder = declared(operand);
    return holder.items.empty() ? holder.bytes.substr(0, holder.bytes.find('\0'))
                                : string_in(holder.items.front());
  }

  void follow(const trace::Declare& declaration) { declarations_[declaration.id] = &declaration; }
  static void follow(const trace::Untraceable& step) { throw NotExpressible(step.why); }
  static void follow(const trace::Store& /*store*/) {
    throw NotExpressible("the host changes its data");
  }
  static void follow(const auto& /*marker*/) {}

  void follow(const trace::ExpectValues& expectation) {
    const auto origin = read_from_.find(expectation.values.variable);
    if (origin == read_from_.end()) throw NotExpressible("it does not check a kernel's output");
    const auto count = expectation.allowed.front().low.size() / expectation.type.size;
    auto& buffer = buffers_.at(origin->second);
    const bool is_whole = expectation.values.text == "$" &&
                          buffer.contents->type.size == expectation.type.size &&
                          count + guard_elements >= buffer.contents->count;
    if (!is_whole) throw NotExpressible("it stopped at a part of the output");
    buffer.expectation = &expectation;
  }

  void follow(const trace::Call& call) {
    const auto& name = call.function;
    const auto& given = call.arguments;
    if (name == "clCreateProgramWithSource" && program_.program.content.empty() &&
        given.at(1).text == "1") {
      program_.program.content = string_in(given.at(2));
    } else if (name == "clBuildProgram") {
      program_.options = string_in(given.at(3));
    } else if (name == "clCreateKernel" && !is_launched_) {
      launch_.kernel = string_in(given.at(1));
    } else if (name == "clCreateBuffer") {
      buffers_[call.result] = {&declared(given.at(3))};
    } else if (name == "clSetKernelArg") {
      arguments_[number_in(given.at(1))] = argument_of(given.at(2), given.at(3));
    } else if (name == "clEnqueueNDRangeKernel" && !is_launched_) {
      is_launched_ = true;
      launch_.dimensions = number_in(given.at(2));
      launch_.offset = sizes(given.at(3));
      launch_.global = sizes(given.at(4));
      launch_.local = sizes(given.at(5));
    } else if (name == "clEnqueueReadBuffer" && given.at(3).text == "0" &&
               buffers_.contains(given.at(1).variable)) {
      read_from_[given.at(5).variable] = given.at(1).variable;
    } else if (!text::has({"clCreateContext", "clCreateCommandQueue", "clFinish"}, name)) {
      throw NotExpressible("it does more than launch one kernel");
    }
  }

  static std::size_t number_in(const trace::Operand& operand) {
    if (operand.variable != no_variable) throw NotExpressible("it works out a size as it runs");
    return launch::parse_count(operand.text, SIZE_MAX);
  }

  std::vector<std::size_t> sizes(const trace::Operand& operand) const {
    if (operand.variable == no_variable) return {};
    std::vector<std::size_t> numbers;
    for (const auto& item : declared(operand).items) numbers.push_back(number_in(item));
    return numbers;
  }

  KernelArgument argument_of(const trace::Operand& size, const trace::Operand& value) const {
    if (value.variable == no_variable) {
      return {{.kind = launch::TestArgument::Kind::buffer,
               .input = launch::Data{
                   {element_type<cl_uchar>()}, number_in(size), launch::Data::Fill::null}}};
    }
    if (buffers_.contains(value.variable)) return {.buffer = value.variable};
    // An array stands for a vector as well as for a struct.
    const auto& holder = declared(value);
    return {{.input = data_of(holder.type, holder.bytes)}};
  }

  static launch::TestArgument buffer_argument(const Buffer& buffer) {
    const auto& [contents, expectation] = buffer;
    const auto& type = contents->type;
    launch::TestArgument argument{.kind = launch::TestArgument::Kind::buffer};
    if (!contents->bytes.empty()) {
      argument.input = data_of(type, contents->bytes);
    } else if (expectation == nullptr) {
      argument.input = data_of(type, std::string(contents->count * type.size, '\0'));
    }
    if (expectation != nullptr) argument.expected = expected_data(*expectation);
    return argument;
  }

  std::map<VariableId, const trace::Declare*> declarations_;
  std::map<VariableId, Buffer> buffers_;
  std::map<VariableId, VariableId> read_from_;  // by the host's array
  std::map<std::size_t, KernelArgument> arguments_;
  launch::TestProgram program_;
  launch::Launch launch_;  // without its arguments
  bool is_launched_ = false;
};

}  // namespace

std::string render_test_file(const trace::Trace& steps, const DeviceReport& device,
                             const Result& result) try {
  const auto essential = essential_steps(steps, result);
  return reproducer_heading(device, result, "Run it with 'clprobe run FILE.cl'.") +
         TracedLaunch(essential).file_text();
} catch (const launch::Malformed& limit) {
  throw NotExpressible(limit.what());
}

}  // namespace clprobe
