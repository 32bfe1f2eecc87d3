#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "runner/discovery.hpp"
#include "setup/loader_facts.hpp"

namespace clprobe {

struct Driver {
  std::string icd;       // the file that names it, or "" if it was named directly
  std::string library;   // "" if the file names none
  std::string variable;  // the one that names it or its file, if any does
  // clprobe probes it despite either of these, but applications do not see it.
  bool has_flawed_icd = false;
  bool variable_is_ignored = false;
  std::size_t load_order = 0;
  Discovery alone;
  // For a loader: the positions of the platforms that are probed through their own drivers.
  std::set<std::size_t> platforms_of_others;

  const std::string& name() const { return icd.empty() ? library : icd; }
  bool is_visible() const { return !has_flawed_icd && !variable_is_ignored; }
  // Words that end in "it", and a command, for a driver that is better left out.
  std::string how_to_drop(const std::string& words) const;
};

struct Registry {
  std::vector<Driver> drivers;  // in a stable order
  text::Strings set_aside;      // the libraries in files that do not end in ".icd"
  Results results;
};

// What this machine's folders and variables register.
Registry registered_drivers(const LoaderFacts& loader);

// From .icd files, folders of them, and driver libraries. Throws InputError if one is missing.
Registry drivers_at(const text::Strings& paths, const LoaderFacts& loader);

// Keeps one of the drivers that have the same library: by its name, or once loaded by its file.
void merge_duplicates(Registry& registry, const LoaderFacts& loader);

}  // namespace clprobe
