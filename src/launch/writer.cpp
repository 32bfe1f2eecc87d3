#include "launch/writer.hpp"

#include "launch/keywords.hpp"
#include "launch/values.hpp"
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
  for (const auto& [name, other] : all_types()) {
    if (other.scalar.name == type.scalar.name && other.width == type.width) return name;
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

class TestWriter {
 public:
  explicit TestWriter(const std::string& stem) : stem_(stem) {}

  std::map<std::string, std::string> files;

  std::string lines_for(const TestArgument& argument) {
    const auto start = text::format("arg_in:  {} ", argument.index);
    if (argument.kind == TestArgument::Kind::alias)
      return text::format("{}same_as {}\n", start, argument.same_as);
    if (const auto& modes = argument.sampler; argument.kind == TestArgument::Kind::sampler) {
      return text::format("{}sampler normalized_coords {} addressing_mode {} filter_mode {}\n",
                          start, modes.normalized, spelled(addressing_modes, modes.addressing).word,
                          spelled(filter_modes, modes.filter).word);
    }
    auto lines = start + words_for(argument, argument.input.value(), "in");
    if (!argument.expected) return lines;
    return lines + text::format("arg_out: {} ", argument.index) +
           words_for(argument, *argument.expected, "out");
  }

 private:
  std::string values_of(const Data& data, const std::string& file_name) {
    if (data.fill == Data::Fill::null) return "NULL";
    auto bytes = expanded(data, 0);
    if (data.scalars() > most_listed) {
      files[file_name] = std::move(bytes);
      return "file " + file_name;
    }
    text::Strings words;
    for (const auto bits : listing(data.type, bytes).listed)
      words.push_back(describe_element(bits, data.type.scalar));
    return text::join(words, " ");
  }

  std::string words_for(const TestArgument& argument, const Data& data, const char* direction) {
    const auto type = name_of_type(data.type);
    const auto array = text::format("{}[{}] ", type, data.count);
    auto words = values_of(data, text::format("{}.{}.{}", stem_, argument.index, direction));
    if (argument.kind == TestArgument::Kind::image) {
      words = "image " + type + " " + words + image_words(argument.image);
    } else if (argument.kind == TestArgument::Kind::buffer) {
      words = "buffer " + array + words;
    } else {
      words = (data.count > 1 ? array : type + " ") + words;
    }
    const auto slack = data.tolerance.distance + static_cast<double>(data.tolerance.steps);
    if (slack > 0) words += text::format(" tolerance {:.3g}", slack);
    return text::join(text::wrapped(words, 88), " \\\n         ") + "\n";
  }

  const std::string& stem_;
};

}  // namespace

std::map<std::string, std::string> files_for(const std::string& stem, const TestProgram& program,
                                             const Launch& test) {
  const auto& [is_binary, content, file, line] = program.program;
  const auto options = text::join(text::words(program.options), " ");
  if (text::contains(options, "#") || text::contains(options, "*/"))
    throw Malformed("a test file cannot hold its build options");
  std::string header = "[config]\n";
  if (!options.empty()) header += "build_options: " + options + "\n";
  // Without a -cl-std, drivers take OpenCL C 1.x.
  if (!text::contains(options, "-cl-std")) header += "clc_version_max: 12\n";
  if (is_binary) header += "program_binary_file: " + stem + ".bin\n";
  header +=
      text::format("\n[test]\nkernel_name: {}\ndimensions: {}\n", test.kernel, test.dimensions) +
      sizes_line("global_size", test.global) + sizes_line("local_size", test.local) +
      sizes_line("global_offset", test.offset);
  TestWriter writer(stem);
  for (const auto& argument : test.arguments) header += writer.lines_for(argument);
  if (is_binary) writer.files.insert({{stem + ".bin", content}, {stem + ".program_test", header}});
  if (!is_binary) writer.files[stem + ".cl"] = "/*!\n" + header + "!*/\n" + content;
  return std::move(writer.files);
}

}  // namespace clprobe::launch
