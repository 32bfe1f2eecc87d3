#pragma once

// All that a file of probes needs.
#include <cstdint>
#include <string>
#include <vector>

#include "probe/catalog.hpp"
#include "probe/fixture.hpp"
#include "probe/spec.hpp"
#include "probe/values.hpp"
#include "text/format.hpp"
