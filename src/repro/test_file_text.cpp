#include "repro/test_file_text.hpp"

#include <algorithm>
#include <map>

#include "repro/reproducer.hpp"
#include "repro/trace_slice.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using trace::no_variable;
using trace::VariableId;

// The value as a test file spells it.
std::string listed_number(std::uint64_t bits, const ElementType& type) {
  if (type.kind == ElementType::Kind::floating)
    return text::format("{}", floating_value(bits, type));
  return type.kind == ElementType::Kind::signed_integer ? std::to_string(signed_value(bits, type))
                                                        : std::to_string(bits);
}

std::string listed_numbers(const std::vector<std::uint64_t>& values, const ElementType& type) {
  text::Strings words;
  for (const auto bits : values) words.push_back(listed_number(bits, type));
  if (words.size() > 1 &&
      std::count(words.begin(), words.end(), words.front()) == std::ssize(words))
    return "repeat " + words.front();
  return text::join(text::wrapped(text::join(words, " "), 80), " \\\n         ");
}

std::vector<std::uint64_t> elements_in(std::string_view bytes, const ElementType& type) {
  std::vector<std::uint64_t> values(bytes.size() / type.size);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = element_bits(bytes, type, i);
  return values;
}

std::string name_in_kernels(const ElementType& type) {
  if (type.kind == ElementType::Kind::other || !type.name.starts_with("cl_"))
    throw NotExpressible("one of its arguments is not made of numbers");
  return type.name.substr(3);
}

// The middle of each interval, and a tolerance that reaches the ends of the widest.
std::string expected_numbers(const trace::ExpectValues& expectation) {
  const auto& type = expectation.type;
  const auto& bounds = expectation.allowed.front();
  const auto is_other = [&](const Bounds& other) {
    return other.low != bounds.low || other.high != bounds.high;
  };
  if (std::any_of(expectation.allowed.begin(), expectation.allowed.end(), is_other))
    throw NotExpressible("it allows several answers");
  auto middles = elements_in(bounds.low, type);
  const auto highs = elements_in(bounds.high, type);
  std::uint64_t ulps = 0;
  for (std::size_t i = 0; i < middles.size(); ++i) {
    const auto [least, most] = std::minmax({middles[i], highs[i]});
    if (least == most) continue;
    if (type.kind != ElementType::Kind::floating || (least ^ most) >> (8 * type.size - 1) != 0)
      throw NotExpressible("it allows a range of answers");
    middles[i] = least + (most - least) / 2;
    ulps = std::max(ulps, most - middles[i]);
  }
  return listed_numbers(middles, type) + (ulps == 0 ? "" : text::format(" tolerance {} ulp", ulps));
}

// Follows the trace as a driver would, and keeps what a test file needs.
class TracedLaunch {
 public:
  explicit TracedLaunch(const trace::Trace& steps) {
    for (const auto& step : steps) std::visit([&](const auto& each) { follow(each); }, step);
    if (source_.empty()) throw NotExpressible("it builds no source");
  }

  std::string file_text() const {
    auto header = "/*!\n[config]\n" + (options_.empty() ? "" : "build_options: " + options_ + "\n");
    // Without a -cl-std, drivers take OpenCL C 1.x.
    if (!text::contains(options_, "-cl-std")) header += "clc_version_max: 12\n";
    if (!range_.empty()) header += "\n[test]\nkernel_name: " + kernel_ + "\n" + range_;
    for (const auto& [index, argument] : arguments_) {
      if (!range_.empty()) header += argument_lines(index, argument);
    }
    return header + "!*/\n" + source_;
  }

 private:
  struct Buffer {
    const trace::Declare* contents = nullptr;
    const trace::ExpectValues* expectation = nullptr;
  };
  struct KernelArgument {
    std::string words;  // of a value, or of local memory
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
    if (name == "clCreateProgramWithSource" && source_.empty() && given.at(1).text == "1") {
      source_ = string_in(given.at(2));
    } else if (name == "clBuildProgram") {
      options_ = string_in(given.at(3));
    } else if (name == "clCreateKernel" && range_.empty()) {
      kernel_ = string_in(given.at(1));
    } else if (name == "clCreateBuffer") {
      buffers_[call.result] = {&declared(given.at(3))};
    } else if (name == "clSetKernelArg") {
      arguments_[std::stoul(given.at(1).text)] = argument_of(given.at(2).text, given.at(3));
    } else if (name == "clEnqueueNDRangeKernel" && range_.empty()) {
      range_ = "dimensions: " + given.at(2).text + "\n" + sizes("global_size", given.at(4)) +
               sizes("local_size", given.at(5)) + sizes("global_offset", given.at(3));
    } else if (name == "clEnqueueReadBuffer" && given.at(3).text == "0" &&
               buffers_.contains(given.at(1).variable)) {
      read_from_[given.at(5).variable] = given.at(1).variable;
    } else if (!text::has({"clCreateContext", "clCreateCommandQueue", "clFinish"}, name)) {
      throw NotExpressible("it does more than launch one kernel");
    }
  }

  std::string sizes(const char* key, const trace::Operand& operand) const {
    if (operand.variable == no_variable) return "";
    text::Strings numbers;
    for (const auto& item : declared(operand).items) numbers.push_back(item.text);
    return text::format("{}: {}\n", key, text::join(numbers, " "));
  }

  KernelArgument argument_of(const std::string& size, const trace::Operand& value) const {
    if (value.variable == no_variable) return {text::format("buffer uchar[{}] NULL", size)};
    if (buffers_.contains(value.variable)) return {.buffer = value.variable};
    const auto& [id, stem, type, form, count, bytes, items] = declared(value);
    text::Strings words{name_in_kernels(type) + (count > 1 ? std::to_string(count) : "")};
    for (const auto bits : elements_in(bytes, type)) words.push_back(listed_number(bits, type));
    return {text::join(words, " ")};
  }

  std::string argument_lines(std::size_t index, const KernelArgument& argument) const {
    if (argument.buffer == no_variable)
      return text::format("arg_in:  {} {}\n", index, argument.words);
    const auto& [contents, expectation] = buffers_.at(argument.buffer);
    const auto& type = contents->type;
    const auto head = [&](const char* key, const ElementType& of, std::size_t count) {
      return text::format("{} {} buffer {}[{}] ", key, index, name_in_kernels(of), count);
    };
    std::string lines;
    if (!contents->bytes.empty()) {
      lines = head("arg_in: ", type, contents->bytes.size() / type.size) +
              listed_numbers(elements_in(contents->bytes, type), type) + "\n";
    } else if (expectation == nullptr) {
      lines = head("arg_in: ", type, contents->count) + "repeat 0\n";
    }
    if (expectation == nullptr) return lines;
    return lines +
           head("arg_out:", expectation->type,
                expectation->allowed.front().low.size() / type.size) +
           expected_numbers(*expectation) + "\n";
  }

  std::map<VariableId, const trace::Declare*> declarations_;
  std::map<VariableId, Buffer> buffers_;
  std::map<VariableId, VariableId> read_from_;  // by the host's array
  std::map<std::size_t, KernelArgument> arguments_;
  std::string source_;
  std::string options_;
  std::string kernel_;
  std::string range_;
};

}  // namespace

std::string render_test_file(const trace::Trace& steps, const DeviceReport& device,
                             const Result& result) {
  const auto essential = essential_steps(steps, result);
  return reproducer_heading(device, result, "Run it with 'clprobe run FILE.cl'.") +
         TracedLaunch(essential).file_text();
}

}  // namespace clprobe
