#include "kernel_source/rewriter.hpp"

#include "text/strings.hpp"

namespace clprobe::kernel_source {
namespace {

bool touches(const Token& first, const Token& second) {
  return first.text.data() + first.text.size() == second.text.data();
}

}  // namespace

bool is_word_among(const Token& token, std::string_view globs) {
  if (token.kind != Token::Kind::word) return false;
  static thread_local std::map<std::string_view, text::Strings> lists;
  auto& list = lists[globs];
  if (list.empty()) list = text::words(globs);
  return text::matches_any(list, token.text);
}

std::string Code::marks_at(std::size_t i) const {
  constexpr std::size_t longest = 3;
  std::string marks;
  for (; i < size() && tokens_[i].kind == Token::Kind::mark && marks.size() < longest; ++i) {
    marks += tokens_[i].text;
    if (!touches(tokens_[i], (*this)[i + 1])) break;
  }
  return marks;
}

std::size_t Code::find(std::size_t start, std::string_view marks) const {
  for (auto i = start; i < size(); i = partners_[i] + 1) {
    const auto spelling = tokens_[i].text;
    if (partners_[i] < i || (spelling.size() == 1 && text::contains(marks, spelling))) return i;
  }
  return size();
}

std::string Code::text(std::size_t start, std::size_t end) const {
  std::string line;
  for (auto i = start; i < end && i < size(); ++i) {
    if (i > start && !touches(tokens_[i - 1], tokens_[i])) line += ' ';
    line += tokens_[i].text;
  }
  return line;
}

bool Code::has_any(std::size_t start, std::size_t end, std::string_view globs) const {
  for (auto i = start; i < end && i < size(); ++i) {
    if (is_word_among(tokens_[i], globs)) return true;
  }
  return false;
}

bool Code::ends_operand(std::size_t i) const {
  const auto& token = (*this)[i];
  if (token == ")") return !is_word_among((*this)[partner(i) - 1], "if for while switch");
  return token == "]" ||
         (token.kind != Token::Kind::mark && !is_word_among(token, "return else do case"));
}

Rewriter::Change& Rewriter::at(const Token& token) {
  return changes_
      .try_emplace(token.text.data() - view_.data(),
                   Change{.length = token.text.size(), .spelling = std::string(token.text)})
      .first->second;
}

void Rewriter::wrap(const Token& first, const Token& last, const std::string& opening,
                    const std::string& closing) {
  at(first).before += opening;
  at(last).after.insert(0, closing);
}

std::string Rewriter::result() const {
  std::string changed;
  std::size_t copied = 0;
  for (const auto& [offset, change] : changes_) {
    changed.append(source_.substr(copied, offset - copied));
    changed += change.before + change.spelling + change.after;
    copied = offset + change.length;
  }
  return changed.append(source_.substr(copied));
}

}  // namespace clprobe::kernel_source
