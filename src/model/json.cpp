#include "model/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/input_error.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using Json = nlohmann::json;

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t numbers_on_a_line = 16;
constexpr std::size_t fields_on_a_line = 5;

bool is_small_and_flat(const Fields& fields) {
  return fields.entries.size() <= fields_on_a_line &&
         std::none_of(fields.entries.begin(), fields.entries.end(), [](const Field& field) {
           return field.value.as<Fields>() != nullptr || field.value.as<Value::List>() != nullptr;
         });
}

// The library spells the scalars. The layout is ours, as a driver may list thousands of sizes.
class Printer {
 public:
  std::string json;

  void operator()(std::monostate /*null*/) { json += "null"; }
  void operator()(const std::string& string) { json += Json(text::valid_utf8(string)).dump(); }
  void operator()(const Value::List& list) {
    const bool are_numbers = std::all_of(list.begin(), list.end(), [](const Value& item) {
      return item.as<std::uint64_t>() != nullptr;
    });
    enclose("[]", list.size(), are_numbers ? numbers_on_a_line : 1,
            [&](std::size_t i) { print_item(list[i]); });
  }
  void operator()(const Fields& fields) {
    enclose("{}", fields.entries.size(), 1, [&](std::size_t i) { print_field(fields.entries[i]); });
  }
  template <class Scalar>
  void operator()(Scalar scalar) {
    json += Json(scalar).dump();
  }

 private:
  void print_field(const Field& field) {
    (*this)(field.name);
    json += ": ";
    std::visit(*this, field.value.data);
  }

  // Most results are small, and take a third less room on one line each.
  void print_item(const Value& item) {
    const auto* fields = item.as<Fields>();
    if (fields == nullptr || !is_small_and_flat(*fields)) return std::visit(*this, item.data);
    json += '{';
    for (const auto& field : fields->entries) {
      if (&field != fields->entries.data()) json += ", ";
      print_field(field);
    }
    json += '}';
  }

  template <class PrintItem>
  void enclose(const char* brackets, std::size_t count, std::size_t on_a_line, PrintItem print) {
    json += brackets[0];
    indent_ += "  ";
    for (std::size_t i = 0; i < count; ++i) {
      json.append(i == 0 ? "" : ",").append(i % on_a_line == 0 ? indent_ : " ");
      print(i);
    }
    indent_.resize(indent_.size() - 2);
    if (count > 0) json += indent_;
    json += brackets[1];
  }

  std::string indent_ = "\n";
};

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

void refuse_repeated_names(const Fields& fields) {
  std::vector<std::string_view> names;
  for (const auto& entry : fields.entries) names.emplace_back(entry.name);
  std::sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    throw InputError(
        text::format("an object has the field '{}' twice", text::shortened(*twice, 80)));
  }
}

// Takes the parser's events, so that no second copy of the document is made.
class Builder {
 public:
  explicit Builder(std::size_t length) : length_(length) {}
  Value take() { return std::move(root_); }

  bool null() { return add({}); }
  bool boolean(bool flag) { return add(flag); }
  bool number_integer(std::int64_t number) { return add(number); }
  bool number_unsigned(std::uint64_t number) { return add(number); }
  bool number_float(double number, const std::string& /*spelling*/) { return add(number); }
  bool string(const std::string& string) { return add(string); }
  static bool binary(const Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Fields{}); }
  bool start_array(std::size_t /*size*/) { return open(Value::List{}); }
  bool key(const std::string& name) {
    std::get<Fields>(open_.back().data).entries.push_back({name, {}});
    return true;
  }
  bool end_object() {
    refuse_repeated_names(std::get<Fields>(open_.back().data));
    return end_array();
  }
  bool end_array() {
    auto closed = std::move(open_.back());
    open_.pop_back();
    return add(std::move(closed));
  }
  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) const {
    if (position > length_ && !open_.empty()) {
      throw InputError("it is truncated: the JSON ends in the middle");
    }
    const std::string_view message = error.what();
    throw InputError("it is not valid JSON: " +
                     text::shortened(message.substr(message.find("] ") + 2), 240));
  }

 private:
  bool open(Value container) {
    if (open_.size() == deepest_nesting) {
      throw InputError(text::format("it has more than {} levels of nesting", deepest_nesting));
    }
    open_.push_back(std::move(container));
    return true;
  }
  bool add(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto* list = std::get_if<Value::List>(&open_.back().data)) {
      list->push_back(std::move(value));
    } else {
      std::get<Fields>(open_.back().data).entries.back().value = std::move(value);
    }
    return true;
  }

  std::size_t length_;
  std::vector<Value> open_;
  Value root_;
};

}  // namespace

std::string to_json(const Value& value) {
  Printer printer;
  std::visit(printer, value.data);
  return escape_high_controls(std::move(printer.json)) + "\n";
}

Value parse_json(std::string_view json) {
  Builder builder(json.size());
  Json::sax_parse(json.begin(), json.end(), &builder);
  return builder.take();
}

}  // namespace clprobe
