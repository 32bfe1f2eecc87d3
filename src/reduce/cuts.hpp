#pragma once

#include "reduce/candidate.hpp"

// The ways in which a user's kernel may get smaller. In each list the boldest come first.
namespace clprobe::reduce {

// Down to the two groups that Oclgrind runs quickly. They cost no build.
Cuts group_cuts(const Candidate& candidate);
// Smaller work sizes, and fewer options.
Cuts launch_cuts(const Candidate& candidate);
// Shorter and plainer inputs.
Cuts data_cuts(const Candidate& candidate);

// Runs of statements go, and branches and loops give way to their bodies.
Cuts statement_cuts(const Candidate& candidate);
// A function, a type or a variable is written out where it is used.
Cuts inlining_cuts(const Candidate& candidate);
// Directives, qualifiers, attributes, members of structs and other kernels go.
Cuts declaration_cuts(const Candidate& candidate);

// An expression gives way to a constant, or to one of its operands.
Cuts expression_cuts(const Candidate& candidate);
// The same for single names and numbers, and brackets go.
Cuts leaf_cuts(const Candidate& candidate);

}  // namespace clprobe::reduce
