#pragma once

#include <string>
#include <vector>

#include "numeric/integer_inputs.hpp"
#include "numeric/integer_reference.hpp"
#include "numeric/suite.hpp"

namespace clprobe::numeric {

using IntegerReference = std::function<IntegerResult(const Scalars&)>;

Check integer_check(Form form, IntegerReference reference,
                    std::size_t random_count = usual_random_integers);

void add_integer_operators(Catalog& catalog, const SuiteProgram& program);
void add_integer_functions(Catalog& catalog, const SuiteProgram& program);
void add_integer_choices(Catalog& catalog, const SuiteProgram& program);
void add_integer_conversions(const SuiteProgram& program);
void add_integer_corners(const SuiteProgram& program);

}  // namespace clprobe::numeric
