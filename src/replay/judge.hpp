#pragma once

#include "model/result.hpp"
#include "replay/replays.hpp"

namespace clprobe::replay {

struct Judgement {
  // In rising order of what a reader should hear of first.
  enum class Kind : std::uint8_t {
    not_replayed,
    agrees,
    cannot_judge,
    other_is_wrong,
    undecided,
    unsynchronised,
    kernel_is_wrong,
    device_is_wrong,
  };

  Kind kind = Kind::not_replayed;
  Result result;                  // without an id
  const Output* right = nullptr;  // among the replays, if it is known
};

// What the launch shows about one device. `recorded` is what a program has got there, if anything.
Judgement judge(Replays& replays, std::size_t device, const Output* recorded);

}  // namespace clprobe::replay
