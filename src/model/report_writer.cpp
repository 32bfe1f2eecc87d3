#include "model/report_writer.hpp"

#include "model/canonical.hpp"
#include "model/listing.hpp"

namespace clprobe {
namespace {

void set_unless_empty(Fields& fields, std::string_view name, const std::string& string) {
  if (!string.empty()) fields.set(name, string);
}

Value with_unknown(Fields fields, const Fields& unknown) {
  for (auto& entry : canonical(unknown).entries) fields.entries.push_back(std::move(entry));
  return fields;
}

void add_failure(Fields& fields, const Result& result) {
  fields.set("severity", name_of(result.severity));
  fields.set("summary", result.summary);
  fields.set("expected", result.expected);
  fields.set("observed", result.observed);
  fields.set("repeatability", name_of(result.repeatability));
  fields.set("runs", result.runs);
  fields.set("failures", result.failures);
  set_unless_empty(fields, "step", result.step);
  set_unless_empty(fields, "call", result.call);
  set_unless_empty(fields, "cause", result.cause);
  set_unless_empty(fields, "purpose", result.purpose);
  set_unless_empty(fields, "advice", result.advice);
  set_unless_empty(fields, "spec", result.spec);
  fields.set("log", result.log);
}

Value write_result(const Result& result) {
  Fields fields{{{"id", result.id}, {"outcome", name_of(result.outcome)}}};
  set_unless_empty(fields, "subject", result.subject);
  set_unless_empty(fields, "reason", result.reason);
  if (result.failed()) add_failure(fields, result);
  set_unless_empty(fields, "observed", result.observed);
  set_unless_empty(fields, "log", result.log);
  if (result.milliseconds) fields.set("milliseconds", *result.milliseconds);
  if (result.driver_milliseconds) fields.set("driver_milliseconds", *result.driver_milliseconds);
  return with_unknown(std::move(fields), result.unknown);
}

Value write_oddity(const Oddity& oddity) {
  Fields fields{{{"id", oddity.id},
                 {"severity", name_of(oddity.severity)},
                 {"summary", oddity.summary},
                 {"advice", oddity.advice}}};
  set_unless_empty(fields, "spec", oddity.spec);
  fields.set("probes", oddity.probes);
  return with_unknown(std::move(fields), oddity.unknown);
}

Value write_platform(const PlatformReport& platform) {
  return with_unknown({{{"name", platform.name},
                        {"version", platform.version},
                        {"info", canonical(platform.info)},
                        {"devices", list_of(platform.devices)}}},
                      platform.unknown);
}

Value write_driver(const DriverReport& driver) {
  return with_unknown({{{"icd", driver.icd},
                        {"library", driver.library},
                        {"platforms", list_of(driver.platforms, write_platform)}}},
                      driver.unknown);
}

Value write_device(const DeviceReport& device) {
  return with_unknown({{{"number", device.number},
                        {"name", device.name},
                        {"type", device.type},
                        {"platform", device.platform},
                        {"driver_version", device.driver_version},
                        {"opencl_version", device.opencl_version},
                        {"info", canonical(device.info)},
                        {"facts", canonical(device.facts)},
                        {"oddities", list_of(device.oddities, write_oddity)},
                        {"results", list_of(device.results, write_result)}}},
                      device.unknown);
}

}  // namespace

Value to_value(const Report& report) {
  return with_unknown({{{"schema_version", schema_version},
                        {"complete", report.complete},
                        {"label", report.label},
                        {"tool", canonical(report.tool)},
                        {"host", canonical(report.host)},
                        {"drivers", list_of(report.drivers, write_driver)},
                        {"setup", list_of(report.setup, write_result)},
                        {"devices", list_of(report.devices, write_device)}}},
                      report.unknown);
}

}  // namespace clprobe
