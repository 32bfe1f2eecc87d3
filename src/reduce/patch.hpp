#pragma once

#include "launch/loading.hpp"
#include "reduce/reduction.hpp"

namespace clprobe::reduce {

// A change to the user's file, after which all of its tests pass at home and on the witnesses.
struct Patch {
  struct Line {
    std::size_t number = 0;  // in the file, from 1
    std::string before;
    std::string after;
  };

  std::string description;
  std::string file;  // the place as the compiler would name it
  std::size_t line = 0;
  std::vector<Line> changes;
  std::string diff;
  // What the launch that has failed takes at home, if it ends.
  std::optional<std::uint64_t> microseconds_before;
  std::optional<std::uint64_t> microseconds;
  std::optional<std::uint64_t> microseconds_unoptimised;
};

struct PatchSearch {
  std::optional<Patch> found;
  std::size_t tried = 0;
  std::string why_none = "it was interrupted";
};

// `path` is the file's. `reduced` are the tokens that the fault needs. An interrupt loses nothing.
void seek_patch(PatchSearch& search, Replayer& replayer, const launch::LoadedFile& file,
                const std::string& path, const Fault& fault, const Tokens& reduced,
                const Effort& effort);

}  // namespace clprobe::reduce
