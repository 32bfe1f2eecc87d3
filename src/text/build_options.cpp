#include "text/build_options.hpp"

#include <algorithm>

namespace clprobe::text {

std::string_view first_option_word(std::string_view options) {
  options.remove_prefix(std::min(options.find_first_not_of(" \t"), options.size()));
  char quote = 0;
  std::size_t end = 0;
  for (; end < options.size() && options[end] != '\n' && (quote != 0 || options[end] != ' ');
       ++end) {
    if (options[end] == '\\' && options.substr(end + 1).starts_with(' ')) {
      ++end;
    } else if (options[end] == quote) {
      quote = 0;
    } else if (options[end] == '"' || options[end] == '\'') {
      // Any other single quote closes one that stands around all the options.
      if (quote == 0 && (options[end] == '"' || end == 0 || options[end - 1] == '='))
        quote = options[end];
    }
  }
  return options.substr(0, end);
}

Strings options_in(std::string_view options) {
  const auto line = join(words(options), " ");
  Strings all;
  for (std::string_view rest = line; !rest.empty();) {
    const auto word = first_option_word(rest);
    if (all.empty() || word.starts_with('-')) {
      all.emplace_back(word);
    } else {
      all.back().append(" ").append(word);
    }
    rest = trim(rest.substr(word.size()));
  }
  return all;
}

}  // namespace clprobe::text
