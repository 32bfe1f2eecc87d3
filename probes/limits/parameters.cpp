// How many arguments a kernel may have, and how large.
#include <algorithm>

#include "limits.hpp"

namespace clprobe::probes {
namespace {

// Besides the output. Each may count as eight bytes.
std::size_t most_parameters(const Fixture& test) {
  const auto bytes = test.claims().number("CL_DEVICE_MAX_PARAMETER_SIZE");
  return std::clamp<std::size_t>(bytes / 8, 2, 255) - 1;
}

// Argument i is to yield i + 1. In `parameter` and `statement`, "#" stands for i.
void pass_many(Fixture& test, std::size_t count, const std::string& what,
               const std::string& parameter, const std::string& statement,
               const std::function<Argument(cl_uint)>& argument) {
  text::Strings parameters;
  text::Strings statements;
  const auto out = test.output<cl_uint>(count);
  std::vector<Argument> arguments{out};
  for (cl_uint i = 0; i < count; ++i) {
    parameters.push_back(text::replace_all(parameter, "#", std::to_string(i)));
    statements.push_back(text::replace_all(statement, "#", std::to_string(i)));
    arguments.push_back(argument(i + 1));
  }
  const auto source = text::replace_word(
      text::replace_word(test.source(), "PARAMETERS", text::join(parameters, ",\n    ")),
      "STATEMENTS", text::join(statements, "\n  "));
  test.in_case(text::format("{} {} as arguments", count, what), [&] {
    test.run(test.kernel(test.build(source), "many_parameters"), {.global = 1}, arguments);
    test.expect_equal(test.read(out), ramp<cl_uint>(count, 1), "the value of argument");
  });
}

// Three buffers take turns, and each has the right values only at its own turns.
void pass_buffers(Fixture& test, std::size_t count, const std::string& parameter) {
  std::vector<Memory> buffers;
  for (std::size_t turn = 0; turn < 3; ++turn) {
    buffers.push_back(test.buffer(
        tabulate<cl_uint>(count, [&](std::size_t i) { return (i + 1) % 3 == turn ? i + 1 : 0; })));
  }
  // A driver may limit the sum of their sizes, too.
  pass_many(test, count, text::format("buffers of {} words", count), parameter, "out[#] = a#[#];",
            [&](cl_uint value) { return buffers[value % 3]; });
}

void pass_scalars(Fixture& test) {
  pass_many(test, most_parameters(test), "numbers", "uint a#", "out[#] = a#;",
            [](cl_uint value) { return value; });
}

void pass_constants(Fixture& test) {
  pass_buffers(test,
               std::clamp<std::size_t>(test.claims().number("CL_DEVICE_MAX_CONSTANT_ARGS"), 1,
                                       most_parameters(test)),
               "constant uint* a#");
}

void pass_block(Fixture& test) {
  constexpr std::size_t pointer_words = 2;
  const auto words =
      std::clamp<std::size_t>(claimed_words(test, "CL_DEVICE_MAX_PARAMETER_SIZE"), 4, 1U << 14U) -
      pointer_words;
  test.in_case(text::format("a pointer and a struct of {} bytes", 4 * words), [&] {
    const auto block = scattered<cl_uint>(words);
    const auto out = test.output<cl_uint>(3);
    test.run(test.kernel(test.build(sized_source(test, words)), "large_parameter"), {.global = 1},
             {out, test.host(block)});
    test.expect_equal(test.read(out), {block.front(), block[words / 2], block.back()},
                      "the first, middle and last word");
  });
}

}  // namespace

void add_parameter_limits(Catalog& catalog) {
  const auto add = [&](const std::string& name, const std::string& summary, const char* property,
                       const char* kernel, const std::function<void(Fixture&)>& body) {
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
      [](Fixture& test) { pass_buffers(test, most_parameters(test), "global uint* a#"); });
  add("constants", "a kernel may take as many constant buffers as is advertised",
      "CL_DEVICE_MAX_CONSTANT_ARGS", "many_parameters", pass_constants);
}

}  // namespace clprobe::probes
