#include "integer/integer.hpp"
#include "battery.hpp"

namespace clprobe::numeric {

Check integer_check(Form form, IntegerReference reference, std::size_t random_count) {
  return {
      std::move(form), [reference = std::move(reference), random_count](Fixture&, const Form& own) {
        return lane_by_lane(own, integer_inputs(own.operands, random_count), [&](const Tuple& in) {
          const auto result =
              reference({in[0], in[1], in[2], own.operands.front().type, own.result.width > 1});
          return result ? exactly(*result) : Answer{};
        });
      }};
}

}  // namespace clprobe::numeric

namespace clprobe::probes {

void add_integer(Catalog& catalog) {
  const numeric::SuiteProgram operators(catalog, "integer operators");
  const numeric::SuiteProgram functions(catalog, "integer functions");
  const numeric::SuiteProgram choices(catalog, "integer choices and conversions");
  numeric::add_integer_operators(catalog, operators);
  numeric::add_integer_functions(catalog, functions);
  numeric::add_integer_choices(catalog, choices);
  numeric::add_integer_conversions(choices);
  numeric::add_integer_corners(operators);
}

}  // namespace clprobe::probes
