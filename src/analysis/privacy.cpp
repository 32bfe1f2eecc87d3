#include "analysis/privacy.hpp"

#include "text/strings.hpp"

namespace clprobe {
namespace {

class Masker {
 public:
  explicit Masker(Identity identity) : identity_(std::move(identity)) {
    while (identity_.home_folder.ends_with('/')) identity_.home_folder.pop_back();
  }

  // A name may also be a common word, such as "build". In our own sentences only paths are masked.
  void in_paths(std::string& text) const {
    text = text::replace_word(text, identity_.home_folder, "~");
    for (const auto& [name, mask] : names()) {
      for (const std::string separator : {"/", "\\"}) {
        text = text::replace_all(text, separator + name + separator, separator + mask + separator);
      }
    }
  }
  void everywhere(std::string& text) const {
    in_paths(text);
    for (const auto& [name, mask] : names()) text = text::replace_word(text, name, mask);
  }

  void operator()(Value& value) const {
    if (auto* string = std::get_if<std::string>(&value.data)) in_paths(*string);
    if (auto* fields = std::get_if<Fields>(&value.data)) (*this)(*fields);
    if (auto* list = std::get_if<Value::List>(&value.data)) {
      for (auto& item : *list) (*this)(item);
    }
  }
  void operator()(Fields& fields) const {
    for (auto& entry : fields.entries) (*this)(entry.value);
  }
  void operator()(Result& result) const {
    const auto log_lines = text::lines(result.log);
    for (auto* words : {&result.subject, &result.reason, &result.summary, &result.expected,
                        &result.observed, &result.advice, &result.cause}) {
      // What is quoted from a driver's log is masked as the log is.
      const bool quotes_log = result.outcome == Outcome::crashed || result.step == "build";
      if (quotes_log && !log_lines.empty() && words != &result.advice) {
        everywhere(*words);
      } else {
        in_paths(*words);
      }
    }
    everywhere(result.log);
  }

 private:
  std::vector<std::pair<std::string, std::string>> names() const {
    std::vector<std::pair<std::string, std::string>> known;
    const auto& host = identity_.host_name;
    for (const auto& name : {host, host.substr(0, host.find('.'))}) {
      if (!name.empty()) known.emplace_back(name, "<host>");
    }
    if (!identity_.user_name.empty() && identity_.user_name != "user") {
      known.emplace_back(identity_.user_name, "<user>");
    }
    return known;
  }

  Identity identity_;
};

}  // namespace

void mask_identity(Report& report, const Identity& identity) {
  const Masker mask(identity);
  mask(report.host);
  for (auto& driver : report.drivers) {
    mask.in_paths(driver.icd);
    mask.in_paths(driver.library);
    for (auto& platform : driver.platforms) mask(platform.info);
  }
  for (auto& result : report.setup) mask(result);
  for (auto& device : report.devices) {
    mask(device.info);
    mask(device.facts);
    for (auto& result : device.results) mask(result);
  }
}

}  // namespace clprobe
