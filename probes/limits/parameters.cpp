// How many arguments a kernel may have, and how large.
#include <algorithm>

#include "limits.hpp"

namespace clprobe::probes {
namespace {

// Besides the output. Each may count as eight bytes.
std::size_t most_parameters(const Rig& rig) {
  const auto bytes = rig.claims().number("CL_DEVICE_MAX_PARAMETER_SIZE");
  return std::clamp<std::size_t>(bytes / 8, 2, 255) - 1;
}

// Argument i is to yield i + 1. In `parameter` and `statement`, "#" stands for i.
void pass_many(Rig& rig, std::size_t count, const std::string& what, const std::string& parameter,
               const std::string& statement, const std::function<Argument(cl_uint)>& argument) {
  text::Strings parameters;
  text::Strings statements;
  const auto out = rig.output<cl_uint>(count);
  std::vector<Argument> arguments{out};
  for (cl_uint i = 0; i < count; ++i) {
    parameters.push_back(text::replace_all(parameter, "#", std::to_string(i)));
    statements.push_back(text::replace_all(statement, "#", std::to_string(i)));
    arguments.push_back(argument(i + 1));
  }
  const auto source = text::replace_word(
      text::replace_word(rig.source(), "PARAMETERS", text::join(parameters, ",\n    ")),
      "STATEMENTS", text::join(statements, "\n  "));
  rig.in_case(text::format("{} {} as arguments", count, what), [&] {
    rig.run(rig.kernel(rig.build(source), "many_parameters"), {.global = 1}, arguments);
    rig.expect_equal(rig.read(out), ramp<cl_uint>(count, 1), "the value of argument");
  });
}

// Three buffers take turns, and each has the right values only at its own turns.
void pass_buffers(Rig& rig, std::size_t count, const std::string& parameter) {
  std::vector<Memory> buffers;
  for (std::size_t turn = 0; turn < 3; ++turn) {
    buffers.push_back(rig.buffer(
        tabulate<cl_uint>(count, [&](std::size_t i) { return (i + 1) % 3 == turn ? i + 1 : 0; })));
  }
  // A driver may limit the sum of their sizes, too.
  pass_many(rig, count, text::format("buffers of {} words", count), parameter, "out[#] = a#[#];",
            [&](cl_uint value) { return buffers[value % 3]; });
}

void pass_scalars(Rig& rig) {
  pass_many(rig, most_parameters(rig), "numbers", "uint a#", "out[#] = a#;",
            [](cl_uint value) { return value; });
}

void pass_constants(Rig& rig) {
  pass_buffers(rig,
               std::clamp<std::size_t>(rig.claims().number("CL_DEVICE_MAX_CONSTANT_ARGS"), 1,
                                       most_parameters(rig)),
               "constant uint* a#");
}

void pass_block(Rig& rig) {
  constexpr std::size_t pointer_words = 2;
  const auto words =
      std::clamp<std::size_t>(claimed_words(rig, "CL_DEVICE_MAX_PARAMETER_SIZE"), 4, 1U << 14U) -
      pointer_words;
  rig.in_case(text::format("a pointer and a struct of {} bytes", 4 * words), [&] {
    const auto block = scattered<cl_uint>(words);
    const auto out = rig.output<cl_uint>(3);
    rig.run(rig.kernel(rig.build(sized_source(rig, words)), "large_parameter"), {.global = 1},
            {out, rig.host(block)});
    rig.expect_equal(rig.read(out), {block.front(), block[words / 2], block.back()},
                     "the first, middle and last word");
  });
}

}  // namespace

void add_parameter_limits(Catalog& catalog) {
  const auto add = [&](const std::string& name, const std::string& summary, const char* property,
                       const char* kernel, const std::function<void(Rig&)>& body) {
    catalog.add({.id = "limits.arguments." + name,
                 .summary = summary,
                 .spec = spec::api(property),
                 .advice = "Pack the arguments into a few global buffers.",
                 .kernel = separate_limits_kernel(kernel)},
                body);
  };
  const auto* const size = "CL_DEVICE_MAX_PARAMETER_SIZE";
  add("bytes", "the arguments may be as large as is advertised", size, "large_parameter",
      pass_block);
  add("scalars", "a kernel may take as many numbers as fit the advertised size", size,
      "many_parameters", pass_scalars);
  add("buffers", "a kernel may take as many buffers as fit the advertised size", size,
      "many_parameters",
      [](Rig& rig) { pass_buffers(rig, most_parameters(rig), "global uint* a#"); });
  add("constants", "a kernel may take as many constant buffers as is advertised",
      "CL_DEVICE_MAX_CONSTANT_ARGS", "many_parameters", pass_constants);
}

}  // namespace clprobe::probes
