#include "model/report_writer.hpp"

namespace clprobe {
namespace {

void set_unless_empty(Document& fields, const char* name, const std::string& string) {
  if (!string.empty()) fields[name] = string;
}

Document with_unknown(Document fields, const Fields& unknown) {
  auto& entries = fields.get_ref<Document::object_t&>();
  for (const auto& [name, value] : unknown) entries.emplace_back(name, value);
  return fields;
}

void add_failure(Document& fields, const Result& result) {
  fields["severity"] = name_of(result.severity);
  fields["summary"] = result.summary;
  fields["expected"] = result.expected;
  fields["observed"] = result.observed;
  fields["repeatability"] = name_of(result.repeatability);
  fields["runs"] = result.runs;
  fields["failures"] = result.failures;
  set_unless_empty(fields, "step", result.step);
  set_unless_empty(fields, "call", result.call);
  set_unless_empty(fields, "cause", result.cause);
  set_unless_empty(fields, "purpose", result.purpose);
  set_unless_empty(fields, "advice", result.advice);
  set_unless_empty(fields, "spec", result.spec);
  fields["log"] = result.log;
}

Document write_result(const Result& result) {
  Document fields{{"id", result.id}, {"outcome", name_of(result.outcome)}};
  set_unless_empty(fields, "subject", result.subject);
  set_unless_empty(fields, "reason", result.reason);
  if (!result.was_saved_without_blocked_by)
    set_unless_empty(fields, "blocked_by", result.blocked_by);
  if (result.failed()) add_failure(fields, result);
  set_unless_empty(fields, "observed", result.observed);
  set_unless_empty(fields, "log", result.log);
  if (result.milliseconds) fields["milliseconds"] = *result.milliseconds;
  if (result.driver_milliseconds) fields["driver_milliseconds"] = *result.driver_milliseconds;
  return with_unknown(std::move(fields), result.unknown);
}

Document write_oddity(const Oddity& oddity) {
  Document fields{{"id", oddity.id},
                  {"severity", name_of(oddity.severity)},
                  {"summary", oddity.summary},
                  {"advice", oddity.advice}};
  set_unless_empty(fields, "spec", oddity.spec);
  fields["probes"] = oddity.probes;
  return with_unknown(std::move(fields), oddity.unknown);
}

Document write_platform(const PlatformReport& platform) {
  return with_unknown({{"name", platform.name},
                       {"version", platform.version},
                       {"info", Value(platform.info)},
                       {"devices", platform.devices}},
                      platform.unknown);
}

Document write_driver(const DriverReport& driver) {
  return with_unknown({{"icd", driver.icd},
                       {"library", driver.library},
                       {"platforms", list_of(driver.platforms, write_platform)}},
                      driver.unknown);
}

Document write_device(const DeviceReport& device) {
  return with_unknown({{"number", device.number},
                       {"name", device.name},
                       {"type", device.type},
                       {"platform", device.platform},
                       {"driver_version", device.driver_version},
                       {"opencl_version", device.opencl_version},
                       {"info", Value(device.info)},
                       {"facts", Value(device.facts)},
                       {"oddities", list_of(device.oddities, write_oddity)},
                       {"results", list_of(device.results, write_result)}},
                      device.unknown);
}

}  // namespace

Document to_document(const Report& report) {
  return with_unknown({{"schema_version", schema_version},
                       {"complete", report.complete},
                       {"label", report.label},
                       {"tool", Value(report.tool)},
                       {"host", Value(report.host)},
                       {"drivers", list_of(report.drivers, write_driver)},
                       {"setup", list_of(report.setup, write_result)},
                       {"devices", list_of(report.devices, write_device)}},
                      report.unknown);
}

}  // namespace clprobe
