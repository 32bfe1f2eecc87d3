#include "cli/catalogs.hpp"

#include "battery.hpp"
#include "model/input_error.hpp"

namespace clprobe {

LoadedCatalog load_catalog(const CatalogRecipe& recipe) {
  if (!recipe.files.empty()) throw InputError("'clprobe run' takes no files");
  return {probes::battery()};
}

}  // namespace clprobe
