#include "experiment/guesses.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernel_source/declarations.hpp"
#include "kernel_source/traits.hpp"
#include "launch/keywords.hpp"
#include "launch/values.hpp"
#include "probe/launch.hpp"
#include "text/format.hpp"

namespace clprobe::experiment {
namespace {

struct SpelledParameter {
  std::string_view name;
  std::string_view spelling;
  std::optional<launch::DataType> type;
  bool is_pointer = false;
  bool is_unsigned = false;
};

std::vector<SpelledParameter> spelled_parameters(const kernel_source::Outline& outline,
                                                 std::string_view kernel) {
  std::vector<SpelledParameter> found;
  const auto definitions = outline.named(kernel);
  if (definitions.size() != 1) return found;
  const kernel_source::Code code(definitions.front()->tokens);
  for (const auto& function : functions_in(code)) {
    if (code[function.name] != kernel) continue;
    for (const auto& one : parameters_of(code, function)) {
      auto& parameter = found.emplace_back();
      parameter.name = code[one.name].text;
      parameter.is_pointer = one.is_pointer;
      parameter.is_unsigned = code.has_any(one.start, one.name, "unsigned uint ulong");
      for (auto i = one.start; i < one.name && !parameter.type; ++i)
        parameter.type = launch::type_named(parameter.spelling = code[i].text);
    }
  }
  return found;
}

ElementType floating_of(std::size_t size) {
  return size == sizeof(cl_float) ? element_type<cl_float>() : element_type<cl_double>();
}

// As a person would write it: whole, or with up to four digits.
bool is_round(double value) {
  const auto size = std::abs(value);
  if (!(size >= 1e-4 && size <= 1e6)) return false;
  const auto digits = size * std::pow(10, 3 - std::floor(std::log10(size)));
  return size == std::floor(size) || std::abs(digits - std::round(digits)) < digits * 1e-7;
}

std::string guess_about_value(const SpelledParameter& parameter, const std::string& bytes,
                              const kernel_source::Traits& traits) {
  const auto& type = parameter.type->scalar;
  if (parameter.type->width != 1 || type.size < sizeof(cl_float) || traits.reinterprets) return "";
  if (bytes.size() != sizeof(cl_float) && bytes.size() != sizeof(cl_double)) return "";
  const auto floating = floating_of(bytes.size());
  const auto bits = element_bits(bytes, floating, 0);
  const auto as_float = floating_value(bits, floating);
  const auto as_integer = signed_value(bits, floating);
  const auto* float_name = bytes.size() == sizeof(cl_float) ? "float" : "double";
  if (type.kind == ElementType::Kind::floating && bytes.size() == type.size) {
    // These would be denormals and NaNs.
    constexpr std::int64_t largest = 1 << 22;
    return as_integer != 0 && as_integer / largest == 0
               ? "what looks like the bits of a small integer"
               : "";
  }
  const bool may_be_flag = parameter.is_unsigned && std::has_single_bit(bits);
  return is_round(as_float) && !may_be_flag
             ? text::format("what looks like the bits of a {}", float_name)
             : "";
}

// The numbers that may say how many elements a buffer has.
std::vector<std::uint64_t> counts_in(const launch::Launch& launch) {
  std::vector<std::uint64_t> counts{Extent(launch.global).items()};
  for (const auto& argument : launch.arguments) {
    if (argument.kind == launch::TestArgument::Kind::value && argument.size() == sizeof(cl_uint))
      counts.push_back(element_bits(expanded(argument.data(), 0), element_type<cl_uint>(), 0));
  }
  return counts;
}

std::string guess_about_buffer(const SpelledParameter& parameter, std::size_t size,
                               const launch::Launch& launch, const kernel_source::Traits& traits) {
  const auto padded = parameter.type->size();
  const auto packed = 3 * parameter.type->scalar.size;
  if (parameter.type->width != 3 || size % packed != 0 || traits.casts_pointers) return "";
  const auto counts = counts_in(launch);
  const auto is_count = [&](std::size_t count) {
    return std::find(counts.begin(), counts.end(), count) != counts.end();
  };
  if (size % padded == 0 && (is_count(size / padded) || !is_count(size / packed))) return "";
  return text::format("a buffer that fits {} of {} bytes, though a {} takes {}",
                      text::counted(size / packed, "point"), packed, parameter.spelling, padded);
}

}  // namespace

text::Strings guesses_about_arguments(const kernel_source::Outline& outline,
                                      const launch::Launch& launch) {
  const auto parameters = spelled_parameters(outline, launch.kernel);
  if (parameters.size() != launch.arguments.size()) return {};
  const auto traits = traits_of(outline, launch.kernel);
  text::Strings guesses;
  for (const auto& argument : launch.arguments) {
    const auto& parameter = parameters[argument.index];
    if (!parameter.type || argument.size() == 0) continue;
    std::string guess;
    if (argument.kind == launch::TestArgument::Kind::value && !parameter.is_pointer)
      guess = guess_about_value(parameter, expanded(argument.data(), 0), traits);
    if (argument.kind == launch::TestArgument::Kind::buffer && parameter.is_pointer)
      guess = guess_about_buffer(parameter, argument.size(), launch, traits);
    if (guess.empty()) continue;
    guesses.push_back(text::format("argument {} ({}{} {}) of {} got {}", argument.index,
                                   parameter.spelling, parameter.is_pointer ? "*" : "",
                                   parameter.name, launch.kernel, guess));
  }
  return guesses;
}

}  // namespace clprobe::experiment
