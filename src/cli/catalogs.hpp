#pragma once

#include "probe/catalog.hpp"

namespace clprobe {

struct LoadedCatalog {
  Catalog catalog;
  text::Strings problems;  // one for each file that had to be left out
};

// Throws InputError if there is nothing to run.
LoadedCatalog load_catalog(const CatalogRecipe& recipe);

}  // namespace clprobe
