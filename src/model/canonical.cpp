#include "model/canonical.hpp"

#include <algorithm>
#include <cmath>

namespace clprobe {

void make_canonical(Value& value) {
  const auto* real = value.as<double>();
  if (real != nullptr && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    value = static_cast<std::int64_t>(*real);
  }
  if (auto* fields = std::get_if<Fields>(&value.data)) *fields = canonical(std::move(*fields));
  if (auto* list = std::get_if<Value::List>(&value.data)) {
    for (auto& item : *list) make_canonical(item);
  }
}

Fields canonical(Fields fields) {
  std::sort(fields.entries.begin(), fields.entries.end(),
            [](const Field& a, const Field& b) { return a.name < b.name; });
  for (auto& entry : fields.entries) make_canonical(entry.value);
  return fields;
}

}  // namespace clprobe
