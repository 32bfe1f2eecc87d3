#pragma once

#include <vector>

#include "probe/catalog.hpp"
#include "text/embedded_file.hpp"

namespace clprobe::launch {

// Makes a probe <area>.<name> of each file kernels/<area>/<name>.cl. Each of its tests is a case.
// Throws std::logic_error, with the file and the line, if one is malformed.
void add_built_in_files(Catalog& catalog, const std::vector<text::EmbeddedFile>& files);

}  // namespace clprobe::launch
