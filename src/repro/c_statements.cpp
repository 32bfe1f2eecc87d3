#include "repro/c_statements.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "repro/c_text.hpp"
#include "repro/trace_slice.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

using namespace trace;
using Form = Declare::Form;
using Kind = ElementType::Kind;

constexpr std::size_t columns = 118;
constexpr std::size_t largest_on_stack = 16384;
constexpr std::size_t most_listed_expectations = 12;
constexpr std::size_t window = 8;

bool is_string(const Declare& declared) {
  return declared.type.name == "char" && declared.bytes.size() == declared.count &&
         declared.bytes.ends_with('\0');
}

std::string_view string_of(const Declare& declared) {
  return std::string_view(declared.bytes).substr(0, declared.count - 1);
}

std::string loop(std::size_t from, std::size_t to) {
  return text::format("for (size_t i = {}; i < {}; i++)", from, to);
}

// So that what nothing writes to stands out.
std::string poisoned(const std::string& declaration, std::string_view address) {
  return text::format("{}; memset({}, 0x{:X}, sizeof {});", declaration, address, poison_byte,
                      address.substr(address.starts_with('&') ? 1 : 0));
}

class Printer {
 public:
  explicit Printer(const Trace& steps) {
    for (const auto& step : steps) {
      for_each_operand(step, [&](const Operand& operand) { ++uses_[operand.variable]; });
      if (const auto* expectation = std::get_if<ExpectValues>(&step))
        expects_poison_ |=
            expectation->allowed.front().low.ends_with(static_cast<char>(poison_byte));
      if (const auto* call = std::get_if<Call>(&step)) {
        last_call_ = call;
        made_by_calls_.insert(call->result);
        if (call->errors == Call::Errors::returned) made_by_calls_.insert(call->status);
      }
    }
    for (const auto& step : steps) std::visit([&](const auto& each) { print(each); }, step);
  }
  CStatements take() { return std::move(out_); }

 private:
  void line(const std::string& statement) {
    for (const auto& piece : c_text::broken_into_lines(statement, columns))
      out_.body += "  " + piece + "\n";
  }

  std::string fresh_name(const std::string& stem) {
    const auto number = ++stems_[stem];
    return number == 1 ? stem : stem + std::to_string(number);
  }

  std::string expression(const Operand& operand) const {
    if (operand.is_string) return c_text::string_literal(operand.text);
    if (operand.variable == no_variable) return operand.text;
    const auto name = names_.find(operand.variable);
    if (name == names_.end()) throw NotExpressible("one of its cases uses what another has made");
    return text::replace_all(operand.text, "$", name->second);
  }

  std::string items_of(const Declare& declared) const {
    text::Strings items;
    for (const auto& item : declared.items) {
      const bool is_object_as_number = declared.type.kind != Kind::other && item.text == "$" &&
                                       declarations_.at(item.variable)->type.kind == Kind::other;
      items.push_back((item.member.empty() ? "" : "." + item.member + " = ") +
                      (is_object_as_number ? "(intptr_t)" : "") + expression(item));
    }
    return items.empty() ? "0" : text::join(items, ", ");
  }

  // What stands for a short constant that is used once, or "" if it needs a name.
  std::string inline_form(const Declare& declared) {
    if (uses_[declared.id] != 1 || declared.form != Form::array) return {};
    if (is_string(declared) && declared.stem != "source")
      return c_text::string_literal(string_of(declared));
    if (!declared.items.empty()) {
      const bool is_properties = declared.items.front().text == "CL_CONTEXT_PLATFORM";
      return text::format("({}[]){{{}}}",
                          is_properties ? "cl_context_properties" : declared.type.name,
                          items_of(declared));
    }
    if (declared.stem != "value") return {};
    // Several numbers are a vector or a struct.
    const bool is_one_number = declared.count == 1;
    return text::format("{}({}{}){{{}}}", is_one_number ? "&" : "", declared.type.name,
                        is_one_number ? "" : "[]", c_text::numbers(declared.bytes, declared.type));
  }

  // Writes to an array that exists.
  void fill(const std::string& array, const ElementType& type, std::string_view bytes) {
    const auto recipe = c_text::recipe_for(bytes, type);
    if (recipe.listed > 0) {
      const auto size = recipe.listed * type.size;
      line(text::format("memcpy({}, ({}[]){{{}}}, {});", array, type.name,
                        c_text::numbers(bytes.substr(0, size), type), size));
    }
    compute(array, recipe, bytes.size() / type.size);
  }

  void compute(const std::string& array, const c_text::Recipe& recipe, std::size_t count) {
    if (recipe.formula.empty()) return;
    const auto name = text::contains(array, " ") ? "(" + array + ")" : array;
    line(text::format("{} {}[i] = {};", loop(recipe.listed, count), name,
                      text::replace_all(recipe.formula, "$", name)));
  }

  void define_array(const std::string& name, const ElementType& type, std::size_t count,
                    std::string_view bytes) {
    const auto head =
        text::format("{}{} {}[{}]", count * type.size > largest_on_stack ? "static " : "",
                     type.name, name, std::max<std::size_t>(count, 1));
    // What follows an input matters only where something must stay untouched.
    if (bytes.empty() || (expects_poison_ && bytes.size() < count * type.size)) {
      line(poisoned(head, name));
      if (!bytes.empty()) fill(name, type, bytes);
      return;
    }
    const auto recipe = c_text::recipe_for(bytes, type);
    const auto listed = c_text::numbers(bytes.substr(0, recipe.listed * type.size), type);
    line(text::format("{} = {{{}}};", head, listed.empty() ? "0" : listed));
    compute(name, recipe, bytes.size() / type.size);
  }

  void define(const Declare& declared, const std::string& name) {
    const auto& type = declared.type.name;
    if (declared.form == Form::scalar) {
      line(declared.bytes.empty() ? text::format("{} {} = 0;", type, name)
                                  : poisoned(type + " " + name, "&" + name));
    } else if (declared.form == Form::sized) {
      line(text::format("{}* {} = calloc({} + 1, 1);", type, name,
                        expression(declared.items.front())));
    } else if (declared.form == Form::record) {
      line(text::format("{} {} = {{{}}};", type, name, items_of(declared)));
    } else if (is_string(declared)) {
      out_.sources +=
          text::format("static char {}[] =\n    {};\n\n", name,
                       text::join(c_text::line_literals(string_of(declared)), "\n    "));
    } else if (!declared.items.empty()) {
      line(text::format("{} {}[] = {{{}}};", type, name, items_of(declared)));
    } else {
      define_array(name, declared.type, declared.count, declared.bytes);
    }
  }

  void print(const Declare& declared) {
    declarations_[declared.id] = &declared;
    auto& name = names_[declared.id] =
        declared.form == Form::given ? declared.stem : inline_form(declared);
    if (!name.empty()) return;
    name = fresh_name(declared.stem);
    if (!made_by_calls_.contains(declared.id)) define(declared, name);
  }

  void print(const Store& store) { fill(expression(store.target), store.type, store.bytes); }

  std::string receiver(VariableId id) const {
    const auto& declared = *declarations_.at(id);
    return text::format("{}{} {} = ", declared.type.name, declared.form == Form::pointer ? "*" : "",
                        names_.at(id));
  }

  void print(const Call& call) {
    text::Strings arguments;
    for (const auto& argument : call.arguments) arguments.push_back(expression(argument));
    const bool must_succeed = call.status == no_variable;
    if (call.errors == Call::Errors::last_argument) {
      arguments.push_back(must_succeed ? "&error" : "&" + names_.at(call.status));
    }
    auto made = text::format("{}({})", call.function, text::join(arguments, ", "));
    if (call.function == "clBuildProgram" && must_succeed && &call == last_call_)
      made = text::format("logged({}, {})", arguments.front(), made);

    if (call.errors == Call::Errors::returned) {
      const auto kept = !must_succeed && uses_[call.status] > 0 ? receiver(call.status) : "";
      line(must_succeed ? "CHECK(" + made + ");" : kept + made + ";");
      return;
    }
    const bool is_used = call.result != no_variable && uses_[call.result] > 0;
    const bool sets_error = call.errors == Call::Errors::last_argument && must_succeed;
    line((is_used ? receiver(call.result) : "") + made + (sets_error ? "; CHECK(error);" : ";"));
  }

  // An expression of i for one side of the bounds.
  std::string bound(const char* stem, const ElementType& type, std::string_view bytes) {
    if (bytes.size() == type.size) return c_text::number(element_bits(bytes, type, 0), type);
    const auto recipe = c_text::recipe_for(bytes, type);
    if (recipe.listed == 0) return text::format("({})({})", type.name, recipe.formula);
    const auto name = fresh_name(stem);
    define_array(name, type, bytes.size() / type.size, bytes);
    return name + "[i]";
  }

  void print(const ExpectValues& expectation) {
    const auto& type = expectation.type;
    if (type.kind == Kind::other) throw NotExpressible("it compares addresses");
    std::size_t first = 0;
    auto count = expectation.allowed.front().low.size() / type.size;
    const auto is_long = [&](const Bounds& bounds) {
      return c_text::recipe_for(bounds.low, type).listed > most_listed_expectations ||
             c_text::recipe_for(bounds.high, type).listed > most_listed_expectations;
    };
    if (std::any_of(expectation.allowed.begin(), expectation.allowed.end(), is_long)) {
      first = expectation.focus / window * window;
      count = std::min(window, count - first);
    }
    compare(expectation, first, count);
  }

  void compare(const ExpectValues& expectation, std::size_t first, std::size_t count) {
    const auto& type = expectation.type;
    const bool is_float = type.kind == Kind::floating;
    const bool is_signed = type.kind == Kind::signed_integer;
    const bool is_wide = type.size == 8;
    const std::string spec =
        is_float ? (is_wide ? "%.17g" : "%.9g")
                 : text::format("%{}{}", is_wide ? "ll" : "", is_signed ? 'd' : 'u');
    const auto widened = [&](const std::string& value) {
      return is_float && type.size == 2 ? "cl_half_to_float(" + value + ")" : value;
    };

    const auto index = count == 1   ? std::to_string(first)
                       : first == 0 ? "i"
                                    : text::format("{} + i", first);
    const auto values = expression(expectation.values);
    const auto array =
        values.find_first_of(" &") == std::string::npos ? values : "(" + values + ")";
    const auto got = widened(array + "[" + index + "]");
    const auto printed = [&](const std::string& value) {
      const auto* cast = is_signed ? "(long long)" : "(unsigned long long)";
      return is_wide && !is_float ? cast + value : value;
    };

    text::Strings conditions;
    text::Strings patterns;
    text::Strings shown;
    const auto side = [&](const char* stem, const std::string& bytes) {
      auto value = widened(
          bound(stem, type, std::string_view(bytes).substr(first * type.size, count * type.size)));
      shown.push_back(printed(value));
      return value;
    };
    for (const auto& bounds : expectation.allowed) {
      const bool exact = bounds.low == bounds.high;
      const auto low = side(exact ? "right" : "low", bounds.low);
      const auto high = exact ? low : side("high", bounds.high);
      patterns.push_back(exact ? spec : spec + " to " + spec);
      conditions.push_back(is_float ? text::format("within({}, {}, {})", got, low, high)
                           : exact  ? got + " == " + low
                                    : text::format("({1} <= {0} && {0} <= {2})", got, low, high));
    }
    const auto message =
        text::format("{}: expected {}, got {}", count == 1 ? "%s" : array + "[%zu]",
                     text::join(patterns, " or "), spec);
    line(text::format("{}expect({}, {}, {}, {}, {});", count == 1 ? "" : loop(0, count) + " ",
                      text::join(conditions, " || "), c_text::string_literal(message),
                      count == 1 ? c_text::string_literal(expectation.what) : index,
                      text::join(shown, ", "), printed(got)));
  }

  static void print(const BeginCase& /*begun*/) {}
  static void print(const Untraceable& untraceable) { throw NotExpressible(untraceable.why); }
  static void print(const EndCase& /*end*/) {}
  static void print(const Failed& /*failed*/) {}

  std::map<VariableId, std::size_t> uses_;
  std::set<VariableId> made_by_calls_;  // declared where the call assigns them
  std::map<VariableId, const Declare*> declarations_;
  std::map<VariableId, std::string> names_;
  std::map<std::string, int> stems_;
  const Call* last_call_ = nullptr;
  bool expects_poison_ = false;
  CStatements out_;
};

}  // namespace

CStatements as_c_statements(const Trace& steps) { return Printer(steps).take(); }

}  // namespace clprobe
