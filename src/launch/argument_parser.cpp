#include "launch/argument_parser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "launch/keywords.hpp"
#include "launch/values.hpp"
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

bool is_past_values(const Words& words) {
  constexpr std::array keywords{"tolerance", "image_type", "read_only", "write_only",
                                "unwritten", "offset",     "reach"};
  return words.at_end() || std::any_of(keywords.begin(), keywords.end(),
                                       [&](const char* keyword) { return words.is_at(keyword); });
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
  while (!is_past_values(words)) {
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
  if (direction != Direction::out) throw Malformed("only arg_out can have a tolerance");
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

// "unwritten 64 128".
void parse_unwritten(Words& words, TestArgument& argument, std::size_t size) {
  const auto start = parse_count(words.take("the start of the unwritten bytes"), size);
  const auto end = parse_count(words.take("the end of the unwritten bytes"), size);
  auto& ranges = argument.unwritten;
  if (start >= end || (!ranges.empty() && start < ranges.back().end))
    throw Malformed("unwritten bytes must be given in rising order, each start below its end");
  ranges.push_back({start, end});
}

// The words after the values, in any order.
void parse_properties(Words& words, TestArgument& argument, Data& data, Direction direction) {
  using enum TestArgument::Access;
  const bool is_memory = argument.has_own_memory() && direction != Direction::recorded;
  while (true) {
    const bool may_have_access = is_memory && argument.access == read_write;
    if (words.accept("tolerance")) {
      parse_tolerance(words, data, direction);
    } else if (may_have_access && words.accept("read_only")) {
      argument.access = read_only;
    } else if (may_have_access && words.accept("write_only")) {
      argument.access = write_only;
    } else if (is_memory && words.accept("unwritten")) {
      parse_unwritten(words, argument, data.size());
    } else if (is_memory && argument.kind == Kind::buffer && words.accept("offset")) {
      argument.offset = parse_count(words.take("the offset"), data.size());
    } else if (is_memory && argument.kind == Kind::buffer && words.accept("reach")) {
      argument.reach = parse_count(words.take("the reach"), data.size());
    } else {
      return;
    }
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

const char* key_for(Direction direction) {
  return std::array{"arg_in", "arg_out", "arg_recorded"}.at(static_cast<std::size_t>(direction));
}

std::optional<Data>& data_for(TestArgument& argument, Direction direction) {
  if (direction == Direction::recorded) return argument.recorded;
  return direction == Direction::in ? argument.input : argument.expected;
}

TestArgument parse_argument(Words& words, Direction direction) {
  TestArgument argument{parse_count(words.take("the argument's index"), limits::arguments - 1)};
  auto& data = data_for(argument, direction);
  if (words.accept("buffer")) {
    argument.kind = Kind::buffer;
    data = parse_array(words, words.take("the buffer's type"));
  } else if (words.accept("image")) {
    argument.kind = Kind::image;
    data = parse_image(words, argument.image);
  } else if (direction != Direction::in) {
    throw Malformed(text::format("{} must be a buffer or an image", key_for(direction)));
  } else if (words.accept("same_as")) {
    argument.kind = Kind::alias;
    argument.same_as = parse_count(words.take("the other argument's index"), limits::arguments);
    if (words.accept("offset"))
      argument.offset = parse_count(words.take("the offset"), limits::test_bytes);
    if (words.accept("reach"))
      argument.reach = parse_count(words.take("the reach"), limits::test_bytes);
  } else if (words.accept("sampler")) {
    argument.kind = Kind::sampler;
    argument.sampler = parse_sampler(words);
  } else {
    data = parse_plain_value(words);
  }
  if (data) parse_properties(words, argument, *data, direction);
  words.expect_end();
  if (data && direction != Direction::in &&
      (data->fill == Fill::null || data->fill == Fill::random)) {
    throw Malformed(text::format("{} cannot be NULL or random", key_for(direction)));
  }
  return argument;
}

// Memory that has more than one line.
void merge(TestArgument& known, TestArgument added, Direction direction) {
  const auto refuse = [&](const std::string& cause) {
    throw Malformed(text::format("argument {} {}", known.index, cause));
  };
  auto& slot = data_for(known, direction);
  if (slot || (known.size() == 0 && direction == Direction::in)) refuse("is given twice");
  auto& data = data_for(added, direction);
  if (known.kind != added.kind || !data) {
    refuse(direction == Direction::recorded
               ? "must be a buffer on all its lines, or an image on all"
               : "has both arg_in and arg_out, so both must be buffers, or both images");
  }
  if (known.size() != data.value().size()) {
    refuse(text::format("has {} here, but {} above", text::counted(data.value().size(), "byte"),
                        known.size()));
  }
  slot = std::move(data);
  if (known.is_local())
    refuse(known.expected ? "is NULL, so it cannot have an arg_out"
                          : "is NULL, so it cannot have an arg_recorded");
  if (added.offset > 0 && std::exchange(known.offset, added.offset) > 0)
    refuse("has an offset on two lines");
  if (added.reach > 0 && std::exchange(known.reach, added.reach) > 0)
    refuse("has a reach on two lines");
  if (added.access == TestArgument::Access::read_write && added.unwritten.empty()) return;
  if (known.access != TestArgument::Access::read_write || !known.unwritten.empty())
    refuse("has its access or its unwritten bytes on two lines");
  known.access = added.access;
  known.unwritten = std::move(added.unwritten);
}

}  // namespace

SpecializationConstant parse_constant(std::string_view value) {
  Words words(value);
  const auto id = parse_count(words.take("the constant's id"), UINT32_MAX);
  const auto data = parse_plain_value(words);
  words.expect_end();
  if (data.fill != Fill::listed || data.scalars() != 1)
    throw Malformed("a specialization constant is one number, as in '7 uint 11'");
  return {static_cast<std::uint32_t>(id), expanded(data, 0)};
}

void add_argument(Launch& test, Direction direction, std::string_view value) {
  Words words(value);
  auto added = parse_argument(words, direction);
  auto& all = test.arguments;
  const auto place = std::find_if(all.begin(), all.end(),
                                  [&](const auto& known) { return known.index >= added.index; });
  if (place != all.end() && place->index == added.index) {
    return merge(*place, std::move(added), direction);
  }
  if (direction == Direction::recorded)
    throw Malformed("arg_recorded must come after the argument's arg_in or arg_out");
  auto total = added.size();
  for (const auto& known : all) total += known.size();
  if (total > limits::test_bytes) {
    throw Malformed(text::format("the test's arguments together are past the limit of {} MiB",
                                 limits::test_bytes / limits::mebibyte));
  }
  all.insert(place, std::move(added));
}

}  // namespace clprobe::launch
