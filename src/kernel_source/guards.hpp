#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "kernel_source/outline.hpp"

// Rewrites kernels so that they fill the memory that they declare, put bands around their local
// memory, and check their indices. Each gets one more argument: its control buffer, of words.
namespace clprobe::kernel_source {

struct Guards {
  enum class Checks : std::uint8_t {
    none,
    indices,
    pointers,  // for those that are far from every buffer
  };

  std::uint8_t private_fill = 0;
  Checks checks = Checks::indices;
  bool logs = false;  // what some work-items read and write, and how many barriers they pass

  auto operator<=>(const Guards&) const = default;  // NOLINT(modernize-use-nullptr)
};

// In variables and local memory, a pattern other than 0 stands for it and the next two values.
inline constexpr int pattern_values = 3;

// The bytes by which a local argument has to grow. The first keeps any alignment.
inline constexpr std::size_t local_band_before = 128;
inline constexpr std::size_t local_band_after = 256;

// A subscript, or the bands of a piece of local memory.
struct Site {
  enum class Use : std::uint8_t { read, write, update };  // which reads and then writes

  std::string name;
  std::string file;
  std::size_t line = 0;  // 0 for bands
  Use use = Use::read;
  bool is_local = false;
  std::optional<std::size_t> argument;
};

struct GuardedKernel {
  std::size_t parameters = 0;
  std::size_t buffers = 0;  // among those, as far as they are understood
  std::size_t local_arguments = 0;
  std::set<std::size_t> steady_pointers;  // parameters that the kernel cannot set to another value
  std::vector<Site> sites;
  bool has_local_memory = false;
  bool logs_every_access = true;  // through those buffers, and to local memory

  // The host sets these, and each argument's size in bytes. With a size of 0 it is left alone.
  static constexpr std::size_t local_fill_word = 0;
  static constexpr std::size_t local_band_word = 1;
  static constexpr std::size_t first_size_word = 2;
  // 1 if it went out of bounds, and then the index.
  std::size_t word_of_site(std::size_t site) const {
    return first_size_word + parameters + 2 * site;
  }

  // A work-item's log holds its group and the barriers that it has passed, each plus 1. Then each
  // entry is a site plus 1, an address, and the barriers passed before.
  static constexpr std::size_t logged_items = 1024;
  static constexpr std::size_t log_entries = 48;
  static constexpr std::size_t log_words = 2 + 3 * log_entries;
  std::size_t word_of_log(std::size_t item) const {
    return word_of_site(sites.size()) + item * log_words;
  }
};

struct GuardedProgram {
  std::string source;
  std::map<std::string, GuardedKernel, std::less<>> kernels;  // those that could be rewritten
};

// `view` is the source as Branches::live() gives it, and the outline is that of the view.
GuardedProgram with_guards(std::string_view source, std::string_view view, const Outline& outline,
                           const Guards& guards);

}  // namespace clprobe::kernel_source
