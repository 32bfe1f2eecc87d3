#pragma once

#include <string>
#include <vector>

#include "numeric/suite.hpp"

namespace clprobe::numeric {

// As in "fp64".
std::string feature_of(const Type& type);
// A program that enables the type, and whose probes need it and its plain control.
SuiteProgram float_program(Catalog& catalog, const std::string& name, const Type& type);
// An id for the type: as it is for float, and with ".double" or ".half" for the others.
std::string typed_id(const std::string& id, const Type& type);

// Zeros, infinities, NaN and the values at which functions change their course. The more operands,
// the fewer each has.
std::vector<Real> edge_values(const Type& type, std::size_t arity);
// With any sign, and an exponent within the range.
Real random_magnitude(Random& random, int least_exponent, int greatest_exponent);

// The first probes of the area: whether double, half and denormals work at all.
void add_float_controls(Suite& suite, const Type& type);
void add_float_constants(Suite& suite, const Type& type);
// Some compilers crash on every built-in that takes a pointer, so those go in their own program.
void add_float_functions(Catalog& catalog, Suite& basics, const SuiteProgram& with_pointers,
                         const Type& type);
void add_geometry(const SuiteProgram& program, const Type& type);
void add_float_conversions(const SuiteProgram& program, const Type& type);
void add_half_storage(const SuiteProgram& program, const Type& type);

void diagnose_math(Failure& failure);

}  // namespace clprobe::numeric
