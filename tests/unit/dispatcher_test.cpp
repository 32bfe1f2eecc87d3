// The kernels that the integer and math probes share.
#include "numeric/dispatcher.hpp"

#include "catch.hpp"
#include "probe/source.hpp"

namespace clprobe::numeric {
namespace {

Form unary_form(const std::string& expression, const Type& type) {
  return {expression, {{type}}, {type}};
}

TEST_CASE("forms of the same types share their load, unless one is to be apart") {
  auto apart = unary_form("-x", i8);
  apart.is_apart = true;
  const std::vector forms{unary_form("abs(x)", i8), unary_form("clz(x)", i8),
                          unary_form("abs(x)", i32), apart};
  Dispatcher dispatcher;
  for (const auto& form : forms) dispatcher.include(form, "one");
  dispatcher.include(forms.front(), "another");

  std::vector<int> choices;
  for (const auto& form : forms) choices.push_back(dispatcher.choice_of(form));
  CHECK(choices == std::vector{0, 1, 100, 200});
  const auto code = dispatcher.code("sums");
  CHECK(text::count(code, "char x =") == 2);
  CHECK(text::count(code, "abs(x)") == 2);
}

TEST_CASE("a probe's own text has no other probe's forms, and no other suite's function") {
  Dispatcher sums;
  sums.include(unary_form("abs(x)", i8), "abs");
  sums.include(unary_form("-x", i8), "negate");
  Dispatcher bits;
  bits.include(unary_form("clz(x)", i8), "clz");
  const Source source("both", [&] { return sums.code("sums") + bits.code("bits"); });

  const auto own = source.with_parts({"negate", Dispatcher::kernel_name("sums")});
  CHECK(text::contains(own, "if (choice == 1) result = -x;"));
  CHECK(text::contains(own, "kernel void apply_sums("));
  CHECK(text::count(own, "{") == text::count(own, "}"));
  for (const auto* foreign : {"abs", "clz", "bits"}) CHECK(!text::contains(own, foreign));
}

}  // namespace
}  // namespace clprobe::numeric
