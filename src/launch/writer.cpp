#include "launch/writer.hpp"

#include <algorithm>

#include "launch/keywords.hpp"
#include "launch/values.hpp"
#include "launch/words.hpp"
#include "text/format.hpp"
#include "text/unicode.hpp"

namespace clprobe::launch {
namespace {

constexpr std::size_t most_listed = 64;

template <std::size_t N>
const Choice& spelled(const std::array<Choice, N>& table, Named constant) {
  if (const auto* choice = choice_for(table, constant.value)) return *choice;
  throw Malformed("a test file has no word for its image or its sampler");
}

std::string name_of_type(const DataType& type) {
  for (const auto& [word, scalar] : scalar_types) {
    if (scalar().name == type.scalar.name)
      return std::string(word) + (type.width > 1 ? std::to_string(type.width) : "");
  }
  throw Malformed("a test file has no word for one of its types");
}

std::string sizes_line(const char* key, const std::vector<std::size_t>& sizes) {
  std::string numbers;
  for (const auto size : sizes) numbers += text::format(" {}", size);
  return sizes.empty() ? "" : text::format("{}:{}\n", key, numbers);
}

std::string image_words(const ImageLayout& image) {
  const auto& type = spelled(image_types, image.type);
  auto words = text::format(" image_type {}", type.word);
  for (std::size_t i = 0; i < type.size; ++i)
    words += text::format(" {} {}", image_size_keys.at(i), image.region.at(i));
  return words + text::format(" image_channel_order {} image_channel_data_type {}",
                              spelled(channel_orders, image.order).word,
                              spelled(channel_types, image.channel_type).word);
}

// The header is a comment, and has comments and continued lines of its own.
bool fits_header(std::string_view value) {
  return !text::contains(value, "#") && !text::contains(value, "*/") &&
         !text::trim(value).ends_with('\\');
}

// Nothing for an empty value.
std::string key_line(std::string_view key, std::string_view value) {
  const auto line = text::replace_all(text::replace_all(text::trim(value), "\n", " "), "\r", " ");
  if (!fits_header(line))
    throw Malformed("a test file cannot hold its " + text::replace_all(key, "_", " "));
  return line.empty() ? "" : text::format("{}: {}\n", key, line);
}

std::string options_line(std::string options) {
  // A comment that opens within another gets a warning, which -Werror makes an error.
  if (fits_header(options) && !text::contains(options, "/*"))
    return key_line("build_options", options);
  for (const char* sign : {"%", "#", "*", "\\"})
    options = text::replace_all(options, sign, text::format("%{:02X}", int{*sign}));
  return key_line("escaped_build_options", options);
}

std::string version_line(const char* key, Version version) {
  return version == 0 ? "" : text::format("{}: {}\n", key, version.macro() / 10);
}

std::string config_for(const TestProgram& program) {
  auto required = program.required;
  // Without a -cl-std drivers take OpenCL C 1.x, and a test file would get the device's newest.
  for (const auto& unit : program.units()) {
    if (!program.has_header && !text::contains(unit.options, "-cl-std"))
      required.newest_c = version(1, 2);
  }
  return "[config]\n" + options_line(program.options) +
         key_line("link_options", program.link_options) +
         version_line("clc_version_min", required.oldest_c) +
         version_line("clc_version_max", required.newest_c) +
         key_line("need_image_support", required.images ? "true" : "") +
         key_line("platform_regex", required.platform_pattern) +
         key_line("device_regex", required.device_pattern) +
         key_line("require_platform_extensions", text::join(required.platform_extensions, " ")) +
         key_line("require_device_extensions", text::join(required.device_extensions, " ")) +
         key_line("expect_build_fail", program.build_must_fail ? "true" : "");
}

std::string word_for(std::uint64_t bits, const ElementType& type) {
  return bits == 0 ? "0" : describe_element(bits, type);
}

// Values that are all the same, or the same in each vector, are given once.
std::string list_of_values(const Data& data) {
  auto listed = data.listed;
  for (const auto period : {std::size_t{1}, data.type.width}) {
    if (period < listed.size() && listed.size() % period == 0 &&
        std::equal(listed.begin() + static_cast<std::ptrdiff_t>(period), listed.end(),
                   listed.begin()))
      listed.resize(period);
  }
  text::Strings words(listed.size() != data.count * data.type.width ? 1 : 0, "repeat");
  for (const auto bits : listed) words.push_back(word_for(bits, data.type.scalar));
  return text::join(words, " ");
}

// A list has no words for the payload of a NaN, nor for the padding of a vector of three.
bool list_is_exact(Data listed, std::string_view bytes) {
  const auto& type = listed.type.scalar;
  for (auto& bits : listed.listed) bits = parse_scalar(word_for(bits, type), type);
  return expanded(listed, 0) == bytes;
}

std::string tolerance_words(const Data& data) {
  const auto [steps, distance] = data.tolerance;
  const bool is_floating = data.type.scalar.kind == ElementType::Kind::floating;
  return (distance > 0 && is_floating ? text::format(" tolerance {}", distance) : "") +
         (steps > 0 ? text::format(" tolerance {}{}", steps, is_floating ? " ulp" : "") : "");
}

std::string memory_words(const TestArgument& argument) {
  using enum TestArgument::Access;
  std::string words = argument.access == read_only    ? " read_only"
                      : argument.access == write_only ? " write_only"
                                                      : "";
  for (const auto [start, end] : argument.unwritten)
    words += text::format(" unwritten {} {}", start, end);
  if (argument.offset > 0) words += text::format(" offset {}", argument.offset);
  return argument.reach > 0 ? words + text::format(" reach {}", argument.reach) : words;
}

// The lines that name the file of a unit.
std::string unit_lines(const ProgramText& program, const std::string& file) {
  auto lines = key_line(program.is_spirv    ? "program_spirv_file"
                        : program.is_binary ? "program_binary_file"
                                            : "program_source_file",
                        file);
  for (const auto& [id, bytes] : program.constants) {
    const DataType type{number_type(ElementType::Kind::unsigned_integer, bytes.size())};
    lines += text::format("specialization_constant: {} {} {}\n", id, name_of_type(type),
                          element_bits(bytes, type.scalar, 0));
  }
  return lines;
}

const char* extension_for(const ProgramText& program) {
  return program.is_spirv ? ".spv" : program.is_binary ? ".bin" : ".cl";
}

class TestWriter {
 public:
  // Without a stem, it lists all values.
  explicit TestWriter(std::string stem = "") : stem_(std::move(stem)) {}

  std::map<std::string, std::string> files;

  std::string section_for(const Launch& test) {
    auto section = "\n[test]\n" + key_line("name", test.name) +
                   key_line("kernel_name", test.kernel) +
                   key_line("expect_test_fail", test.must_fail ? "true" : "");
    // A driver may call itself anything.
    const auto driver = text::replace_all(text::printable(test.recorded_on), "*/", "* /");
    if (const auto words = text::words(text::replace_all(driver, "\\", " ")); !words.empty())
      section += "recorded_on: " + text::join(words, " ") + "\n";
    if (test.dimensions > 1) section += text::format("dimensions: {}\n", test.dimensions);
    section += sizes_line("global_size", test.global) + sizes_line("local_size", test.local) +
               sizes_line("global_offset", test.offset);
    for (const auto& argument : test.arguments) section += lines_for(argument);
    return section;
  }

 private:
  std::string lines_for(const TestArgument& argument) {
    const auto start = text::format("arg_in:  {} ", argument.index);
    if (argument.kind == TestArgument::Kind::alias)
      return text::format("{}same_as {}{}\n", start, argument.same_as, memory_words(argument));
    if (const auto& modes = argument.sampler; argument.kind == TestArgument::Kind::sampler) {
      return text::format("{}sampler normalized_coords {} addressing_mode {} filter_mode {}\n",
                          start, modes.normalized, spelled(addressing_modes, modes.addressing).word,
                          spelled(filter_modes, modes.filter).word);
    }
    std::string lines;
    for (const auto& [role, data] : {std::pair{"in", &argument.input},
                                     {"out", &argument.expected},
                                     {"recorded", &argument.recorded}}) {
      if (!*data) continue;
      const auto words = words_for(argument, **data, role) + tolerance_words(**data) +
                         (lines.empty() ? memory_words(argument) : "");
      lines += text::format("{:8} {} {}\n", text::format("arg_{}:", role), argument.index,
                            text::join(text::wrapped(words, 88), " \\\n         "));
    }
    return lines;
  }

  std::string words_for(const TestArgument& argument, const Data& data, std::string_view role) {
    const auto type = name_of_type(data.type);
    const auto array = text::format("{}[{}] ", type, data.count);
    const auto values = values_of(data, argument.index, role);
    if (argument.kind == TestArgument::Kind::image)
      return "image " + type + " " + values + image_words(argument.image);
    if (argument.kind == TestArgument::Kind::buffer) return "buffer " + array + values;
    return (data.count > 1 ? array : type + " ") + values;
  }

  std::string values_of(const Data& data, std::size_t index, std::string_view role) {
    if (data.fill == Data::Fill::null) return "NULL";
    if (data.fill == Data::Fill::random) return "random";
    const bool is_listed = data.fill == Data::Fill::listed;
    if (stem_.empty())
      return list_of_values(is_listed ? data : listing(data.type, expanded(data, 0)));
    auto bytes = expanded(data, 0);
    if (role != "recorded" && (is_listed ? data.listed.size() : data.scalars()) <= most_listed) {
      const auto listed = is_listed ? data : listing(data.type, bytes);
      if (role == "out" || list_is_exact(listed, bytes)) return list_of_values(listed);
    }
    const auto name = text::format("{}.{}.{}", stem_, index, role);
    files[name] = std::move(bytes);
    return "file " + name;
  }

  std::string stem_;
};

std::string with_header(const std::string& header, const std::string& source) {
  return "/*!\n" + header + "!*/\n" + source;
}

}  // namespace

std::map<std::string, std::string> files_for(const std::string& stem, const TestProgram& program,
                                             const Launch& test) {
  const auto& first = program.program;
  TestWriter writer(stem);
  auto header = config_for(program);
  if (first.is_binary) header += unit_lines(first, stem + extension_for(first));
  for (std::size_t i = 0; i < program.further_units.size(); ++i) {
    const auto& [text, options] = program.further_units[i];
    const auto name = text::format("{}.unit{}{}", stem, i + 2, extension_for(text));
    header += "\n[unit]\n" + unit_lines(text, name) + options_line(options);
    writer.files[name] = text.content;
  }
  header += writer.section_for(test);
  writer.files[stem + extension_for(first)] =
      first.is_binary ? first.content : with_header(header, first.content);
  if (first.is_binary) writer.files[stem + ".program_test"] = header;
  return std::move(writer.files);
}

std::string text_for(const TestProgram& program, std::span<const Launch> tests) {
  if (program.program.is_binary) throw Malformed("its program is a binary");
  if (!program.further_units.empty()) throw Malformed("its program has several units");
  auto header = config_for(program);
  for (const auto& test : tests) header += TestWriter().section_for(test);
  return with_header(header, program.program.content);
}

}  // namespace clprobe::launch
