#pragma once

#include "pool/worker.hpp"
#include "probe/catalog.hpp"

// All that the workers of these tests know: the smoke probes, and those of fixture_test.cpp.
clprobe::Catalog fixture_probes();

// One of PoCL's two devices.
clprobe::Target pocl_target();
