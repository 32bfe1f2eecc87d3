#include "kernel_source/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <numeric>

namespace clprobe::kernel_source {
namespace {

bool is_word_character(char c) {
  return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0;
}
bool starts_with_digit(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view source) : rest_(source) {}

  Tokens run() {
    while (!rest_.empty()) {
      if (const auto end = line_end_at(0); end > 0) {
        skip(end);
        end_directive();
      } else if (rest_.starts_with('\\')) {
        skip(1 + line_end_at(1));
      } else if (rest_.starts_with("//")) {
        skip(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        skip(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else if (std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
        skip(1);
      } else {
        take_token();
      }
    }
    return std::move(tokens_);
  }

 private:
  // Its length, or 0.
  std::size_t line_end_at(std::size_t at) const {
    const auto ahead = rest_.substr(at);
    return ahead.starts_with("\r\n") ? 2 : ahead.starts_with('\n') || ahead.starts_with('\r');
  }

  void skip(std::size_t length) {
    length = std::min(length, rest_.size());
    for (std::size_t i = 0; i < length; ++i) line_ += line_end_at(i) == 1 ? 1 : 0;
    rest_.remove_prefix(length);
  }

  void end_directive() {
    if (directive_ != 0 && tokens_.size() == directive_ + 3 && tokens_[directive_] == "line") {
      const auto number = tokens_[directive_ + 1].text;
      std::from_chars(number.data(), number.data() + number.size(), line_);
      file_ = tokens_.back().text.substr(1, tokens_.back().text.size() - 2);
      tokens_.resize(directive_ - 1);
    }
    directive_ = 0;
  }

  std::size_t length_of_number() const {
    std::size_t i = 1;
    const auto is_exponent_sign = [&] {
      return (rest_[i] == '+' || rest_[i] == '-') &&
             std::string_view("eEpP").find(rest_[i - 1]) != std::string_view::npos;
    };
    while (i < rest_.size() &&
           (is_word_character(rest_[i]) || rest_[i] == '.' || is_exponent_sign()))
      ++i;
    return i;
  }

  std::size_t length_of_quote() const {
    std::size_t i = 1;
    for (; i < rest_.size() && line_end_at(i) == 0; i += rest_[i] == '\\' ? 2 : 1) {
      if (rest_[i] == rest_.front()) return i + 1;
    }
    return i;
  }

  std::pair<Token::Kind, std::size_t> next() const {
    if (starts_with_digit(rest_.substr(rest_.starts_with('.') ? 1 : 0)))
      return {Token::Kind::number, length_of_number()};
    if (is_word_character(rest_.front())) {
      return {Token::Kind::word,
              std::find_if_not(rest_.begin(), rest_.end(), is_word_character) - rest_.begin()};
    }
    if (rest_.starts_with('"') || rest_.starts_with('\''))
      return {Token::Kind::quoted, length_of_quote()};
    for (const std::string_view mark : {"<<=", "*=", "##", "->", "=="}) {
      if (rest_.starts_with(mark)) return {Token::Kind::mark, mark.size()};
    }
    return {Token::Kind::mark, 1};
  }

  void take_token() {
    const auto [kind, length] = next();
    const auto text = rest_.substr(0, length);
    if (text == "#" && directive_ == 0) directive_ = tokens_.size() + 1;
    tokens_.push_back({kind, text, file_, line_, directive_});
    skip(length);
  }

  std::string_view rest_;
  std::string_view file_;
  std::size_t line_ = 1;
  std::size_t directive_ = 0;  // the position after its '#'
  Tokens tokens_;
};

}  // namespace

bool Token::is_floating_literal() const {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  return kind == Kind::number &&
         text.find_first_of(is_hexadecimal ? "pP" : ".eE") != std::string_view::npos;
}

Tokens tokens_of(std::string_view source) { return Tokenizer(source).run(); }

std::vector<std::size_t> partners_in(const Tokens& tokens) {
  std::vector<std::size_t> partners(tokens.size());
  std::iota(partners.begin(), partners.end(), 0);
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "(" || tokens[i] == "[" || tokens[i] == "{") open.push_back(i);
    if (open.empty() || !(tokens[i] == ")" || tokens[i] == "]" || tokens[i] == "}")) continue;
    std::swap(partners[i], partners[open.back()]);
    open.pop_back();
  }
  return partners;
}

std::string_view scalar_of(std::string_view type) {
  constexpr std::array<std::string_view, 11> scalars{"char", "uchar", "short", "ushort",
                                                     "int",  "uint",  "long",  "ulong",
                                                     "half", "float", "double"};
  const auto name = type.substr(0, type.find_last_not_of("0123456789") + 1);
  return std::find(scalars.begin(), scalars.end(), name) != scalars.end() ? name : "";
}

}  // namespace clprobe::kernel_source
