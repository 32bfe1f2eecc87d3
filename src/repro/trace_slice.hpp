#pragma once

#include <functional>

#include "model/result.hpp"
#include "model/trace.hpp"

namespace clprobe {

// The part of a trace that shows its result: the failing case alone, or the shortest of the
// passing ones, without queries and variables that nothing then uses.
trace::Trace essential_steps(const trace::Trace& whole, const Result& result);

// Calls `visit` with each operand of the step.
void for_each_operand(const trace::Step& step,
                      const std::function<void(const trace::Operand&)>& visit);

}  // namespace clprobe
