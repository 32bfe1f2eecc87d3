#include "model/report_writer.hpp"

#include "model/report_fields.hpp"

namespace clprobe {
namespace {

template <class T>
Document written(const T& value);

struct Writer {
  Document fields;

  void required(const char* name, const auto& value) { fields[name] = written(value); }
  void optional(const char* name, const auto& value) { required(name, value); }
  template <class T>
  void optional(const char* name, const std::optional<T>& value) {
    if (value) required(name, *value);
  }
  void unless_empty(const char* name, const auto& value) {
    if (!value.empty()) required(name, value);
  }

  Document with_fields_of(const auto& part) && {
    list_fields(*this, part);
    auto& entries = fields.get_ref<Document::object_t&>();
    for (const auto& [name, value] : part.unknown) entries.emplace_back(name, value);
    return std::move(fields);
  }
};

template <class T>
Document written(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return name_of(value);
  } else if constexpr (requires { value.unknown; }) {
    return Writer().with_fields_of(value);
  } else if constexpr (requires { value.front().unknown; }) {
    return list_of(value, written<typename T::value_type>);
  } else {
    return Value(value);
  }
}

}  // namespace

Document to_document(const Report& report) {
  return Writer{{{"schema_version", schema_version}}}.with_fields_of(report);
}

}  // namespace clprobe
