#include "model/json.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "model/input_error.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t numbers_on_a_line = 16;
constexpr std::size_t fields_on_a_line = 5;

std::string spelled(const Document& scalar) {
  return scalar.dump(-1, ' ', false, Document::error_handler_t::replace);
}

// The library would give a line to each of the thousands of sizes that a driver may list. Most
// results are small too, and take a third less room on one line each.
void lay_out(std::string& json, const Document& node, const std::string& indent, bool is_listed) {
  if (node.is_primitive() || node.empty()) {
    json += spelled(node);
    return;
  }
  const auto all_are = [&](auto test) { return std::all_of(node.begin(), node.end(), test); };
  const bool is_one_line = is_listed && node.is_object() && node.size() <= fields_on_a_line &&
                           all_are(std::mem_fn(&Document::is_primitive));
  const bool are_numbers = node.is_array() && all_are(std::mem_fn(&Document::is_number_unsigned));
  const auto inner = indent + "  ";
  json += node.is_array() ? '[' : '{';
  std::size_t count = 0;
  for (auto item = node.begin(); item != node.end(); ++item, ++count) {
    const bool starts_line = !is_one_line && (!are_numbers || count % numbers_on_a_line == 0);
    json.append(count > 0 ? "," : "").append(starts_line ? inner : count > 0 ? " " : "");
    if (node.is_object()) json += spelled(item.key()) + ": ";
    lay_out(json, *item, inner, node.is_array());
  }
  json.append(is_one_line ? "" : indent) += node.is_array() ? ']' : '}';
}

// JSON lets DEL and the C1 controls stand raw, but terminals obey them.
std::string escape_high_controls(std::string json) {
  json = text::replace_all(json, "\x7F", "\\u007f");
  for (unsigned code = 0x80; code <= 0x9F; ++code) {
    const std::string raw{'\xC2', static_cast<char>(code)};
    if (text::contains(json, raw))
      json = text::replace_all(json, raw, text::format("\\u{:04x}", code));
  }
  return json;
}

// Refuses what the library would take. Its callbacks could too, but in quadratic time.
class Checker : public nlohmann::json_sax<Value> {
 public:
  explicit Checker(std::size_t length) : length_(length) {}

  bool null() override { return true; }
  bool boolean(bool /*flag*/) override { return true; }
  bool number_integer(std::int64_t /*number*/) override { return true; }
  bool number_unsigned(std::uint64_t /*number*/) override { return true; }
  bool number_float(double /*number*/, const std::string& /*spelling*/) override { return true; }
  bool string(std::string& /*string*/) override { return true; }
  bool binary(Value::binary_t& /*bytes*/) override { return false; }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }
  bool start_object(std::size_t /*size*/) override {
    names_.emplace_back();
    if (names_.size() <= deepest_nesting) return true;
    throw InputError(text::format("it has more than {} levels of nesting", deepest_nesting));
  }
  bool end_object() override {
    names_.pop_back();
    return true;
  }
  bool key(std::string& name) override {
    if (names_.back().insert(name).second) return true;
    throw InputError(text::format("an object has the field '{}' twice", text::shortened(name, 80)));
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const Value::exception& error) override {
    if (position > length_ && !names_.empty()) {
      throw InputError("it is truncated: the JSON ends in the middle");
    }
    const std::string_view message = error.what();
    throw InputError("it is not valid JSON: " +
                     text::shortened(message.substr(message.find("] ") + 2), 240));
  }

 private:
  std::size_t length_;
  std::vector<std::set<std::string>> names_;  // of each open object or array
};

}  // namespace

std::string json_text(const Document& document) {
  std::string json;
  lay_out(json, document, "\n", false);
  return escape_high_controls(std::move(json)) + "\n";
}

Value parse_json(std::string_view json) {
  Checker checker(json.size());
  Value::sax_parse(json, &checker);
  auto value = Value::parse(json);
  make_whole_numbers_integers(value);
  return value;
}

}  // namespace clprobe
