#pragma once

#include "model/json.hpp"
#include "model/report.hpp"

namespace clprobe {

// The report in the shape of its JSON.
Document to_document(const Report& report);

}  // namespace clprobe
