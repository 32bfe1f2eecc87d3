#include "spelling.hpp"

#include <algorithm>

#include "kernels/algorithms.hpp"

namespace clprobe::probes::algorithms {
namespace {

std::string chosen_lines(std::string_view lines, std::string indent,
                         const std::function<bool(std::string_view)>& is_marked) {
  const auto holds = [&](const std::string& mark) {
    return mark.starts_with('!') ? !is_marked(mark.substr(1)) : is_marked(mark);
  };
  std::string kept;
  for (const auto line : text::lines(lines)) {
    const auto end = std::min(line.find(" //"), line.size());
    const auto marks = text::words(line.substr(end));
    if (line.starts_with("//") ||
        (!marks.empty() && !std::all_of(marks.begin() + 1, marks.end(), holds)))
      continue;
    if (text::has(marks, "//<")) indent.resize(indent.size() - 2);
    kept.append(indent).append(line.substr(0, end)) += '\n';
    if (text::has(marks, "//>")) indent += "  ";
  }
  return kept;
}

}  // namespace

Widths Spelling::widths() const {
  if (algorithm->is_square) return {4, 16, 2};
  if (has("narrow")) return {4, 128, 4};
  return {32, 128, has("repeated") ? 10U : 8U};
}

bool Spelling::has(std::string_view option_name) const {
  for (std::size_t axis = 0; axis < choices.size(); ++axis) {
    if (option(axis).name == option_name) return true;
  }
  return false;
}

std::string Spelling::name() const {
  std::string joined;
  for (std::size_t axis = 0; axis < choices.size(); ++axis) {
    if (choices[axis] != 0) joined.append(joined.empty() ? "" : "-").append(option(axis).name);
  }
  return joined.empty() ? "plain" : joined;
}

std::string Spelling::kernel_name() const {
  return text::replace_all(algorithm->name + "_" + name(), "-", "_");
}

std::size_t Spelling::room() const {
  const auto width = has("constant") ? widths().usual : widths().wide;
  return algorithm->is_square ? 2 * width * width : width + 2;
}

std::string Spelling::code(std::size_t width) const {
  const auto body =
      chosen_lines(algorithm->body.content, "  ", [&](auto mark) { return has(mark); });
  auto whole = chosen_lines(kernels::algorithms::frame.content, "", [&](auto mark) {
    return mark == "tiled" ? text::contains_word(body, "tile") : has(mark);
  });
  whole = text::replace_all(whole, "BODY\n", body);
  const auto replace = [&](const Source::Replacements& replacements) {
    for (const auto& [word, value] : replacements) whole = text::replace_word(whole, word, value);
  };
  for (std::size_t axis = 0; axis < choices.size(); ++axis) replace(option(axis).replacements);
  // What no axis has spoken for.
  replace({{"BOUND", "get_local_size(0)"},
           {"WIDTH", std::to_string(width)},
           {"ROOM", std::to_string(room())},
           {"ID", "get_global_id(0)"},
           {"INDEX", "uint"},
           {"VALUE", algorithm->modulus == 0 ? "uint" : "int"},
           {"SPACE", "local"},
           {"BARRIER", "barrier(CLK_LOCAL_MEM_FENCE)"}});
  return text::format("//@ {}\n{}", kernel_name(), text::replace_all(whole, "NAME", kernel_name()));
}

std::vector<Spelling> all_spellings(const Algorithm& algorithm) {
  std::vector<Spelling> spellings{{&algorithm, std::vector<std::uint8_t>(algorithm.axes.size())}};
  for (std::size_t axis = 0; axis < algorithm.axes.size(); ++axis) {
    const auto count = spellings.size();
    for (std::size_t i = count; i < count * algorithm.axes[axis].size(); ++i) {
      auto next = spellings[i - count];
      ++next.choices[axis];
      spellings.push_back(std::move(next));
    }
  }
  return spellings;
}

std::vector<bool> Coverage::sample(const std::vector<Spelling>& spellings) {
  const auto& algorithm = *spellings.front().algorithm;
  std::vector<std::vector<std::size_t>> numbers;
  for (const auto& axis : algorithm.axes) {
    numbers.push_back(tabulate<std::size_t>(axis.size(), [&](std::size_t i) {
      return numbers_.try_emplace(axis[i].name, numbers_.size()).first->second;
    }));
  }
  const auto number = [&](std::size_t i, std::size_t axis) {
    return numbers[axis][spellings[i].choices[axis]];
  };
  const auto marks = tabulate<Marks>(spellings.size(), [&](std::size_t i) {
    Marks options;
    for (std::size_t axis = 0; axis < numbers.size(); ++axis) options.set(number(i, axis));
    return options;
  });

  std::vector<bool> is_chosen(spellings.size());
  Marks used;
  const auto choose = [&](std::size_t i) {
    is_chosen[i] = true;
    used |= marks[i];
    for (std::size_t axis = 0; axis < numbers.size(); ++axis)
      partners_.at(number(i, axis)) |= marks[i];
  };
  const auto news_in = [&](std::size_t i) {
    std::size_t pairs = 0;
    for (std::size_t axis = 0; axis < numbers.size(); ++axis)
      pairs += (marks[i] & ~partners_.at(number(i, axis))).count();
    return std::tuple(!is_chosen[i], (marks[i] & ~used).count(), pairs);
  };
  choose(0);
  for (std::size_t i = 0; i < spellings.size() && !algorithm.known_trouble.empty(); ++i) {
    if (text::has(algorithm.known_trouble, spellings[i].name())) choose(i);
  }
  for (std::size_t count = std::count(is_chosen.begin(), is_chosen.end(), true);
       count < algorithm.samples; ++count) {
    const auto news = tabulate<decltype(news_in(0))>(spellings.size(), news_in);
    choose(std::max_element(news.begin(), news.end()) - news.begin());
  }
  return is_chosen;
}

}  // namespace clprobe::probes::algorithms
