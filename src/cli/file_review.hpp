#pragma once

#include "cli/probing.hpp"
#include "probe/catalog.hpp"

namespace clprobe {

// What follows a run of the user's files: tests that expect nothing are compared across the
// devices, and failing tests are related to the battery.
void review_files(Probing& probing, const Catalog& catalog, const SurveySettings& settings);

}  // namespace clprobe
