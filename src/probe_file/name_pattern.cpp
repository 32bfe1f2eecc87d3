// Each piece of a pattern is turned into the stretches of the name that it matches. Nothing
// backtracks, so no pattern takes exponential time.
#include "probe_file/name_pattern.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>

#include "probe_file/words.hpp"
#include "text/format.hpp"

namespace clprobe::probe_file {
namespace {

constexpr std::size_t longest_name = 255;
constexpr std::size_t most_repeats = 255;

using Characters = std::bitset<256>;
// For each position in the name, where a match that starts there can end.
using Stretches = std::vector<std::bitset<longest_name + 1>>;

struct CharacterClass {
  std::string_view name;
  std::string_view ranges;  // pairs of a first and a last character
};
constexpr std::array<CharacterClass, 12> character_classes{{
    {"[:alnum:]", "09AZaz"},
    {"[:alpha:]", "AZaz"},
    {"[:blank:]", "  \t\t"},
    {"[:cntrl:]", "\x01\x1F\x7F\x7F"},
    {"[:digit:]", "09"},
    {"[:graph:]", "!~"},
    {"[:lower:]", "az"},
    {"[:print:]", " ~"},
    {"[:punct:]", "!/:@[`{~"},
    {"[:space:]", "  \t\r"},
    {"[:upper:]", "AZ"},
    {"[:xdigit:]", "09AFaf"},
}};

Characters characters_between(unsigned char first, unsigned char last) {
  Characters all;
  for (std::size_t c = first; c <= last; ++c) all.set(c);
  return all;
}

Stretches either(Stretches some, const Stretches& others) {
  for (std::size_t start = 0; start < some.size(); ++start) some[start] |= others[start];
  return some;
}

Stretches in_turn(const Stretches& first, const Stretches& second) {
  Stretches both(first.size());
  for (std::size_t start = 0; start < first.size(); ++start) {
    for (auto middle = start; middle < first.size(); ++middle) {
      if (first[start][middle]) both[start] |= second[middle];
    }
  }
  return both;
}

class Matcher {
 public:
  Matcher(std::string_view pattern, std::string_view name)
      : pattern_(pattern), rest_(pattern), name_(name.substr(0, longest_name)) {}

  bool run() {
    const auto found = alternatives();
    if (!rest_.empty()) refuse("a ')' has no '('");
    return std::any_of(found.begin(), found.end(), [](const auto& ends) { return ends.any(); });
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Malformed(text::format("{} is no regular expression: {}", in_quotes(pattern_), cause));
  }

  bool accept(std::string_view piece) {
    if (!rest_.starts_with(piece)) return false;
    rest_.remove_prefix(piece.size());
    return true;
  }

  unsigned char take(std::string_view cause_if_missing) {
    if (rest_.empty()) refuse(cause_if_missing);
    const auto next = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    return next;
  }

  Stretches empty_between(std::size_t first, std::size_t last) const {
    Stretches found(name_.size() + 1);
    for (auto position = first; position <= last; ++position) found[position].set(position);
    return found;
  }

  Stretches empty_anywhere() const { return empty_between(0, name_.size()); }

  Stretches one_of(const Characters& allowed) const {
    Stretches found(name_.size() + 1);
    for (std::size_t i = 0; i < name_.size(); ++i) {
      found[i][i + 1] = allowed[static_cast<unsigned char>(name_[i])];
    }
    return found;
  }

  Stretches alternatives() {
    auto found = empty_anywhere();
    while (!rest_.empty() && !rest_.starts_with('|') && !rest_.starts_with(')')) {
      found = in_turn(found, with_repeats(atom()));
    }
    return accept("|") ? either(found, alternatives()) : found;
  }

  Stretches atom() {
    if (accept("(")) {
      auto found = alternatives();
      if (!accept(")")) refuse("a '(' is not closed");
      return found;
    }
    if (accept("^")) return empty_between(0, 0);
    if (accept("$")) return empty_between(name_.size(), name_.size());
    if (accept(".")) return one_of(~Characters());
    if (accept("[")) return one_of(accept("^") ? ~bracket_contents() : bracket_contents());
    if (rest_.find_first_of("*+?{") == 0) refuse("a repeat follows nothing. '.*' matches any text");
    const bool is_escaped = accept("\\");
    const auto literal = take("it ends in a backslash");
    if (is_escaped && named_class("[:alnum:]")[literal]) {
      refuse("POSIX has no escape such as \\d. Write [0-9]");
    }
    return one_of(Characters().set(literal));
  }

  Characters named_class(std::string_view name) const {
    for (const auto& [known, ranges] : character_classes) {
      if (known != name) continue;
      Characters all;
      for (std::size_t i = 0; i < ranges.size(); i += 2) {
        all |= characters_between(ranges[i], ranges[i + 1]);
      }
      return all;
    }
    refuse(in_quotes(name) + " is no class of characters");
  }

  // A ']' that comes first and a '-' that comes last stand for themselves.
  Characters bracket_contents() {
    constexpr std::string_view unclosed = "a '[' is not closed";
    Characters all;
    do {
      if (rest_.starts_with("[:") || rest_.starts_with("[.") || rest_.starts_with("[=")) {
        const auto name = rest_.substr(0, std::min(rest_.find(']'), rest_.size()) + 1);
        all |= named_class(name);
        rest_.remove_prefix(name.size());
        continue;
      }
      const auto first = take(unclosed);
      const auto last = !rest_.starts_with("-]") && accept("-") ? take(unclosed) : first;
      if (last < first) refuse("a range runs backwards");
      all |= characters_between(first, last);
    } while (!accept("]"));
    return all;
  }

  std::optional<std::size_t> take_count() {
    std::optional<std::size_t> count;
    while (rest_.find_first_of("0123456789") == 0) {
      count = count.value_or(0) * 10 + (take("") - '0');
      if (*count > most_repeats) refuse(text::format("a count is above {}", most_repeats));
    }
    return count;
  }

  Stretches with_repeats(const Stretches& once) {
    if (accept("*")) return with_repeats(times(once, 0, most_repeats));
    if (accept("+")) return with_repeats(times(once, 1, most_repeats));
    if (accept("?")) return with_repeats(times(once, 0, 1));
    if (!accept("{")) return once;
    const auto least = take_count();
    const auto most = accept(",") ? take_count().value_or(most_repeats) : least.value_or(0);
    if (!least || most < *least || !accept("}")) refuse("expected a count such as {2} or {2,5}");
    return with_repeats(times(once, *least, most));
  }

  Stretches times(const Stretches& once, std::size_t least, std::size_t most) const {
    // Any repeat past the length of the name matches only an empty stretch.
    const auto enough = name_.size() + 1;
    const auto at_most_once = either(once, empty_anywhere());
    auto found = empty_anywhere();
    for (std::size_t i = 0; i < std::min(most, enough); ++i) {
      found = in_turn(found, i < least ? once : at_most_once);
    }
    return found;
  }

  std::string_view pattern_;
  std::string_view rest_;
  std::string_view name_;
};

}  // namespace

std::string checked_pattern(std::string_view pattern) {
  if (pattern.size() > limits::pattern_length) {
    throw Malformed(
        text::format("the pattern is past the limit of {} characters", limits::pattern_length));
  }
  Matcher(pattern, "").run();
  return std::string(pattern);
}

bool name_matches(std::string_view pattern, std::string_view name) {
  return Matcher(pattern, name).run();
}

}  // namespace clprobe::probe_file
