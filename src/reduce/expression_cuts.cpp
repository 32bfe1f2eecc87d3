#include <algorithm>
#include <set>

#include "reduce/cuts.hpp"
#include "text/format.hpp"

namespace clprobe::reduce {
namespace {

using ExpressionKind = Expression::Kind;

// What an expression is to the one around it.
enum class Role : std::uint8_t {
  free,      // a condition, an initial value or an index, which needs no brackets
  argument,  // whose type chooses among overloads
  operand,
  term,     // of a sum or a product, which may overflow once it is signed
  divisor,  // or the length of an array, whose parts may be what keeps it from 0
  place,    // which has to stay what it is, but for its parts
};

class ExpressionCuts {
 public:
  explicit ExpressionCuts(const Candidate& candidate) : shape_(candidate.tokens) {
    for (const auto& variable : shape_.variables()) {
      const auto& declarator = variable.declarator;
      const auto name = code_[declarator.name].text;
      if (declarator.is_pointer || declarator.dimensions > 0) addresses_.insert(name);
      types_[name] = type_in(variable.type);
      for (auto i = declarator.name + 1; code_[i] == "["; i = code_.partner(i) + 1)
        visit(expression_in(code_, {i + 1, code_.partner(i)}), Role::divisor);
    }
    shape_.for_each_statement([&](const Statement& statement) {
      const bool gives_value = code_[statement.start] == "return" ||
                               (statement.head == 0 && declaration_at(code_, statement.start));
      for (const auto& expression : shape_.expressions_of(statement)) {
        const bool is_start_of_loop = statement.head != 0 && code_[expression.start - 1] == "=";
        visit(expression, gives_value || is_start_of_loop ? Role::free : Role::place);
      }
    });
  }

  Cuts large() { return sorted(large_); }
  Cuts leaves() { return sorted(leaves_); }

 private:
  // Alternatives for one expression stay apart, since they would be tried side by side.
  struct Ranked {
    int pass = 0;
    std::size_t size = 0;
    Cut cut;
  };

  static Cuts sorted(std::vector<Ranked>& ranked) {
    std::stable_sort(ranked.begin(), ranked.end(), [](const Ranked& a, const Ranked& b) {
      return std::tie(a.pass, b.size) < std::tie(b.pass, a.size);
    });
    Cuts cuts;
    for (auto& one : ranked) cuts.push_back(std::move(one.cut));
    return cuts;
  }

  std::string_view type_in(Span span) const {
    for (auto i = span.start; i < span.end; ++i) {
      if (code_[i] == "unsigned" || code_[i] == "size_t") return "uint";
      if (!kernel_source::scalar_of(code_[i].text).empty()) return code_[i].text;
    }
    return "";
  }

  static bool is_vector(std::string_view type) { return kernel_source::scalar_of(type) != type; }

  // A guess, which spares builds that would fail. "" if there is none.
  std::string_view type_of(const Expression& expression) const {
    const auto& first = code_[expression.start];
    const auto& operands = expression.operands;
    if (expression.kind == ExpressionKind::leaf) {
      const auto known = types_.find(first.text);
      return known != types_.end() ? known->second : first.is_floating_literal() ? "float" : "";
    }
    if (expression.kind == ExpressionKind::cast)
      return type_in({expression.start, operands[0].start});
    if (expression.kind == ExpressionKind::subscript) return type_of(operands[0]);
    if (expression.kind == ExpressionKind::member) {
      const auto lanes = code_[expression.end - 1].text;
      const bool is_one = lanes.size() == (lanes.starts_with('s') ? 2 : 1);
      return is_one ? kernel_source::scalar_of(type_of(operands[0])) : "";
    }
    if (expression.kind == ExpressionKind::call && is_word_among(first, "convert_* as_*"))
      return text::split(first.text, '_').at(1);
    std::string_view widest;
    for (const auto& operand : operands) {
      if (const auto type = type_of(operand); widest.empty() || is_vector(type)) widest = type;
    }
    return widest;
  }

  bool is_address(const Expression& expression) const {
    const auto& operands = expression.operands;
    switch (expression.kind) {
      using enum Expression::Kind;
      case leaf:
        return addresses_.contains(code_[expression.start].text);
      case prefix:
        return code_[expression.mark] == "&";
      case cast:
        return code_[operands[0].start - 2] == "*";
      case binary:
      case conditional:
      case brackets:
        return std::any_of(operands.begin(), operands.end(),
                           [&](const Expression& one) { return is_address(one); });
      default:
        return false;
    }
  }

  void add(int pass, const Expression& expression, std::vector<Splice> splices) {
    (expression.size() > 1 && pass < 3 ? large_ : leaves_)
        .push_back({pass, expression.size(), {std::move(splices)}});
  }

  void add_constants(const Expression& expression, Role role) {
    const auto& first = code_[expression.start];
    // Their values are each driver's own.
    if (expression.kind != ExpressionKind::call &&
        code_.has_any(expression.start, expression.end, "CLK_* memory_*"))
      return;
    const auto put = [&](int pass, const std::string& value) {
      add(pass, expression, {splice(code_, expression, value)});
    };
    if (const auto value = expression.size() == 1 ? integer_in(first) : std::nullopt) {
      const auto suffix = first.text.substr(first.text.find_last_not_of("uUlL") + 1);
      int pass = 0;
      for (const auto less : {std::uint64_t{1}, std::uint64_t{0}, *value / 16, *value / 2}) {
        if (less < *value && (less > 0 || (role != Role::divisor && pass == 1)))
          put(pass, text::format("{}{}", less, suffix));
        ++pass;
      }
      return;
    }
    const auto type = type_of(expression);
    const bool keeps_type = !type.empty() && (is_vector(type) || role == Role::argument);
    const auto constant = [&](int value) {
      if (type == "float" && role != Role::free) return text::format("{}.0f", value);
      if (keeps_type) return text::format("({})({})", type, value);
      return text::format("{}{}", value, role == Role::term && type.starts_with('u') ? "u" : "");
    };
    put(0, constant(1));
    if (role != Role::divisor) put(2, constant(0));
  }

  void add_keeping(int pass, const Expression& whole, const Expression& part, bool in_brackets) {
    std::vector<Splice> splices;
    if (part.start > whole.start)
      splices.push_back(splice(code_, {whole.start, part.start}, in_brackets ? "(" : ""));
    if (part.end < whole.end)
      splices.push_back(splice(code_, {part.end, whole.end}, in_brackets ? ")" : ""));
    add(pass, whole, std::move(splices));
  }

  void add_operands(const Expression& expression, Role role) {
    using enum Expression::Kind;
    const auto kind = expression.kind;
    const auto& mark = code_[expression.mark];
    const auto type = type_of(expression);
    if (kind == member || kind == step || kind == assignment || (kind == call && mark == "{") ||
        (kind == prefix && (mark == "*" || mark == "&")) ||
        (kind == cast && role == Role::term && type.starts_with('u')) ||
        (kind == call && is_word_among(code_[expression.start], "get_*")))
      return;
    for (const auto& operand : expression.operands) {
      const auto own = type_of(operand);
      const bool is_selector = kind == conditional && &operand == expression.operands.data();
      if (is_selector || is_address(operand) != is_address(expression) ||
          (is_vector(own) && own != type))
        continue;
      add_keeping(1, expression, operand,
                  (kind == call || kind == subscript) && !operand.needs_no_brackets() &&
                      role > Role::argument);
    }
  }

  Role role_of(const Expression& outer, std::size_t index, Role of_outer) const {
    using enum Expression::Kind;
    const auto& mark = code_[outer.mark].text;
    const bool divides = index == 1 && (mark.starts_with('/') || mark.starts_with('%'));
    const bool may_overflow = mark == "+" || mark == "-" || mark == "*" || mark == "<<";
    switch (outer.kind) {
      case assignment:
        return index == 0 ? Role::place : divides ? Role::divisor : Role::free;
      case binary:
        return divides ? Role::divisor : may_overflow ? Role::term : Role::operand;
      case subscript:
        return index == 0 ? Role::place : Role::free;
      case call:
        // These are defined only for some values.
        return is_word_among(code_[outer.start], "mul24 mad24 clamp") ? Role::divisor
                                                                      : Role::argument;
      case prefix:
        return mark == "&" || mark == "++" || mark == "--" ? Role::place : Role::term;
      case brackets:
      case list:
        return of_outer == Role::operand ? Role::free : of_outer;
      case conditional:
      case cast:
        return Role::operand;
      default:
        return Role::place;
    }
  }

  void visit(const Expression& expression, Role role) {
    const auto& operands = expression.operands;
    if (expression.size() == 0) return;
    if (expression.kind == ExpressionKind::brackets && role != Role::divisor) {
      const bool is_of_vector =
          code_[expression.start - 1] == ")" && is_vector(code_[expression.start - 2].text);
      const bool is_alone = code_[expression.start - 1] == "(" && code_[expression.end] == ")";
      const bool is_free =
          (role <= Role::argument || is_alone) && operands[0].kind != ExpressionKind::list;
      if ((operands[0].needs_no_brackets() || is_free) && !is_of_vector)
        add_keeping(3, expression, operands[0], false);
    } else if (role != Role::place) {
      if (!is_address(expression) && code_[expression.start] != "{")
        add_constants(expression, role);
      if (role == Role::divisor) return;
      add_operands(expression, role);
    } else if (code_[expression.mark] == "&&" || code_[expression.mark] == "||") {
      add_operands(expression, role);
    }
    if (expression.kind == ExpressionKind::call && is_word_among(code_[expression.start], "get_*"))
      return;
    for (std::size_t i = 0; i < operands.size(); ++i)
      visit(operands[i], role_of(expression, i, role));
  }

  Shape shape_;
  const Code& code_ = shape_.code;
  std::set<std::string_view> addresses_;
  std::map<std::string_view, std::string_view> types_;
  std::vector<Ranked> large_;
  std::vector<Ranked> leaves_;
};

}  // namespace

Cuts expression_cuts(const Candidate& candidate) { return ExpressionCuts(candidate).large(); }
Cuts leaf_cuts(const Candidate& candidate) { return ExpressionCuts(candidate).leaves(); }

}  // namespace clprobe::reduce
