#include "reduce/shape.hpp"

#include <algorithm>
#include <set>

namespace clprobe::reduce {
namespace {

// What is nested deeper is taken as one piece.
constexpr std::size_t deepest_nesting = 200;

const std::map<std::string_view, int> precedences{
    {",", 1},   {"=", 2},   {"+=", 2},  {"-=", 2},  {"*=", 2}, {"/=", 2}, {"%=", 2},  {"&=", 2},
    {"|=", 2},  {"^=", 2},  {"<<=", 2}, {">>=", 2}, {"?", 3},  {"||", 4}, {"&&", 5},  {"|", 6},
    {"^", 7},   {"&", 8},   {"==", 9},  {"!=", 9},  {"<", 10}, {">", 10}, {"<=", 10}, {">=", 10},
    {"<<", 11}, {">>", 11}, {"+", 12},  {"-", 12},  {"*", 13}, {"/", 13}, {"%", 13}};

int precedence_of(const Token& token) {
  const auto found = precedences.find(token.text);
  return found == precedences.end() ? 0 : found->second;
}

bool is_step(const Token& token) { return token == "++" || token == "--"; }

Statement statement_at(const Code& code, Span room, std::size_t depth) {
  using enum Statement::Kind;
  auto at = room.start;
  while (at + 1 < room.end && (code[at].text.starts_with("#pragma") || code[at] == "_Pragma" ||
                               code[at] == "__attribute__"))
    at = is_directive(code[at]) ? at + 1 : code.partner(at + 1) + 1;
  if (code[at] != "for" && code[at] != "while" && code[at] != "do") at = room.start;
  Statement found{{room.start, at + 1}, simple, at};
  const auto add_part = [&](std::size_t start, std::size_t end) {
    if (start >= end) return;
    found.end = found.parts.emplace_back(statement_at(code, {start, end}, depth + 1)).end;
  };
  const auto& first = code[at];
  if (is_directive(first) || depth == deepest_nesting) return found;
  if (first == "{" && code.partner(at) > at) {
    found.kind = block;
    while (found.end < code.partner(at)) add_part(found.end, code.partner(at));
    found.end = code.partner(at) + 1;
  } else if (first == "do") {
    add_part(at + 1, room.end);
    if (code[found.end] != "while") return {{room.start, found.end}, simple, at};
    found.kind = loop;
    found.head = found.end + 1;
    found.end = code.partner(found.head) + 2;
  } else if (code[at + 1] == "(" && code.partner(at + 1) + 1 < room.end &&
             (first == "if" || first == "switch" || first == "for" || first == "while")) {
    found.kind = first == "if" ? branch : first == "switch" ? selection : loop;
    found.head = at + 1;
    add_part(code.partner(found.head) + 1, room.end);
    if (first == "if" && code[found.end] == "else") add_part(found.end + 1, room.end);
  } else {
    if (first == "case" || (code.is_word(at) && code[at + 1] == ":")) found.kind = label;
    found.end = code.find(at, found.kind == label ? ":" : ";") + 1;
  }
  found.end = std::min(found.end, room.end);
  return found;
}

// The operator that binds least. 0 if there is none.
std::size_t weakest_operator(const Code& code, Span span) {
  std::size_t weakest = 0;
  bool follows_operand = false;
  std::size_t open_conditions = 0;
  for (auto i = span.start; i < span.end; i = std::max(i, code.partner(i)) + 1) {
    const auto& token = code[i];
    const int own = follows_operand && open_conditions == 0 ? precedence_of(token) : 0;
    const int least = precedence_of(code[weakest]);
    const bool groups_to_the_right = is_assignment(token) || token == "?";
    if (own > 0 && (weakest == 0 || own < least || (own == least && !groups_to_the_right)))
      weakest = i;
    if (token == "?") ++open_conditions;
    if (token == ":" && open_conditions > 0) --open_conditions;
    if (is_step(token)) continue;
    follows_operand = code.partner(i) > i ? !is_cast(code, i) : token.kind != Token::Kind::mark;
  }
  return weakest;
}

std::size_t colon_of(const Code& code, std::size_t question) {
  auto at = question;
  for (int open = 1; open > 0 && at < code.size();) {
    at = code.find(at + 1, "?:");
    open += code[at] == "?" ? 1 : -1;
  }
  return at;
}

Expression split(const Code& code, Span span, std::size_t depth) {
  using enum Expression::Kind;
  const auto made = [&](Expression::Kind kind, std::size_t mark, const std::vector<Span>& parts) {
    Expression whole{span, kind, mark};
    for (const auto& part : parts) {
      if (part.start >= part.end || part.end > span.end) return Expression{span};
      whole.operands.push_back(split(code, part, depth + 1));
    }
    return whole;
  };
  const auto [start, end] = span;
  if (span.size() < 2 || depth == deepest_nesting) return {span};
  if (const auto mark = weakest_operator(code, span); mark != 0) {
    if (code[mark] == "?") {
      const auto colon = colon_of(code, mark);
      return made(conditional, mark, {{start, mark}, {mark + 1, colon}, {colon + 1, end}});
    }
    return made(code[mark] == ","           ? list
                : is_assignment(code[mark]) ? assignment
                                            : binary,
                mark, {{start, mark}, {mark + 1, end}});
  }
  if (is_cast(code, start)) return made(cast, start, {{code.partner(start) + 1, end}});
  if (code[start].kind == Token::Kind::mark && code.partner(start) == start)
    return made(prefix, start, {{start + 1, end}});
  if (is_step(code[end - 1])) return made(step, end - 1, {{start, end - 1}});
  if (code[end - 2] == "." || code[end - 2] == "->")
    return made(member, end - 2, {{start, end - 2}});
  const auto opening = code.partner(end - 1);
  if (opening >= end - 1 || opening < start || code[start] == "sizeof") return {span};
  if (code[opening] == "[")
    return made(subscript, opening, {{start, opening}, {opening + 1, end - 1}});
  if (opening == start && code[start] == "(") return made(brackets, start, {{start + 1, end - 1}});
  return opening <= start + 1 ? made(call, opening, pieces_in(code, opening)) : Expression{span};
}

void visit_all(const Statement& statement, const std::function<void(const Statement&)>& visit) {
  visit(statement);
  for (const auto& part : statement.parts) visit_all(part, visit);
}

}  // namespace

Tokens joined_operators(const Tokens& tokens) {
  Tokens joined;
  for (const auto& token : tokens) {
    if (!joined.empty() && token.kind == Token::Kind::mark) {
      auto& last = joined.back().text;
      if (last.data() + last.size() == token.text.data()) {
        const Token both{.text = {last.data(), last.size() + token.text.size()}};
        if (precedence_of(both) > 0 || is_step(both)) {
          last = both.text;
          continue;
        }
      }
    }
    joined.push_back(token);
  }
  return joined;
}

std::string_view macro_defined_by(const Token& token) {
  constexpr std::string_view start = "#define ";
  if (!token.text.starts_with(start)) return "";
  const auto rest = token.text.substr(start.size());
  return rest.substr(0, rest.find_first_of(" ("));
}

bool is_assignment(const Token& token) { return precedence_of(token) == precedences.at("="); }

bool is_type_word(const Token& token) {
  static const std::set<std::string_view> words{
      "void",     "bool",  "size_t",   "ptrdiff_t", "intptr_t",   "uintptr_t", "unsigned",
      "signed",   "const", "volatile", "struct",    "union",      "enum",      "global",
      "__global", "local", "__local",  "constant",  "__constant", "private",   "__private"};
  return token.kind == Token::Kind::word &&
         (words.contains(token.text) || !kernel_source::scalar_of(token.text).empty());
}

bool is_cast(const Code& code, std::size_t opening) {
  const auto closing = code.partner(opening);
  if (code[opening] != "(" || closing <= opening + 1 ||
      (code.is_word(opening - 1) && code[opening - 1] != "return" && code[opening - 1] != "else"))
    return false;
  for (auto i = opening + 1; i < closing; ++i) {
    if (!code.is_word(i) && code[i] != "*") return false;
  }
  const auto& next = code[closing + 1];
  return is_type_word(code[opening + 1]) || code[closing - 1] == "*" ||
         (closing == opening + 2 && (next.kind != Token::Kind::mark || next == "("));
}

std::vector<Span> pieces_in(const Code& code, std::size_t opening, const char* separator) {
  std::vector<Span> pieces;
  const auto closing = code.partner(opening);
  for (auto start = opening + 1; closing > opening + 1 && start <= closing;
       start = pieces.back().end + 1)
    pieces.push_back({start, std::min(code.find(start, separator), closing)});
  return pieces;
}

Expression expression_in(const Code& code, Span span) { return split(code, span, 0); }

Shape::Shape(Tokens tokens) : code(std::move(tokens)) {
  const auto functions = functions_in(code);
  auto function = functions.begin();
  for (std::size_t start = 0; start < code.size(); start = items.back().end) {
    const auto end = is_directive(code[start]) ? start : code.find(start, ";");
    auto& item = items.emplace_back(Item{{start, std::min(end + 1, code.size())}});
    if (function == functions.end() || function->body > end) continue;
    item.function = *function++;
    item.body = statement_at(code, {item.function->body, code.size()}, 0);
    item.end = std::max(item.body.end, start + 1);
  }
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code.is_word(i) && code[i - 1] != "." && code[i - 1] != "->")
      places_[code[i].text].push_back(i);
    if (!is_directive(code[i])) continue;
    for (const auto& inner : kernel_source::tokens_of(code[i].text)) {
      if (inner.kind == Token::Kind::word) places_[inner.text].push_back(i);
    }
  }
}

const Item* Shape::function_named(std::string_view name) const {
  for (const auto& item : items) {
    if (item.function && code[item.function->name] == name) return &item;
  }
  return nullptr;
}

std::vector<std::string_view> Shape::names_of(const Item& item) const {
  const auto& first = code[item.start];
  if (item.function) return {code[item.function->name].text};
  if (first.text.starts_with("#undef ")) return {first.text.substr(first.text.find(' ') + 1)};
  if (!macro_defined_by(first).empty()) return {macro_defined_by(first)};
  std::vector<std::string_view> names;
  const bool has_constants = code.has_any(item.start, item.start + 2, "enum");
  for (auto i = item.start; i < item.end;
       i = (has_constants ? i : std::max(i, code.partner(i))) + 1) {
    if (code.is_word(i) && !is_type_word(code[i]) && code[i] != "__attribute__" &&
        ((!code.is_word(i + 1) && code[i + 1] != "*") || code[i + 1] == "__attribute__"))
      names.push_back(code[i].text);
    if (code[i] == "=" && !has_constants) i = code.find(i, ",;");
  }
  return names;
}

bool Shape::is_kernel(const Item& item) const {
  return item.function && code.has_any(item.start, item.function->name, "kernel __kernel");
}

void Shape::for_each_statement(const std::function<void(const Statement&)>& visit) const {
  for (const auto& item : items) {
    if (item.function) visit_all(item.body, visit);
  }
}

std::vector<Expression> Shape::expressions_of(const Statement& statement) const {
  std::vector<Span> spans;
  const auto add = [&](Span span) {
    const auto declaration = declaration_at(code, span.start);
    if (!declaration) return spans.push_back(span);
    for (const auto& one : declaration->declarators) {
      if (one.is_initialised) spans.push_back({code.find(one.name, "=") + 1, one.end});
    }
  };
  const auto& first = code[statement.keyword];
  if (statement.head != 0) {
    for (const auto& piece : pieces_in(code, statement.head, ";"))
      first == "for" && spans.empty() ? add(piece) : spans.push_back(piece);
  } else if (first == "return") {
    spans.push_back({statement.start + 1, statement.end - 1});
  } else if (statement.kind == Statement::Kind::simple) {
    add({statement.start, statement.end - 1});
  }
  std::vector<Expression> expressions;
  for (const auto& span : spans) {
    if (span.start < span.end) expressions.push_back(expression_in(code, span));
  }
  return expressions;
}

std::vector<Variable> Shape::variables() const {
  std::vector<Variable> all;
  const auto add = [&](std::size_t start, std::size_t scope_end) {
    const auto declaration = declaration_at(code, start);
    if (!declaration) return;
    const auto& declarators = declaration->declarators;
    for (const auto& one : declarators) {
      all.push_back({one,
                     {start, declarators.front().start},
                     {start, declarators.back().end + 1},
                     scope_end});
    }
  };
  for (const auto& item : items) {
    if (!item.function) continue;
    for (const auto& one : parameters_of(code, *item.function)) {
      if (one.name != 0) all.push_back({one, {one.start, one.name}, {}, item.end});
    }
  }
  for_each_statement([&](const Statement& statement) {
    if (code[statement.keyword] == "for") add(statement.head + 1, statement.end);
    if (statement.kind != Statement::Kind::block) return;
    for (const auto& part : statement.parts) {
      if (part.kind == Statement::Kind::simple) add(part.start, statement.end);
    }
  });
  std::sort(all.begin(), all.end(), [](const Variable& a, const Variable& b) {
    return a.declarator.name < b.declarator.name;
  });
  return all;
}

const std::vector<std::size_t>& Shape::places_of(std::string_view name) const {
  static const std::vector<std::size_t> none;
  const auto found = places_.find(name);
  return found != places_.end() ? found->second : none;
}

std::vector<std::size_t> Shape::uses_of(const Variable& variable) const {
  const auto name = variable.declarator.name;
  auto uses = places_of(code[name].text);
  std::erase_if(uses, [&](std::size_t at) {
    return !is_directive(code[at]) && (at <= name || at >= variable.scope_end);
  });
  return uses;
}

}  // namespace clprobe::reduce
