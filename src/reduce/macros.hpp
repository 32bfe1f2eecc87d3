#pragma once

#include "reduce/candidate.hpp"

// A macro is inlined as a function is: by an edit that counts only if the fault stays.
namespace clprobe::reduce {

// One for each macro that no other one uses.
Cuts macro_cuts(const Candidate& candidate);

// Inlines all uses that can be inlined. The definitions stay.
Tokens with_macros_inlined(Tokens tokens);

}  // namespace clprobe::reduce
