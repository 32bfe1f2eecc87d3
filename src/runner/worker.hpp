#pragma once

#include <functional>

#include "probe/catalog.hpp"

namespace clprobe {

// The first argument of a process that is to be a worker.
inline constexpr const char* worker_argument = "--internal-worker";

// Serves the supervisor until told to exit. This is the only kind of process that loads a driver.
int run_worker(const std::function<Catalog(const CatalogRecipe&)>& make_catalog);

}  // namespace clprobe
