#pragma once

#include "model/value.hpp"
#include "setup/loader_facts.hpp"

namespace clprobe {

// A report's `host`.
Fields describe_host(const LoaderFacts& loader);

}  // namespace clprobe
