#pragma once

#include <map>
#include <string>

#include "kernel_source/tokens.hpp"

namespace clprobe::kernel_source {

// Whether it is a word that matches one of the globs, which are separated by spaces.
bool is_word_among(const Token& token, std::string_view globs);

// Tokens that know their brackets. Past either end there is an empty mark.
class Code {
 public:
  explicit Code(Tokens tokens) : tokens_(std::move(tokens)), partners_(partners_in(tokens_)) {}

  std::size_t size() const { return tokens_.size(); }
  const Token& operator[](std::size_t i) const { return i < size() ? tokens_[i] : none_; }
  std::size_t partner(std::size_t i) const { return i < size() ? partners_[i] : i; }
  bool is_word(std::size_t i) const { return (*this)[i].kind == Token::Kind::word; }
  // The marks from here on that touch each other, as in "+=" or ">>=-".
  std::string marks_at(std::size_t i) const;
  // The first of these marks from `start` on that is in no bracket, or that closes the one around.
  std::size_t find(std::size_t start, std::string_view marks) const;
  // On one line.
  std::string text(std::size_t start, std::size_t end) const;
  bool has_any(std::size_t start, std::size_t end, std::string_view globs) const;
  // Whether it ends an operand, so that a '&', '*' or '-' after it is binary.
  bool ends_operand(std::size_t i) const;

 private:
  Tokens tokens_;
  std::vector<std::size_t> partners_;
  Token none_;
};

// Changes to a source, by way of the tokens of `view`: a text of the same length, in which what
// the compiler does not see is blank.
class Rewriter {
 public:
  Rewriter(std::string_view source, std::string_view view) : source_(source), view_(view) {}

  // What is put later goes further inside.
  void wrap(const Token& first, const Token& last, const std::string& opening,
            const std::string& closing);
  void insert_before(const Token& token, const std::string& text) { wrap(token, token, text, ""); }
  void insert_after(const Token& token, const std::string& text) { at(token).after += text; }
  void replace(const Token& token, std::string text) { at(token).spelling = std::move(text); }

  std::string result() const;

 private:
  struct Change {
    std::size_t length = 0;
    std::string before;
    std::string spelling;
    std::string after;
  };
  Change& at(const Token& token);

  std::string_view source_;
  std::string_view view_;
  std::map<std::size_t, Change> changes_;  // by offset
};

}  // namespace clprobe::kernel_source
