#include "launch/argument_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "launch/keywords.hpp"
#include "launch/words.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

using Kind = TestArgument::Kind;
using Fill = Data::Fill;

template <class Row, std::size_t N>
const Row& look_up(const std::array<Row, N>& table, std::string_view word, std::string_view what) {
  const auto wanted = text::lower(word);
  for (const auto& row : table) {
    if (row.word == wanted) return row;
  }
  text::Strings known;
  for (const auto& row : table) known.emplace_back(row.word);
  refuse_unknown(what, word, known);
}

// The word after `keyword`, which must come next.
std::string_view setting(Words& words, std::string_view keyword) {
  if (!words.accept(keyword)) {
    throw Malformed(text::format("expected '{}', not {}", keyword, in_quotes(words.take(keyword))));
  }
  return words.take(text::format("the value of {}", keyword));
}

template <std::size_t N>
const Choice& chosen(Words& words, std::string_view keyword, const std::array<Choice, N>& table) {
  return look_up(table, setting(words, keyword), keyword);
}

DataType parse_type(std::string_view word) {
  const auto name = word.substr(0, word.find_first_of("0123456789"));
  const auto width = word.substr(name.size());
  DataType type{look_up(scalar_types, name.empty() ? word : name, "type").type()};
  if (width.empty()) return type;
  if (!text::has({"2", "3", "4", "8", "16"}, width)) {
    throw Malformed(in_quotes(word) + " is no type: a vector has 2, 3, 4, 8 or 16 elements");
  }
  type.width = parse_count(width, 16);
  return type;
}

void set_count(Data& data, std::uint64_t count) {
  if (count == 0) throw Malformed("an argument cannot have a size of 0");
  if (count > limits::test_bytes / data.type.size()) {
    throw Malformed(text::format("the argument is past the limit of {} MiB",
                                 limits::test_bytes / limits::mebibyte));
  }
  data.count = count;
}

// "from 10 step 2".
void parse_steps(Words& words, Data& data) {
  const auto& type = data.type.scalar;
  const auto first = words.take("the first value");
  const auto step = words.accept("step") ? words.take("the step") : "1";
  const auto count = data.count * data.type.width;
  if (count > limits::stepped_values) {
    throw Malformed(text::format("'from' is past its limit of {} values", limits::stepped_values));
  }
  for (std::size_t i = 0; i < count; ++i) {
    data.listed.push_back(
        type.kind == ElementType::Kind::floating
            ? nearest_float(parse_real(first) + static_cast<double>(i) * parse_real(step), type)
            : parse_scalar(std::to_string(parse_scalar(first, type) + i * parse_scalar(step, type)),
                           type));
  }
}

// Reads up to the next keyword. True if the values may be fewer than the argument holds.
bool parse_values(Words& words, Data& data) {
  if (words.accept("null")) {
    data.fill = Fill::null;
  } else if (words.accept("random")) {
    data.fill = Fill::random;
  } else if (words.accept("file")) {
    data.fill = Fill::file;
    data.file = words.take("the file's name");
  }
  if (data.fill != Fill::listed) return true;
  if (words.accept("from")) {
    parse_steps(words, data);
    return false;
  }
  const bool repeats = words.accept("repeat");
  while (!words.at_end() && !words.is_at("tolerance") && !words.is_at("image_type")) {
    data.listed.push_back(parse_scalar(words.take("a value"), data.type.scalar));
  }
  if (data.listed.empty()) throw Malformed("the argument's values are missing");
  return repeats;
}

void check_value_count(const Data& data, bool may_be_fewer) {
  const auto wanted = data.count * data.type.width;
  if (may_be_fewer || data.listed.size() == wanted) return;
  throw Malformed(
      text::format("expected {}, found {}", text::counted(wanted, "value"), data.listed.size()));
}

void parse_tolerance(Words& words, Data& data, Direction direction) {
  if (!words.accept("tolerance")) return;
  if (direction == Direction::in) throw Malformed("only arg_out can have a tolerance");
  const auto amount = words.take("the tolerance");
  const bool in_ulp = words.accept("ulp");
  const bool is_floating = data.type.scalar.kind == ElementType::Kind::floating;
  if (in_ulp && !is_floating) throw Malformed("a tolerance in ulp needs a floating-point type");
  if (in_ulp || !is_floating) {
    data.tolerance.steps = parse_count(amount, std::numeric_limits<std::uint64_t>::max());
    return;
  }
  data.tolerance.distance = parse_real(amount);
  if (!std::isfinite(data.tolerance.distance) || data.tolerance.distance < 0) {
    throw Malformed("a tolerance must be finite, and not negative");
  }
}

Data parse_array(Words& words, std::string_view shape) {
  const auto open = shape.find('[');
  if (open == shape.npos || !shape.ends_with(']')) {
    throw Malformed("expected a type and a length, as in 'int[4]', not " + in_quotes(shape));
  }
  Data data{parse_type(shape.substr(0, open))};
  const auto length = shape.substr(open + 1, shape.size() - open - 2);
  set_count(data, parse_count(length, std::numeric_limits<std::uint64_t>::max()));
  check_value_count(data, parse_values(words, data));
  return data;
}

// An array stands for a struct.
Data parse_plain_value(Words& words) {
  const auto type = words.take("the argument's type");
  if (type.ends_with(']')) return parse_array(words, type);
  Data data{parse_type(type)};
  check_value_count(data, parse_values(words, data));
  return data;
}

Data parse_image(Words& words, ImageLayout& image) {
  const auto type_name = words.take("the type of the image's pixels");
  Data data{parse_type(type_name)};
  const bool may_be_fewer = parse_values(words, data);
  if (data.fill == Fill::null) throw Malformed("an image cannot be NULL");
  const auto& type = chosen(words, "image_type", image_types);
  image.type = type.constant;
  for (std::size_t i = 0; i < type.size; ++i) {
    image.region.at(i) = parse_count(setting(words, image_size_keys.at(i)), limits::work_size);
    set_count(data, std::uint64_t{data.count} * image.region.at(i));
  }
  const auto& order = chosen(words, "image_channel_order", channel_orders);
  const auto& channel = chosen(words, "image_channel_data_type", channel_types);
  image.order = order.constant;
  image.channel_type = channel.constant;

  // Otherwise the driver would read or write past the values.
  const auto pixel_size = channel.is_packed ? channel.size : channel.size * order.size;
  if (pixel_size != data.type.size()) {
    throw Malformed(text::format("a pixel of this format has {}, but {} has {}",
                                 text::counted(pixel_size, "byte"), type_name, data.type.size()));
  }
  check_value_count(data, may_be_fewer);
  return data;
}

SamplerModes parse_sampler(Words& words) {
  return {parse_flag(setting(words, "normalized_coords")),
          chosen(words, "addressing_mode", addressing_modes).constant,
          chosen(words, "filter_mode", filter_modes).constant};
}

TestArgument parse_argument(Words& words, Direction direction) {
  TestArgument argument{parse_count(words.take("the argument's index"), limits::arguments - 1)};
  auto& data = direction == Direction::in ? argument.input : argument.expected;
  if (words.accept("buffer")) {
    argument.kind = Kind::buffer;
    data = parse_array(words, words.take("the buffer's type"));
  } else if (words.accept("image")) {
    argument.kind = Kind::image;
    data = parse_image(words, argument.image);
  } else if (direction == Direction::out) {
    throw Malformed("arg_out must be a buffer or an image");
  } else if (words.accept("same_as")) {
    argument.kind = Kind::alias;
    argument.same_as = parse_count(words.take("the other argument's index"), limits::arguments);
  } else if (words.accept("sampler")) {
    argument.kind = Kind::sampler;
    argument.sampler = parse_sampler(words);
  } else {
    data = parse_plain_value(words);
  }
  if (data) parse_tolerance(words, *data, direction);
  words.expect_end();
  if (argument.expected &&
      (argument.expected->fill == Fill::null || argument.expected->fill == Fill::random)) {
    throw Malformed("arg_out cannot be NULL or random");
  }
  return argument;
}

// Memory that has both an arg_in and an arg_out.
void merge(TestArgument& known, TestArgument added, Direction direction) {
  const auto refuse = [&](const std::string& cause) {
    throw Malformed(text::format("argument {} {}", known.index, cause));
  };
  auto& slot = direction == Direction::in ? known.input : known.expected;
  if (slot || (known.size() == 0 && direction == Direction::in)) refuse("is given twice");
  if (known.kind != added.kind)
    refuse("has both arg_in and arg_out, so both must be buffers, or both images");
  if (known.size() != added.size()) {
    refuse(text::format("has {} here, but {} above", text::counted(added.size(), "byte"),
                        known.size()));
  }
  slot = std::move(direction == Direction::in ? added.input : added.expected);
  if (known.input->fill == Fill::null) refuse("is NULL, so it cannot have an arg_out");
}

}  // namespace

void add_argument(Launch& test, Direction direction, std::string_view value) {
  Words words(value);
  auto added = parse_argument(words, direction);
  auto& all = test.arguments;
  const auto place = std::find_if(all.begin(), all.end(),
                                  [&](const auto& known) { return known.index >= added.index; });
  if (place != all.end() && place->index == added.index) {
    return merge(*place, std::move(added), direction);
  }
  auto total = added.size();
  for (const auto& known : all) total += known.size();
  if (total > limits::test_bytes) {
    throw Malformed(text::format("the test's arguments together are past the limit of {} MiB",
                                 limits::test_bytes / limits::mebibyte));
  }
  all.insert(place, std::move(added));
}

}  // namespace clprobe::launch
