#include "kernel_source/declarations.hpp"

#include <algorithm>

namespace clprobe::kernel_source {
namespace {

constexpr std::size_t deepest_macro = 8;

bool stands_for(const Outline& outline, const Token& token, std::string_view words,
                std::size_t depth) {
  if (is_word_among(token, words)) return true;
  if (token.kind != Token::Kind::word || depth == deepest_macro) return false;
  for (const auto* definition : outline.named(token.text)) {
    const auto& tokens = definition->tokens;
    constexpr std::size_t longest_alias = 12;
    if (definition->kind == Definition::Kind::macro && tokens.size() <= longest_alias &&
        std::any_of(tokens.begin(), tokens.end(), [&](const Token& inner) {
          return inner.text != token.text && stands_for(outline, inner, words, depth + 1);
        }))
      return true;
  }
  return false;
}

std::size_t past_attributes(const Code& code, std::size_t i) {
  while (code[i] == "__attribute__") i = code.partner(i + 1) + 1;
  return i;
}

// Its name is the last of its leading words. 0 if there is none.
Declarator declarator_at(const Code& code, std::size_t start) {
  Declarator found{.start = start};
  auto i = past_attributes(code, start);
  for (; code.is_word(i) || code[i] == "*"; i = past_attributes(code, i + 1)) {
    found.is_pointer = found.is_pointer || code[i] == "*";
    found.name = code.is_word(i) ? i : 0;
  }
  for (; code[i] == "["; i = past_attributes(code, code.partner(i) + 1)) ++found.dimensions;
  found.is_initialised = code[i] == "=";
  found.end = code.find(i, ",;");
  if (found.end != i && !found.is_initialised) found.name = 0;
  return found;
}

bool opens_members(const Code& code, std::size_t brace) {
  return code[brace - 1] == "=" ||
         code.has_any(brace - std::min<std::size_t>(brace, 2), brace, "struct union enum") ||
         (code[brace - 1] == ")" && code[code.partner(brace - 1) - 1] == "__attribute__" &&
          is_word_among(code[code.partner(brace - 1) - 2], "struct union"));
}

}  // namespace

Code code_of(std::string_view source) {
  auto tokens = tokens_of(source);
  std::erase_if(tokens, [](const Token& token) { return token.directive != 0; });
  return Code(std::move(tokens));
}

bool has_keyword(const Outline& outline, const Code& code, std::size_t start, std::size_t end,
                 std::string_view words) {
  for (auto i = start; i < end; ++i) {
    if (stands_for(outline, code[i], words, 0)) return true;
  }
  return false;
}

std::string_view expansion_of(const Outline& outline, std::string_view word) {
  for (std::size_t depth = 0; depth < deepest_macro; ++depth) {
    const auto found = outline.named(word);
    if (found.empty() || found.front()->kind != Definition::Kind::macro ||
        found.front()->tokens.size() != 1)
      break;
    word = found.front()->tokens.front().text;
  }
  return word;
}

std::optional<Declaration> declaration_at(const Code& code, std::size_t start) {
  auto first = declarator_at(code, start);
  if (first.name <= start || !code.is_word(start) ||
      code.has_any(start, first.name, "return else do goto case typedef break continue") ||
      (first.name == start + 1 && is_word_among(code[start], "struct union enum")))
    return std::nullopt;
  for (first.start = start; first.start < first.name && code[first.start] != "*";) ++first.start;
  Declaration declaration{start, {first}};
  while (code[declaration.declarators.back().end] == ",") {
    const auto next = declarator_at(code, declaration.declarators.back().end + 1);
    if (next.name == 0) return std::nullopt;
    declaration.declarators.push_back(next);
  }
  if (code[declaration.declarators.back().end] != ";") return std::nullopt;
  return declaration;
}

std::vector<Function> functions_in(const Code& code) {
  std::vector<Function> functions;
  std::size_t start = 0;
  for (std::size_t i = 0; i < code.size(); i = std::max(i, code.partner(i)) + 1) {
    if (code[i] == ";") start = i + 1;
    if (code[i] != "(" || !code.is_word(i - 1) || code[i - 1] == "__attribute__") continue;
    const auto body = past_attributes(code, code.partner(i) + 1);
    if (code[body] != "{" || code.partner(body) == body) continue;
    functions.push_back({start, i - 1, body});
    i = body;
    start = code.partner(body) + 1;
  }
  return functions;
}

std::vector<Declarator> parameters_of(const Code& code, const Function& function) {
  std::vector<Declarator> parameters;
  const auto end = code.partner(function.name + 1);
  if (end == function.name + 3 && code[end - 1] == "void") return parameters;
  for (auto i = function.name + 2; i < end; i = parameters.back().end + 1) {
    auto& parameter = parameters.emplace_back(declarator_at(code, i));
    if (parameter.name == i) parameter.name = 0;
  }
  return parameters;
}

std::vector<Declaration> declarations_between(const Code& code, std::size_t start,
                                              std::size_t end) {
  std::vector<Declaration> declarations;
  for (auto i = start; i < end; ++i) {
    if (i == start || code[i - 1] == ";" || code[i - 1] == "{" || code[i - 1] == "}") {
      if (auto declaration = declaration_at(code, i)) declarations.push_back(*declaration);
    }
    if (code[i] == "(" || (code[i] == "{" && opens_members(code, i))) {
      i = std::max(i, code.partner(i));
      // What follows the members of a struct is no new statement.
      if (code[i] == "}") i = code.find(i + 1, ";");
    }
  }
  return declarations;
}

}  // namespace clprobe::kernel_source
