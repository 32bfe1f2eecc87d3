#pragma once

#include <functional>

#include "worker/messages.hpp"

namespace clprobe {

// A worker's half of discovery: lists platforms and devices, and asks for their properties. During
// each query the case's label is "<platform>/<device>/<property>", with no device for a platform's.
Found question_drivers(Calls& calls, Tracer& tracer, const Discover& request,
                       const std::function<void()>& step_done);

// What the loader says of itself. This starts whatever drivers it can see.
LoaderIdentity question_loader(Loader& loader);

}  // namespace clprobe
