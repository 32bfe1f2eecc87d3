#include "text/redaction.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <cstdlib>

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

// Up to a space that is neither in quotes nor escaped.
std::string_view operand_at(std::string_view rest) {
  rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
  char quote = 0;
  std::size_t end = 0;
  for (; end < rest.size() && rest[end] != '\n' && (quote != 0 || rest[end] != ' '); ++end) {
    if (rest[end] == '\\' && rest.substr(end + 1).starts_with(' ')) {
      ++end;
    } else if (rest[end] == quote) {
      quote = 0;
    } else if (rest[end] == '"' || rest[end] == '\'') {
      // Any other single quote closes one that stands around all the options.
      if (quote == 0 && (rest[end] == '"' || end == 0 || rest[end - 1] == '=')) quote = rest[end];
    }
  }
  return rest.substr(0, end);
}

std::vector<OptionValue> option_values_in(std::string_view words) {
  std::vector<OptionValue> values;
  for (auto at = words.find('-'); at != words.npos; at = words.find('-', at + 1)) {
    const auto name = words.substr(at, 2);
    if ((name != "-D" && name != "-I") || !starts_a_word(words, at)) continue;
    const auto operand = operand_at(words.substr(at + 2));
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

// Compilers give a number in decimal, however it was written.
Strings forms_of(const std::string& value) {
  const auto number = std::strtoull(value.c_str(), nullptr, 0);
  if (number == 0) return {value};
  return {value, std::to_string(number), std::to_string(static_cast<std::int64_t>(number)),
          std::to_string(static_cast<std::int32_t>(number))};
}

bool starts_a_path(std::string_view rest) {
  const bool has_drive = rest.size() > 2 &&
                         std::isalpha(static_cast<unsigned char>(rest[0])) != 0 && rest[1] == ':' &&
                         (rest[2] == '\\' || rest[2] == '/');
  return has_drive || rest.starts_with('/') || rest.starts_with("~/") || rest.starts_with("./") ||
         rest.starts_with("../");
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

bool is_message(std::string_view line) {
  const auto lowered = lower(line);
  return contains(lowered, "error:") || contains(lowered, "warning:") || contains(lowered, "note:");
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
    if (!starts_a_word(words, at) || !starts_a_path(rest)) {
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

std::string without_traces_of(std::string_view options, std::string_view words) {
  // A shorter one may well be a number or a word of the message itself.
  constexpr std::size_t shortest_bare_value = 8;
  options = trim(options);
  const auto values = option_values_in(options);
  if (values.empty()) return std::string(words);
  auto plain = replace_all(words, options, "<options>");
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
    for (const auto& form : forms_of(value)) {
      plain =
          replace_all(plain, form.size() >= shortest_bare_value ? form : "'" + form + "'", mask);
    }
  }
  return plain;
}

}  // namespace clprobe::text
