#include "model/sorting.hpp"

#include <algorithm>

namespace clprobe {
namespace {

void sort_within(Value& value) {
  if (auto* fields = std::get_if<Fields>(&value.data)) *fields = sorted(std::move(*fields));
  if (auto* list = std::get_if<Value::List>(&value.data)) {
    for (auto& item : *list) sort_within(item);
  }
}

}  // namespace

Fields sorted(Fields fields) {
  std::sort(fields.entries.begin(), fields.entries.end(),
            [](const Field& a, const Field& b) { return a.name < b.name; });
  for (auto& entry : fields.entries) sort_within(entry.value);
  return fields;
}

}  // namespace clprobe
