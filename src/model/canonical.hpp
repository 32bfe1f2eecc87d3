#pragma once

#include "model/value.hpp"

namespace clprobe {

// Some tools write 1 back as 1.0. This makes such a number whole again, and sorts fields by name,
// at every level, so that nothing depends on how a report was saved.
void make_canonical(Value& value);
Fields canonical(Fields fields);

}  // namespace clprobe
