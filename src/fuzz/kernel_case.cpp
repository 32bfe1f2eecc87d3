#include "fuzz/kernel_case.hpp"

#include <algorithm>

#include "fuzz/interpreter.hpp"
#include "fuzz/printer.hpp"
#include "launch/keywords.hpp"
#include "launch/words.hpp"
#include "launch/writer.hpp"

namespace clprobe::fuzz {
namespace {

// Too few lanes are repeated.
launch::Data data_from(const std::vector<Bits>& lanes, const Shape& shape, std::size_t count) {
  launch::Data data{launch::type_named(Shape{shape.type}.name()).value(), count};
  data.type.width = static_cast<std::size_t>(shape.width);
  for (std::size_t i = 0; i < count * data.type.width; ++i) {
    const auto lane = lanes[i % lanes.size()];
    data.listed.push_back(shape.type.is_float()
                              ? launch::nearest_float(as_double(lane), data.type.scalar)
                              : lane & shape.type.mask());
  }
  return data;
}

launch::Launch launch_of(const Program& program, const Inputs& inputs, const std::string& name) {
  launch::Launch test{.kernel = name, .dimensions = program.dimensions, .global = {}};
  for (std::size_t i = 0; i < program.dimensions; ++i) {
    test.global.push_back(program.group.at(i) * program.groups.at(i));
    test.local.push_back(program.group.at(i));
  }
  const auto outputs = interpret(program, inputs);
  for (const auto number : parameters_of(program)) {
    const auto& shape = program.variables[number].shape;
    const auto space = program.variables[number].space;
    launch::TestArgument argument{test.arguments.size(), launch::TestArgument::Kind::buffer};
    if (space == Variable::Space::argument) {
      argument.kind = launch::TestArgument::Kind::value;
      argument.input = data_from(inputs[number], shape, 1);
    } else if (space == Variable::Space::input) {
      argument.input = data_from(inputs[number], shape, program.items());
    } else {
      const auto& output = outputs.at(number);
      if (output.needs_zeros) argument.input = data_from({0}, shape, program.items());
      argument.expected = data_from(output.lanes, shape, program.items());
    }
    test.arguments.push_back(std::move(argument));
  }
  return test;
}

}  // namespace

KernelCase kernel_case(const Program& program, const std::string& name) {
  KernelCase kernel{.source = source_of(program, name)};
  for (const auto& inputs : program.launches)
    kernel.launches.push_back(launch_of(program, inputs, name));
  for_each_expression(program.body, [&](const Expression& part) {
    const auto& type = part.shape.type;
    kernel.needs_long |= type.bits == 64 && !type.is_float();
    kernel.needs_double |= type == numeric::f64;
    kernel.needs_opencl_c_1_2 |= part.operation == &operation_named("popcount");
  });
  return kernel;
}

launch::TestProgram program_with(std::span<const KernelCase> kernels) {
  const auto any = [&](bool KernelCase::*need) {
    return std::any_of(kernels.begin(), kernels.end(), std::mem_fn(need));
  };
  launch::TestProgram shared{
      .has_header = true,
      .required = {version(1, any(&KernelCase::needs_opencl_c_1_2) ? 2 : 1), version(1, 2)}};
  if (any(&KernelCase::needs_double)) {
    shared.required.device_extensions = {"cl_khr_fp64"};
    shared.program.content = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  }
  for (const auto& kernel : kernels) shared.program.content += kernel.source;
  return shared;
}

std::string test_file_of(const Program& program) {
  const auto kernel = kernel_case(program, "fuzzed");
  return launch::text_for(program_with({&kernel, 1}), kernel.launches);
}

}  // namespace clprobe::fuzz
