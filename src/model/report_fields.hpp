#pragma once

#include <concepts>
#include <type_traits>

#include "model/report.hpp"

// The fields of each object of a report, in the order in which they are written. `json` either
// reads or writes them. A saved report may lack any that is not required.
namespace clprobe {

template <class T, class Part>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Part>;

void list_fields(auto& json, MaybeConst<Result> auto& result) {
  json.required("id", result.id);
  json.required("outcome", result.outcome);
  json.unless_empty("subject", result.subject);
  json.unless_empty("reason", result.reason);
  json.unless_empty("blocked_by", result.blocked_by);
  json.unless_empty("prevented_by", result.prevented_by);
  json.unless_empty("file", result.file);
  json.unless_empty("file_key", result.file_key);
  if (result.failed()) {
    json.required("severity", result.severity);
    json.optional("impact", result.impact);
    json.optional("blame", result.blame);
    json.optional("mistake", result.mistake);
    json.unless_empty("fault", result.fault);
    json.optional("summary", result.summary);
    json.optional("expected", result.expected);
    json.optional("observed", result.observed);
    json.optional("repeatability", result.repeatability);
    json.optional("runs", result.runs);
    json.optional("failures", result.failures);
    json.unless_empty("step", result.step);
    json.unless_empty("call", result.call);
    json.unless_empty("cause", result.cause);
    json.unless_empty("purpose", result.purpose);
    json.unless_empty("advice", result.advice);
    json.optional("advice_tested", result.advice_tested);
    json.unless_empty("workarounds", result.workarounds);
    json.unless_empty("spec", result.spec);
    json.unless_empty("test_file", result.test_file);
    json.unless_empty("related", result.related);
    json.optional("log", result.log);
  } else {
    json.unless_empty("observed", result.observed);
    json.unless_empty("log", result.log);
  }
  json.unless_empty("checks", result.checks);
  json.unless_empty("launches", result.launches);
  json.unless_empty("profile", result.profile);
  json.optional("milliseconds", result.milliseconds);
  json.optional("driver_milliseconds", result.driver_milliseconds);
}

void list_fields(auto& json, MaybeConst<Known> auto& known) {
  json.required("seen_on", known.seen_on);
  json.required("absent_on", known.absent_on);
  json.unless_empty("gone_in", known.gone_in);
}

void list_fields(auto& json, MaybeConst<Touch> auto& touch) {
  json.required("file", touch.file);
  json.required("line", touch.line);
}

void list_fields(auto& json, MaybeConst<Oddity> auto& oddity) {
  json.required("id", oddity.id);
  json.required("severity", oddity.severity);
  json.optional("impact", oddity.impact);
  json.optional("summary", oddity.summary);
  json.optional("advice", oddity.advice);
  json.optional("advice_tested", oddity.advice_tested);
  json.unless_empty("spec", oddity.spec);
  json.required("probes", oddity.probes);
  json.optional("known", oddity.known);
  json.optional("touches", oddity.touches);
}

void list_fields(auto& json, MaybeConst<PlatformReport> auto& platform) {
  json.optional("name", platform.name);
  json.optional("version", platform.version);
  json.optional("info", platform.info);
  json.optional("devices", platform.devices);
}

void list_fields(auto& json, MaybeConst<DriverReport> auto& driver) {
  json.optional("icd", driver.icd);
  json.optional("library", driver.library);
  json.optional("platforms", driver.platforms);
}

void list_fields(auto& json, MaybeConst<DeviceReport> auto& device) {
  json.optional("number", device.number);
  json.required("name", device.name);
  json.optional("type", device.type);
  json.optional("platform", device.platform);
  json.optional("driver_version", device.driver_version);
  json.optional("opencl_version", device.opencl_version);
  json.optional("verdict", device.verdict);
  json.unless_empty("scope", device.scope);
  json.unless_empty("fuzz", device.fuzz);
  json.optional("info", device.info);
  json.optional("facts", device.facts);
  json.unless_empty("facts_limited_by", device.facts_limited_by);
  json.required("oddities", device.oddities);
  json.required("results", device.results);
}

// These follow the schema's version.
void list_fields(auto& json, MaybeConst<Report> auto& report) {
  json.required("complete", report.complete);
  json.optional("label", report.label);
  json.optional("tool", report.tool);
  json.optional("host", report.host);
  json.unless_empty("command", report.command);
  json.optional("drivers", report.drivers);
  json.optional("setup", report.setup);
  json.required("devices", report.devices);
}

}  // namespace clprobe
