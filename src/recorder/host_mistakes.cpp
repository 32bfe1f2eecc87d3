#include "recorder/host_mistakes.hpp"

#include <tuple>

#include "recorder/folder.hpp"

namespace clprobe::recorder {

std::atomic<std::int64_t>* note_mistake(recording::HostMistake mistake) {
  const auto key = [](const recording::HostMistake& one) {
    return std::tuple(one.kind, one.is_certain, one.object, one.call.view(), one.kernel.view());
  };
  auto& host = board().host;
  for (auto& known : host.mistakes) {
    if (known.first.call.view().empty() || key(known.first) != key(mistake)) continue;
    ++known.count;
    return &known.count;
  }
  const auto position = host.mistakes_seen++;
  if (position >= host.mistakes.size()) return nullptr;
  auto& added = host.mistakes.at(position);
  mistake.place = this_thread().place;
  added.first = mistake;
  ++added.count;
  return &added.count;
}

}  // namespace clprobe::recorder
