#include "model/json.hpp"

#include <nlohmann/json.hpp>

#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

using Json = nlohmann::ordered_json;

struct ToLibrary {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(const std::string& string) const { return text::valid_utf8(string); }
  Json operator()(const Value::List& list) const {
    auto array = Json::array();
    for (const auto& item : list) array.push_back(std::visit(*this, item.data));
    return array;
  }
  Json operator()(const Fields& fields) const {
    auto object = Json::object();
    for (const auto& [name, value] : fields.entries) {
      object[text::valid_utf8(name)] = std::visit(*this, value.data);
    }
    return object;
  }
  template <class Scalar>
  Json operator()(Scalar scalar) const {
    return scalar;
  }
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

}  // namespace

std::string to_json(const Value& value) {
  return escape_high_controls(std::visit(ToLibrary{}, value.data).dump(2)) + "\n";
}

}  // namespace clprobe
