#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "probe/observation.hpp"

// What the experiments on one launch have shown. The ruling reads only what is typed, and the
// strings are passed on to the wording.
namespace clprobe::experiment {

struct Place {
  std::string file;  // of a header, without its folder
  std::size_t line = 0;

  bool operator==(const Place&) const = default;
};

// The first value in which two runs differ.
struct Contrast {
  std::string where;  // as in "argument 0 (out) [3]"
  std::string ours;
  std::string theirs;
  std::size_t differing = 0;
  std::size_t values = 0;  // of that argument
};

enum class Shown : std::uint8_t { not_run, no, yes };

// In which of its builds a device shows a sign.
struct Showing {
  std::string device;
  std::string maker;
  bool is_home = false;
  Shown usual = Shown::not_run;
  Shown unoptimised = Shown::not_run;
  Shown setting = Shown::not_run;
  Shown single_items = Shown::not_run;
};

// What a correct kernel never shows on a correct driver.
struct Sign {
  enum class Kind : std::uint8_t {
    overrun,  // a band has changed
    index,    // a subscript has left its memory
    wild_pointer,
    store_to_read_only,
    divergence,
    lost_update,
    order,
    conflict,  // one work-item reads what another writes
    band_read,
    load_from_write_only,
    unwritten_local,
    unwritten_private,
    unwritten_buffer,
    // Only Oclgrind sees these.
    invalid_access,
    past_inner_array,
    misaligned,
    missing_wait,
  };

  Kind kind = Kind::order;
  std::string memory;  // as in "argument 0 (out)" or "tile"
  std::vector<Place> places;
  bool is_store = false;
  bool is_local = false;
  std::size_t size = 0;  // of the memory in bytes, if that is known
  std::size_t bytes_before = 0;
  std::size_t bytes_after = 0;
  std::int64_t index = 0;
  std::optional<Contrast> contrast;
  std::vector<Showing> showings;
  bool is_from_oclgrind = false;  // in both of its builds
};

// Why two correct runs may differ, although no experiment has shown that these do for that reason.
enum class Allowance : std::uint8_t {
  none,
  sub_groups,
  group_size,
  machine,
  unknown_text,  // a header or an #if could not be followed
  aliasing,
  padding,
  conversion,
  rounding,  // which could not be tried
  atomics,   // whose order could not be tried
};

// The largest group of runs whose result is not that of the home device.
struct Dissent {
  std::optional<Contrast> contrast;  // none if the home device has left no result
  std::vector<std::string> rivals;   // their names
  std::size_t makers_against = 0;    // other than that of the home device
  std::size_t makers_for = 0;
  // The builds in which the home device gives the rivals' result.
  bool is_cured_unoptimised = false;
  bool is_cured_by_setting = false;
  bool is_cured_in_single_items = false;
  // If the device only contradicts itself: how many rewritings of the kernel give each result.
  std::size_t rewritings_for = 0;
  std::size_t rewritings_against = 0;
  bool rival_yields = false;  // in another build it gives the home device's result
  bool is_sometimes_right = false;
  Allowance allowance = Allowance::none;

  bool is_cured() const {
    return is_cured_unoptimised || is_cured_by_setting || is_cured_in_single_items;
  }
};

// A result that the home device's plain replay does not give, for no known reason.
struct Deviation {
  enum class Source : std::uint8_t { recording, repeat, rewriting };

  Source source = Source::recording;
  Contrast contrast;
  Allowance allowance = Allowance::none;
};

struct Evidence {
  enum class Replay : std::uint8_t {
    ended,
    overran,  // a band has changed
    crashed,
    hung,
    impossible,
  };

  Replay replay = Replay::ended;
  Observation seen;        // of the plain replay
  bool has_ended = false;  // in the program
  std::vector<Sign> signs;
  std::optional<Sign> idle_race;  // that changes no result in any order
  std::optional<Dissent> dissent;
  std::optional<Deviation> deviation;
  std::size_t makers_agreeing = 0;  // with the plain replay, that of the home device included
  bool is_clean = false;            // Oclgrind has run all of it, and found nothing
  bool has_clean_logs = false;      // they hold every access, and none that could race
  bool is_binary = false;
  bool is_spirv = false;  // so neither another order nor Oclgrind has looked for a race
  bool has_overlapping_buffers = false;  // sub-buffers, which a replay joins into one memory
  bool has_open_values = false;  // runs differ where rounding or atomics were shown to allow it

  // What no experiment here rules out.
  bool may_overflow = false;
  bool may_diverge = false;
  bool has_uneven_barrier = false;
  bool may_be_racy = false;  // in a way that lock-step hides, or that Oclgrind hints at
  bool may_lose_updates = false;
  bool may_leave_private_memory = false;
  bool may_be_misaligned = false;
  bool may_depend_on_atomics = false;

  std::string home_maker;
  std::string setting;
  std::vector<std::string> agreeing;  // other devices
  Fields checks;
};

}  // namespace clprobe::experiment
