#include "render/escaping.hpp"

#include <algorithm>
#include <cctype>

#include "text/unicode.hpp"

namespace clprobe::escape {
namespace {

constexpr std::string_view zero_width_space = "&#8203;";

bool is_letter_or_digit(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

std::string_view entity_for(char c) {
  switch (c) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    case '\'':
      return "&#39;";
    case '`':
      return "&#96;";
    default:
      return {};
  }
}

// GitHub and GitLab look for these after Markdown's escapes are gone, so a backslash is no use.
bool starts_reference(std::string_view rest) {
  if (rest.size() < 2) return false;
  const bool word_follows = is_letter_or_digit(rest[1]);
  const auto emoji_end = rest.find_first_of(": ", 1);
  const bool is_emoji = word_follows && emoji_end < rest.size() && rest[emoji_end] == ':' &&
                        std::isdigit(static_cast<unsigned char>(rest[1])) == 0;
  if (rest[0] == ':') return is_emoji || rest.starts_with("://");
  return word_follows && (rest[0] == '@' || rest[0] == '#');
}

}  // namespace

text::Strings log_lines(std::string_view text) {
  text::Strings lines;
  for (const auto line : text::lines(text)) {
    lines.push_back(text::printable(text::replace_all(line, "\t", "    ")));
  }
  return lines;
}

std::string markup(std::string_view text) {
  std::string escaped;
  for (const char c : text::printable(text)) {
    const auto entity = entity_for(c);
    escaped += entity.empty() ? std::string_view(&c, 1) : entity;
  }
  // XML forbids these two characters.
  return text::replace_all(text::replace_all(escaped, "\xEF\xBF\xBE", "\\ufffe"), "\xEF\xBF\xBF",
                           "\\uffff");
}

std::string markup_lines(std::string_view text) {
  auto lines = log_lines(text);
  for (auto& line : lines) line = markup(line);
  return text::join(lines, "\n");
}

std::string markdown(std::string_view text) {
  const auto line = text::printable(text);
  const std::string_view all = line;
  std::string escaped;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const char c = all[i];
    const bool is_inside_word = i > 0 && i + 1 < all.size() && is_letter_or_digit(all[i - 1]) &&
                                is_letter_or_digit(all[i + 1]);
    // A run of spaces would be shown as one, and may be all that differs in a driver's output.
    if (c == ' ' && i > 0 && all[i - 1] == ' ') {
      escaped += "&nbsp;";
      continue;
    }
    if (text::contains("&<>`", {&c, 1})) {
      escaped += entity_for(c);
      continue;
    }
    if (text::contains("\\*[]|~$#", {&c, 1}) || (c == '_' && !is_inside_word)) escaped += '\\';
    if (c == '.' && i >= 3 && text::lower(all.substr(i - 3, 3)) == "www")
      escaped += zero_width_space;
    escaped += c;
    if (starts_reference(all.substr(i))) escaped += zero_width_space;
  }
  return escaped;
}

bool is_specification_link(std::string_view url) {
  return url.starts_with("https://registry.khronos.org/") && url.size() < 300 &&
         std::all_of(url.begin(), url.end(), [](char c) {
           return is_letter_or_digit(c) || text::contains(":/.#_-", {&c, 1});
         });
}

}  // namespace clprobe::escape
