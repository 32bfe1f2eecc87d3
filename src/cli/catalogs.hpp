#pragma once

#include "probe/catalog.hpp"
#include "probe_file/loading.hpp"

namespace clprobe {

struct LoadedCatalog {
  Catalog catalog;
  text::Strings problems;  // one for each file that had to be left out
};

// With no files it is the battery. Throws InputError if there is nothing to run.
LoadedCatalog load_catalog(const probe_file::FileChoice& choice);

}  // namespace clprobe
