#pragma once

#include "watch/program_results.hpp"
#include "watch/review.hpp"

// The mistakes of a watched program's host code.
namespace clprobe::watch {

std::vector<PlacedResult> host_results(const Watched& watched);

// Adds a note for each device on which the type of an argument looks wrong.
void add_guesses(std::vector<KernelReview>& reviews);

// Gives a crash that nothing else explains the mistake of the host that can have caused it.
void trace_to_host(Result& end, const Watched& watched);
// The same for a call that has failed.
void trace_to_host(FailedCall& call, const Watched& watched);

}  // namespace clprobe::watch
