#pragma once

#include <string>
#include <vector>

#include "numeric/suite.hpp"

namespace clprobe::probes::numeric {

// A suite whose source enables the type, and whose probes need it and its plain control.
Suite float_suite(Catalog& catalog, const std::string& name, const Type& type);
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
void add_float_functions(Catalog& catalog, Suite& basics, const Type& type);
void add_geometry(Catalog& catalog, const Type& type);
void add_float_conversions(Catalog& catalog, const Type& type);

void diagnose_math(Attempt& failure);

}  // namespace clprobe::probes::numeric
