#include "launch/name_pattern.hpp"

#include <regex>

#include "launch/words.hpp"
#include "text/format.hpp"

namespace clprobe::launch {
namespace {

// The library recurses for each character.
constexpr std::size_t longest_name = 255;

std::regex compiled(const std::string& pattern) {
  // Files escape punctuation that needs no escape, as in "x86\-64", which the library refuses.
  static const std::regex needless(R"((\[\^?\]?[^\]]*\]|\\[.[\\()*+?{|^$A-Za-z0-9])|\\(.))");
  return std::regex(std::regex_replace(pattern, needless, "$1$2"), std::regex::extended);
}

}  // namespace

std::string checked_pattern(std::string_view pattern) {
  if (pattern.size() > limits::pattern_length) {
    throw Malformed(
        text::format("the pattern is past the limit of {} characters", limits::pattern_length));
  }
  try {
    compiled(std::string(pattern));
  } catch (const std::regex_error& error) {
    throw Malformed(text::format("{} is no regular expression of POSIX's extended kind: {}",
                                 in_quotes(pattern), error.what()));
  }
  return std::string(pattern);
}

bool name_matches(const std::string& pattern, std::string_view name) {
  return std::regex_search(std::string(name.substr(0, longest_name)), compiled(pattern));
}

}  // namespace clprobe::launch
