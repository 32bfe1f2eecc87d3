#pragma once

#include "probe/catalog.hpp"
#include "probe_file/loading.hpp"

namespace clprobe::probe_file {

// Adds the probes of the chosen files and folders. Returns a problem for each that is left out.
text::Strings add_files(Catalog& catalog, const FileChoice& choice);

}  // namespace clprobe::probe_file
