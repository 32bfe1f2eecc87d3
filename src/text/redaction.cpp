#include "text/redaction.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

#include "text/build_options.hpp"
#include "text/diagnostics.hpp"
#include "text/paths.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe::text {
namespace {

constexpr std::string_view word_breaks = " \t\r\n\"'`=,([<";

bool starts_a_word(std::string_view words, std::size_t at) {
  return at == 0 || word_breaks.find(words[at - 1]) != word_breaks.npos;
}

struct OptionValue {
  std::string_view macro;  // "" for a folder
  std::string_view value;  // as it stands in the text
};

std::vector<OptionValue> option_values_in(std::string_view words) {
  std::vector<OptionValue> values;
  for (auto at = words.find('-'); at != words.npos; at = words.find('-', at + 1)) {
    const auto name = words.substr(at, 2);
    if ((name != "-D" && name != "-I") || !starts_a_word(words, at)) continue;
    const auto operand = first_option_word(words.substr(at + 2));
    const auto sign = operand.find('=');
    if (name == "-I" && !operand.empty()) values.push_back({"", operand});
    if (name == "-D" && sign != operand.npos && sign > 0)
      values.push_back({operand.substr(0, sign), operand.substr(sign + 1)});
    at = static_cast<std::size_t>(operand.data() - words.data()) + operand.size() - 1;
  }
  return values;
}

std::string_view unquoted(std::string_view word) {
  constexpr std::string_view marks = "\"'\\";
  word.remove_prefix(std::min(word.find_first_not_of(marks), word.size()));
  return word.substr(0, word.find_last_not_of(marks) + 1);
}

bool starts_a_path(std::string_view rest) {
  const bool has_drive = rest.size() > 2 &&
                         std::isalpha(static_cast<unsigned char>(rest[0])) != 0 && rest[1] == ':' &&
                         (rest[2] == '\\' || rest[2] == '/');
  return has_drive || rest.starts_with('/') || rest.starts_with("~/") || rest.starts_with("./") ||
         rest.starts_with("../");
}

bool names_header(std::string_view rest) {
  const auto end = std::min(rest.find_first_of(word_breaks), rest.size());
  return matches_any({"*/*.h'", "*/*.hpp'", "*/*.cl'", "*/*.clh'", "*/*.inc'"},
                     rest.substr(0, end + 1));
}

// Where the path at the start of `rest` ends. One that a line number or a quote closes may have
// spaces.
std::size_t end_of_path(std::string_view rest) {
  const auto word = std::min(rest.find_first_of(" \t\r\n\"'`"), rest.size());
  const auto mark = std::min(rest.find_first_of(":\r\n\"'`", 2), rest.size());
  const bool is_closed = mark < rest.size() && rest[mark] != '\r' && rest[mark] != '\n';
  const auto last_separator = rest.substr(0, mark).find_last_of("/\\");
  const bool goes_on = is_closed && last_separator != rest.npos && last_separator > word &&
                       !contains(rest.substr(0, mark), " /");
  return goes_on ? mark : word;
}

// Oclgrind puts an instruction above this line, and the source below it.
bool is_oclgrinds_place(std::string_view line) { return trim(line).starts_with("At line "); }

// Where the words of a compiler's message start, or npos if the line is none.
std::size_t start_of_message(std::string_view line) {
  const auto lowered = lower(line);
  const auto kind =
      std::min({lowered.find("error:"), lowered.find("warning:"), lowered.find("note:")});
  return kind == line.npos ? kind : line.find(':', kind) + 1;
}

bool is_message(std::string_view line) { return start_of_message(line) != line.npos; }

bool is_number(std::string_view token) {
  return is_digit(token[token.size() > 1 && token[0] == '-' ? 1 : 0]);
}

// A name, a number with its sign and its exponent, or else one character.
std::string_view take_token(std::string_view& rest) {
  const bool counts = is_number(rest);
  const auto goes_on = [&](std::size_t i) {
    if (!counts) return is_in_name(rest[0]) && is_in_name(rest[i]);
    return is_in_name(rest[i]) ||
           (contains(".+-", rest.substr(i, 1)) && i + 1 < rest.size() && is_digit(rest[i + 1]));
  };
  std::size_t length = 1;
  while (length < rest.size() && goes_on(length)) ++length;
  const auto token = rest.substr(0, length);
  rest.remove_prefix(length);
  return token;
}

double magnitude_of(std::string_view number) {
  return std::abs(std::strtod(std::string(number).c_str(), nullptr));
}

void add_numbers(std::set<double>& numbers, std::string_view code) {
  while (!code.empty()) {
    if (const auto token = take_token(code); is_number(token)) numbers.insert(magnitude_of(token));
  }
}

// Whether the words around a number show it to be a place, a version, or a count of what is written
// in the source.
bool is_never_computed(std::string_view before, std::string_view number, std::string_view after) {
  constexpr std::size_t nearby = 32;
  return matches_any({"* line ", "* line:", "* column ", "*(column ", "*.cl:", "*.h:", "* version ",
                      "* opencl ", "* opencl c ", "*call, expected ", "*, have ",
                      "*call, expected at least ", "*call, expected at most ",
                      "*" + std::string(number) + "' (vector of "},
                     lower(before.substr(before.size() - std::min(before.size(), nearby)))) ||
         matches_any({" argument,*", " arguments,*", " were provided*", " was provided*",
                      " arguments were*"},
                     after.substr(0, nearby));
}

// A compiler takes a macro's value apart and computes with it, so no search for the value finds
// what it says. Instead its messages lose every name that a value holds. If a value has a number,
// they also lose that one, and every other that the source does not spell out.
class MessageFilter {
 public:
  MessageFilter(std::string_view options, std::string_view source)
      : options_(options), source_(source) {}

  void add(std::string_view macro, std::string_view spelt, const std::string& mask) {
    const bool is_character = contains(spelt, "'");
    std::set<double> numbers;
    add_numbers(numbers, spelt);
    if ((is_character || !numbers.empty()) && may_be_used(macro)) {
      if (!std::exchange(hides_numbers_, true)) add_numbers(in_source_, source_);
      in_values_.merge(numbers);
    }
    for (auto value = unquoted(spelt); !value.empty();) {
      const auto token = take_token(value);
      if (!is_number(token) && is_in_name(token[0])) masks_.emplace(token, mask);
    }
  }

  std::string filtered(std::string_view line) const {
    const auto start = start_of_message(line);
    if (start == line.npos) return std::string(line);
    Strings kept;
    for (const auto word : split(line.substr(start), ' '))
      kept.push_back(position_in(word).empty() ? masked(word, line) : std::string(word));
    return std::string(line.substr(0, start)) + join(kept, " ");
  }

 private:
  bool may_be_used(std::string_view macro) const {
    const auto name = macro.substr(0, macro.find('('));
    // A header that is not written into the source may use it, and a name may be pasted together.
    return source_.empty() || contains_word(source_, name) || count(options_, name) > 1 ||
           contains(source_, "include") || contains(source_, "##") || contains(options_, "##") ||
           contains(options_, "-include");
  }

  // The number is a part of the line.
  bool may_come_from_a_value(std::string_view number, std::string_view line) const {
    const auto at = static_cast<std::size_t>(number.data() - line.data());
    if (!hides_numbers_ ||
        is_never_computed(line.substr(0, at), number, line.substr(at + number.size())))
      return false;
    return in_values_.contains(magnitude_of(number)) || !in_source_.contains(magnitude_of(number));
  }

  std::string masked(std::string_view word, std::string_view line) const {
    // A quoted name may have been pasted together. A shorter part would match by chance.
    constexpr std::size_t shortest_part = 4;
    std::string plain;
    while (!word.empty()) {
      const auto token = take_token(word);
      const auto name = std::find_if(masks_.begin(), masks_.end(), [&](const auto& one) {
        return token == one.first || (plain.ends_with('\'') && one.first.size() >= shortest_part &&
                                      contains(token, one.first));
      });
      const bool is_hidden_number = is_number(token) && may_come_from_a_value(token, line);
      plain += is_hidden_number ? "<number>" : name != masks_.end() ? name->second : token;
    }
    return plain;
  }

  std::string_view options_;
  std::string_view source_;
  bool hides_numbers_ = false;
  std::set<double> in_values_;
  std::set<double> in_source_;
  std::map<std::string, std::string> masks_;  // by name
};

Strings messages_in(std::string_view log) {
  Strings messages;
  for (const auto line : lines(log)) {
    if (is_message(line)) messages.emplace_back(trim(line));
  }
  return messages;
}

}  // namespace

std::string without_quoted_source(std::string_view log) {
  const auto plain = without_colours(log);
  const auto all = lines(plain);
  const auto at = [&](std::size_t i) { return i < all.size() ? all[i] : ""; };
  Strings kept;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto line = all[i];
    const auto before = at(i - 1);
    const auto after = at(i + 1);
    // Where the middle of the log is missing, so may be what marks a line as a quotation.
    if (contains(line, cut_mark)) {
      kept.emplace_back(trim(cut_mark));
      continue;
    }
    const bool may_have_lost_its_caret = contains(after, cut_mark) && is_message(before);
    const bool is_suggested_code = is_caret(before) && !is_message(line) && line.starts_with(' ');
    if (!is_caret(line) && !is_caret(after) && !looks_quoted(trim(line)) && !is_suggested_code &&
        !may_have_lost_its_caret && !is_oclgrinds_place(before) && !is_oclgrinds_place(after))
      kept.emplace_back(line);
  }
  return join(kept, "\n");
}

std::string without_folders(std::string_view words) {
  std::string plain;
  for (std::size_t at = 0; at < words.size();) {
    const auto rest = words.substr(at);
    const bool is_quoted = at > 0 && words[at - 1] == '\'';
    if (!starts_a_word(words, at) || !(starts_a_path(rest) || (is_quoted && names_header(rest)))) {
      plain += words[at++];
      continue;
    }
    const auto path = rest.substr(0, end_of_path(rest));
    // A division, or the start of a comment.
    plain += path.find_first_not_of("/*=") == path.npos ? path : path_tail(path);
    at += path.size();
  }
  return plain;
}

std::string without_option_values(std::string_view words) {
  std::string plain;
  const auto* done = words.data();
  for (const auto& [macro, value] : option_values_in(words)) {
    plain.append(done, value.data()).append("...");
    done = value.data() + value.size();
  }
  return plain.append(done, words.data() + words.size());
}

std::string without_traces_of(std::string_view options, std::string_view words,
                              std::string_view source) {
  // A shorter one may well be a number or a word of the message itself.
  constexpr std::size_t shortest_bare_value = 8;
  options = trim(options);
  const auto values = option_values_in(options);
  if (values.empty()) return std::string(words);
  auto plain = replace_all(words, options, "<options>");
  MessageFilter filter(options, source);
  // A space that is not quoted leaves the rest of a value standing alone.
  for (const auto& one : values) {
    const auto rest = options.substr(one.value.data() + one.value.size() - options.data());
    for (const auto& word : text::words(rest.substr(0, rest.find(" -")))) {
      if (word.size() > 2) plain = replace_all(plain, word, "...");
    }
  }
  for (const auto& [macro, spelt] : values) {
    const std::string value(unquoted(spelt));
    if (value.empty()) continue;
    // A driver may repeat an option without the quotes that show where it ends.
    const auto start = macro.empty() ? "-I" : std::string(unquoted(macro)) + "=";
    if (contains(value, " ")) plain = replace_all(plain, start + value, start + "...");
    if (macro.empty()) {
      const auto folder = value.substr(0, value.find_last_not_of("/\\") + 1) + "/";
      if (folder.find_first_not_of("./") != folder.npos) plain = replace_all(plain, folder, "./");
      continue;
    }
    const auto mask = "<" + std::string(unquoted(macro)) + ">";
    plain =
        replace_all(plain, value.size() >= shortest_bare_value ? value : "'" + value + "'", mask);
    filter.add(unquoted(macro), spelt, mask);
  }
  Strings kept;
  for (const auto line : split(plain, '\n')) kept.push_back(filter.filtered(line));
  return join(kept, "\n");
}

std::string with_whole_messages(std::string words, std::string_view log,
                                std::string_view whole_log) {
  const auto hidden = messages_in(log);
  const auto whole = messages_in(without_folders(without_quoted_source(whole_log)));
  const auto pairs = std::min(hidden.size(), whole.size());
  for (std::size_t i = 0; i < pairs; ++i) words = replace_all(words, hidden[i], whole[i]);
  // A summary has a message without its position.
  for (std::size_t i = 0; i < pairs; ++i) {
    const auto bare = [](const std::string& line) {
      return signature(line.substr(start_of_message(line)));
    };
    if (contains(bare(hidden[i]), "<")) words = replace_all(words, bare(hidden[i]), bare(whole[i]));
  }
  return words;
}

}  // namespace clprobe::text
