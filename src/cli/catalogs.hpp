#pragma once

#include "cli/command.hpp"
#include "launch/loading.hpp"
#include "probe/catalog.hpp"

namespace clprobe {

struct LoadedCatalog {
  Catalog catalog;
  text::Strings problems;  // one for each file that had to be left out
};

// The chain that every probe comes after, without what would cost a worker of its own.
Catalog smoke_chain();

// These files with the user's --options. Loading them throws InputError if an output is among them.
launch::FileChoice file_choice(const Arguments& arguments, const text::Strings& files);

// Throws InputError with the problems if they have left nothing to run.
void check_some_loaded(bool has_any, const text::Strings& problems);

// With no files it is the battery. Throws InputError if there is nothing to run.
LoadedCatalog load_catalog(const launch::FileChoice& choice);

}  // namespace clprobe
