#pragma once

#include <vector>

#include "model/value.hpp"

namespace clprobe {

template <class Item, class Write>
Value list_of(const std::vector<Item>& items, Write write) {
  Value::List list;
  list.reserve(items.size());
  for (const auto& item : items) list.push_back(write(item));
  return list;
}

template <class Number>
Value list_of(const std::vector<Number>& numbers) {
  return Value::List(numbers.begin(), numbers.end());
}

}  // namespace clprobe
