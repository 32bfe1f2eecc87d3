#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/value.hpp"

namespace clprobe {

// JSON to be written, whose fields keep their order.
using Document = nlohmann::ordered_json;

template <class Item, class Write>
Document list_of(const std::vector<Item>& items, Write write) {
  auto list = Document::array();
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

// Indented, valid UTF-8, safe to print on a terminal, and with a final line end.
std::string json_text(const Document& document);

// Throws InputError, which names the cause. Nesting deeper than 64 levels is one.
Value parse_json(std::string_view json);

}  // namespace clprobe
