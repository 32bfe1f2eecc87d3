#include "fuzz/source_text.hpp"

#include <algorithm>

#include "fuzz/interpreter.hpp"
#include "fuzz/printer.hpp"
#include "text/format.hpp"

namespace clprobe::fuzz {
namespace {

// The shortest start of the values that repeats to give them all.
std::string value_list(const std::vector<Bits>& lanes, std::size_t count, const Shape& shape) {
  const auto lane = [&](std::size_t i) { return lanes[i % lanes.size()]; };
  const auto repeats = [&](std::size_t period) {
    for (auto i = period; i < count; ++i) {
      if (lane(i) != lane(i - period)) return false;
    }
    return true;
  };
  const auto width = static_cast<std::size_t>(shape.width);
  const auto listed = repeats(1) ? 1 : repeats(width) ? width : count;
  text::Strings words(listed < count ? 1 : 0, "repeat");
  for (std::size_t i = 0; i < listed; ++i) {
    words.push_back(shape.type.is_float()    ? text::format("{}", as_double(lane(i)))
                    : shape.type.is_signed() ? std::to_string(static_cast<std::int64_t>(lane(i)))
                                             : std::to_string(lane(i)));
  }
  return text::join(words, " ");
}

std::string test_section(const Program& program, const Inputs& inputs, const std::string& name) {
  text::Strings global;
  text::Strings local;
  for (std::size_t i = 0; i < program.dimensions; ++i) {
    global.push_back(std::to_string(program.group.at(i) * program.groups.at(i)));
    local.push_back(std::to_string(program.group.at(i)));
  }
  auto section = text::format(
      "\n[test]\nkernel_name: {}\n{}global_size: {}\nlocal_size: {}\n", name,
      program.dimensions == 1 ? "" : text::format("dimensions: {}\n", program.dimensions),
      text::join(global, " "), text::join(local, " "));
  const auto outputs = interpret(program, inputs);
  std::size_t index = 0;
  for (const auto number : parameters_of(program)) {
    const auto& shape = program.variables[number].shape;
    const auto space = program.variables[number].space;
    const auto count = program.items() * shape.width;
    const auto buffer = text::format("{} buffer {}[{}]", index, shape.name(), program.items());
    if (space == Variable::Space::argument) {
      section += text::format("arg_in:  {} {} {}\n", index, shape.name(),
                              value_list(inputs[number], 1, shape));
    } else if (space == Variable::Space::input) {
      section += text::format("arg_in:  {} {}\n", buffer, value_list(inputs[number], count, shape));
    } else {
      const auto& output = outputs.at(number);
      if (output.needs_zeros) section += text::format("arg_in:  {} repeat 0\n", buffer);
      section += text::format("arg_out: {} {}\n", buffer, value_list(output.lanes, count, shape));
    }
    ++index;
  }
  return section;
}

}  // namespace

KernelText kernel_text(const Program& program, const std::string& name) {
  KernelText kernel{.source = source_of(program, name)};
  for (const auto& inputs : program.launches) kernel.tests += test_section(program, inputs, name);
  for_each_expression(program.body, [&](const Expression& part) {
    const auto& type = part.shape.type;
    kernel.needs_long |= type.bits == 64 && !type.is_float();
    kernel.needs_double |= type == numeric::f64;
    kernel.needs_opencl_c_1_2 |= part.operation == &operation_named("popcount");
  });
  return kernel;
}

std::string test_file_of(std::span<const KernelText> kernels) {
  const auto any = [&](bool KernelText::*need) {
    return std::any_of(kernels.begin(), kernels.end(), std::mem_fn(need));
  };
  const bool has_double = any(&KernelText::needs_double);
  auto file = text::format("/*!\n[config]\nclc_version_min: {}\nclc_version_max: 12\n{}",
                           any(&KernelText::needs_opencl_c_1_2) ? 12 : 11,
                           has_double ? "require_device_extensions: cl_khr_fp64\n" : "");
  for (const auto& kernel : kernels) file += kernel.tests;
  file += has_double ? "!*/\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "!*/\n";
  for (const auto& kernel : kernels) file += kernel.source;
  return file;
}

}  // namespace clprobe::fuzz
