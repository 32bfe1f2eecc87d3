#include "model/report_reader.hpp"

#include <algorithm>

#include "model/input_error.hpp"
#include "model/json.hpp"
#include "model/report_fields.hpp"
#include "model/saved_text.hpp"
#include "text/format.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace clprobe {
namespace {

// Where a value is in the document. It is spelled out only for an error.
struct Place {
  const Place* parent = nullptr;
  std::string_view name;  // "" for an item of a list
  std::size_t index = 0;

  std::string path() const {
    if (parent == nullptr) return "";
    const auto start = parent->path();
    if (name.empty()) return text::format("{}[{}]", start, index);
    return text::format("{}{}{}", start, start.empty() ? "" : ".", name);
  }
};

[[noreturn]] void refuse(const Value& value, const Place& place, std::string_view wanted) {
  const auto found = value.is_object()  ? "an object"
                     : value.is_array() ? "an array"
                                        : text::shortened(text::trim(json_text(value)), 60);
  throw InputError(text::format("{} is {}, but must be {}", place.path(), found, wanted));
}

template <class T>
T take_as(Value& value, const Place& place, std::string_view wanted) {
  auto* taken = value.get_ptr<T*>();
  if (taken == nullptr) refuse(value, place, wanted);
  return std::move(*taken);
}

template <class Enum>
Enum take_name(const Value& value, const Place& place, Enum last) {
  const auto* name = held<std::string>(&value);
  text::Strings names;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (name != nullptr && *name == name_of(static_cast<Enum>(i))) return static_cast<Enum>(i);
    names.emplace_back(name_of(static_cast<Enum>(i)));
  }
  refuse(value, place, "one of " + text::join(names, ", "));
}

void read(Value& value, const Place& place, bool& flag) {
  flag = take_as<bool>(value, place, "true or false");
}
void read(Value& value, const Place& place, std::string& string) {
  string = take_as<std::string>(value, place, "a string");
}
void read(Value& value, const Place& place, Fields& fields) {
  fields = take_as<Fields>(value, place, "an object");
}
void read(Value& value, const Place& place, std::uint64_t& number) {
  number = take_as<std::uint64_t>(value, place, "a whole number, 0 or more");
}
void read(Value& value, const Place& place, Outcome& outcome) {
  outcome = take_name(value, place, Outcome::blocked);
}
void read(Value& value, const Place& place, Severity& severity) {
  severity = take_name(value, place, Severity::violation);
}
void read(Value& value, const Place& place, Impact& impact) {
  impact = take_name(value, place, Impact::everyday);
}
void read(Value& value, const Place& place, Fitness& fitness) {
  fitness = take_name(value, place, Fitness::unknown);
}
void read(Value& value, const Place& place, Repeatability& repeatability) {
  repeatability = take_name(value, place, Repeatability::in_sequence);
}
void read(Value& value, const Place& place, Blame& blame) {
  blame = take_name(value, place, Blame::unknown);
}
void read(Value& value, const Place& place, Mistake& mistake) {
  mistake = take_name(value, place, Mistake::other);
}
template <class Part>
void read(Value& value, const Place& place, Part& part);

template <class T>
void read(Value& value, const Place& place, std::optional<T>& held_value) {
  read(value, place, held_value.emplace());
}

template <class Item>
void read(Value& value, const Place& place, std::vector<Item>& items) {
  auto list = take_as<Values>(value, place, "an array");
  for (std::size_t i = 0; i < list.size(); ++i)
    read(list[i], {&place, "", i}, items.emplace_back());
}

// Takes the known fields out of an object, which leaves the unknown ones.
class Object {
 public:
  Object(Value& value, const Place& place)
      : fields_(take_as<Fields>(value, place, "an object")), place_(place) {}

  template <class T>
  bool optional(std::string_view name, T& target) {
    const auto found = fields_.find(name);
    if (found == fields_.end()) return false;
    read(found->second, {&place_, name}, target);
    fields_.erase(found);
    return true;
  }
  template <class T>
  void required(std::string_view name, T& target) {
    if (!optional(name, target)) throw InputError(Place{&place_, name}.path() + " is missing");
  }
  // For what the writer leaves out when it is empty. As an unknown field it is kept.
  void unless_empty(std::string_view name, auto& target) {
    if (optional(name, target) && target.empty()) fields_.emplace(name, target);
  }
  Fields rest() { return std::move(fields_); }

 private:
  Fields fields_;
  const Place& place_;
};

// These two bring a report of release 0.1.0 up to date, and leave any later one as it is.
// That release named what blocked a probe only in the reason.
void migrate(Result& result) {
  const auto blocker = result.reason.substr(0, result.reason.find(' '));
  if (result.outcome == Outcome::blocked && result.blocked_by.empty() &&
      result.reason == blocker + " failed")
    result.blocked_by = blocker;
}

// It credited a device with denormals that it kept but did not claim.
void migrate(DeviceReport& device) {
  const auto* are_kept = held<bool>(field(device.facts, "denormals"));
  const auto* claim = field(device.info, "CL_DEVICE_SINGLE_FP_CONFIG");
  if (are_kept != nullptr && claim != nullptr && !text::contains(to_text(*claim), "CL_FP_DENORM"))
    device.facts["denormals"] = false;
}

void read_kind_of_build(Result& result) {
  result.is_build_of_file =
      text::glob_matches("file.*", result.id) && !text::glob_matches("file.*.*", result.id);
  result.is_only_built = result.reason == only_built;
}

template <class Part>
void read(Value& value, const Place& place, Part& part) {
  if constexpr (std::same_as<Part, DeviceReport>) part.number = place.index + 1;
  Object object(value, place);
  list_fields(object, part);
  part.unknown = object.rest();
  if constexpr (std::same_as<Part, Result>) read_kind_of_build(part);
  if constexpr (requires { migrate(part); }) migrate(part);
}

void refuse_other_json(const Value& document) {
  if (document.contains("comparison_version"))
    throw InputError("it is a comparison, not a clprobe report");
  if (document.contains("schema_version")) return;
  throw InputError(text::format(
      "it is JSON, but not a clprobe report: it has no schema_version{}. 'clprobe -o report.json' "
      "makes one",
      document.contains("platforms") ? ", and looks like clinfo's output" : ""));
}

}  // namespace

Report read_report(std::string bytes) {
  const auto json = json_in(std::move(bytes));
  if (json.find_first_of("{[") != json.find_first_not_of(" \t\r\n") ||
      text::trim(json).starts_with("[1] ")) {
    throw InputError("it is not JSON. 'clprobe -o report.json' makes a report that can be read");
  }
  auto document = parse_json(json);
  refuse_other_json(document);

  const Place top;
  Object object(document, top);
  std::uint64_t version = 0;
  object.required("schema_version", version);
  if (version != schema_version) {
    throw InputError(text::format("its schema_version is {}, and this clprobe reads {}{}", version,
                                  schema_version,
                                  version > schema_version ? ". Use a newer clprobe" : ""));
  }
  Report report;
  list_fields(object, report);
  report.unknown = object.rest();
  return report;
}

}  // namespace clprobe
