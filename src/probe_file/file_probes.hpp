#pragma once

#include "probe/catalog.hpp"

namespace clprobe::probe_file {

// Adds the probes of the recipe's files and folders. Returns a problem for each that is left out.
text::Strings add_files(Catalog& catalog, const CatalogRecipe& recipe);

}  // namespace clprobe::probe_file
