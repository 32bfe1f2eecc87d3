#include "runner/discovery.hpp"

#include <algorithm>

#include "opencl/claims.hpp"
#include "runner/verdict.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// A driver on which every query is fatal must not cost a worker, or a time-out, for each.
constexpr std::size_t most_crashes = 24;
constexpr std::size_t most_timeouts = 3;

void ask(const WorkerSetup& setup, const Discover& request, Discovery& discovery) {
  WorkerProcess worker(setup);
  discovery.loaded = worker.loaded();
  if (!discovery.loaded.loader_error.empty()) return;
  worker.send(request);
  auto reply = worker.receive();
  while (!std::holds_alternative<Found>(reply)) reply = worker.receive();
  discovery.found = std::get<Found>(std::move(reply));
  discovery.output = worker.take_output();
}

std::string query_of(const Death& death) { return death.seen.failure.value().case_label; }

// Its subject is the property that was being asked for, if any.
Result result_of(Death death) {
  auto& label = death.seen.failure.value().case_label;
  label = label.substr(label.rfind('/') + 1);
  auto result = result_of(death.seen);
  result.subject = label;
  return result;
}

}  // namespace

text::Strings Discovery::device_names() const {
  text::Strings names;
  for (const auto& platform : found.platforms) {
    for (const auto& device : platform.devices) {
      names.push_back(text::format("{} ({})",
                                   text::trim(Claims(device.info).text("CL_DEVICE_NAME")),
                                   text::trim(Claims(platform.info).text("CL_PLATFORM_NAME"))));
    }
  }
  return names;
}

Discovery glance(const WorkerSetup& setup) {
  Discovery discovery;
  try {
    ask(setup, {.names_only = true}, discovery);
  } catch (const Death& death) {
    discovery.deaths.push_back(result_of(death));
  }
  return discovery;
}

Discovery discover(const WorkerSetup& setup, bool names_only) {
  Discovery discovery;
  Discover request{.names_only = names_only};
  std::size_t crashes = 0;
  std::size_t timeouts = 0;
  while (crashes < most_crashes && timeouts < most_timeouts) {
    const bool is_second_chance =
        !discovery.deaths.empty() && discovery.deaths.back().subject.empty();
    try {
      ask(setup, request, discovery);
      if (is_second_chance) {
        discovery.deaths.back().repeatability = Repeatability::flaky;
        discovery.deaths.back().runs = 2;
      }
      break;
    } catch (const Death& death) {
      ++(death.seen.is(Failure::Kind::hang) ? timeouts : crashes);
      const auto query = query_of(death);
      if (query.empty() && is_second_chance) {
        discovery.deaths.back().runs = discovery.deaths.back().failures = 2;
        break;
      }
      discovery.deaths.push_back(result_of(death));
      if (!query.empty()) request.avoided_queries.push_back(query);
    }
  }
  return discovery;
}

}  // namespace clprobe
