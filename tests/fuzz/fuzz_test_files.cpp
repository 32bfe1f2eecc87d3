// Any bytes must give either Malformed or a file whose tests can be run safely.
#include <cstdint>
#include <cstdlib>

#include "launch/ids.hpp"
#include "launch/includes.hpp"
#include "launch/parser.hpp"
#include "launch/values.hpp"

namespace clprobe::launch {
namespace {

constexpr std::size_t largest_expanded = 4096;

void require(bool holds) {
  if (!holds) std::abort();
}

void check_argument(const TestArgument& argument) {
  if (argument.kind == TestArgument::Kind::sampler || argument.size() > largest_expanded) return;
  if (argument.input) require(expanded(*argument.input, 1).size() == argument.size());
  if (!argument.expected) return;
  const auto exact = expanded(*argument.expected, 1);
  const auto allowed = allowed_values(*argument.expected);
  for (std::size_t i = 0; i < argument.expected->scalars(); ++i) {
    require(is_allowed(exact, allowed, argument.expected->type.scalar, i));
  }
}

void check_test(const Test& test) {
  require(test.global.size() == test.dimensions);
  require(!text::id_piece(test.name).ends_with('-'));
  std::size_t total = 0;
  for (const auto& argument : test.arguments) {
    require(&argument == &test.arguments.at(argument.index));
    require((total += argument.size()) <= limits::test_bytes);
    check_argument(argument);
  }
}

// The second half of the input stands for two headers.
void resolve_includes(std::string_view input) {
  const auto header = std::string(input.substr(input.size() / 2));
  with_includes({"main", std::string(input)},
                [&](const std::string&, const std::string& name) -> std::optional<SourceFile> {
                  if (name.size() % 3 == 0) return std::nullopt;
                  return SourceFile{std::to_string(name.size() % 3), header};
                });
}

void try_everything(std::string_view input) {
  for (const auto parse : {parse_kernel_file, parse_program_test}) {
    try {
      for (const auto& test : parse(input).tests) check_test(test);
    } catch (const Malformed& malformed) {
      require(malformed.line <= input.size());
    }
  }
  try {
    resolve_includes(input);
  } catch (const Malformed&) {
    // Past a limit.
  }
}

}  // namespace
}  // namespace clprobe::launch

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  clprobe::launch::try_everything({reinterpret_cast<const char*>(data), size});
  return 0;
}
