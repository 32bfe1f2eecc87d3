#pragma once

#include "launch/loading.hpp"
#include "probe/catalog.hpp"

namespace clprobe::launch {

// Adds the probes of the chosen files and folders. Returns a problem for each that is left out.
text::Strings add_files(Catalog& catalog, const FileChoice& choice);

}  // namespace clprobe::launch
