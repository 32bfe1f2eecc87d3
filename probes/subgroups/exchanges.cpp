// Collective functions that are checked one expression at a time.
#include "exchanges.hpp"

#include <algorithm>

#include "kernels/subgroups.hpp"

namespace clprobe::probes {
namespace {

std::string kernel_name_of(const Exchange& exchange) {
  return "try_" + text::replace_all(text::replace_all(exchange.id, "-", "_"), ".", "_");
}

Source source_of(const Exchange& exchange) {
  text::Strings statements;
  if (!exchange.preparation.empty()) statements.push_back(exchange.preparation);
  if (!exchange.condition.empty())
    statements.push_back("if (!(" + exchange.condition + ")) return;");
  for (std::size_t row = 0; row < exchange.answers.size(); ++row) {
    statements.push_back(text::format("ROW({}) = {};", row, exchange.answers[row].expression));
  }
  return Source(kernels::subgroups::exchange)
      .replacing(
          {{"NAME", kernel_name_of(exchange)}, {"STATEMENTS", text::join(statements, "\n  ")}});
}

std::vector<AnyOf<cl_uint>> allowed_for(const Answer& answer, const std::vector<cl_uint>& in,
                                        const std::vector<Members>& teams, cl_uint n) {
  std::vector<AnyOf<cl_uint>> allowed(in.size());
  for (const auto& [ids, full_size] : teams) {
    std::vector<cl_uint> values;
    for (const auto id : ids) values.push_back(in[id]);
    for (cl_uint lane = 0; lane < ids.size(); ++lane) {
      const auto right = answer.model({values, lane, n, full_size});
      allowed[ids[lane]] = {{right.value_or(0), right.value_or(CL_UINT_MAX)}};
    }
  }
  return allowed;
}

void check_exchange(Fixture& test, const Scope& scope, const Exchange& exchange) {
  const auto kernel = test.kernel();
  if (exchange.group.sizes.size() > 1 && !test.fits(kernel, exchange.group)) {
    Fixture::skip("the driver does not claim groups of " + exchange.group.text());
  }
  const auto group = claimed_part_of(test, kernel, exchange.group);
  const auto in = scattered<cl_uint>(groups_launched * group.items());
  for (const cl_uint n : {1, 3, 38}) {
    test.in_case(text::format("groups of {}, n = {}", group.text(), n), [&] {
      const auto out = test.output<cl_uint>(exchange.answers.size() * in.size());
      const auto teams = run_teams(test, kernel, group, out, test.buffer(in), n);
      const auto results = test.read(out);
      std::size_t first = 0;
      for (const auto& answer : exchange.answers) {
        const auto words = text::replace_all(answer.expression, "SCOPE", scope.prefix);
        test.expect_within(
            results.slice(first, in.size()), allowed_for(answer, in, teams, n),
            [&](std::size_t i) { return text::format("{} in work-item {}", words, i); });
        first += in.size();
      }
    });
  }
}

std::optional<cl_uint> after_rounds(const Item& l) {
  auto values = l.team;
  for (cl_uint i = 0; i < l.n % 4; ++i) {
    const auto largest = *std::max_element(values.begin(), values.end());
    for (auto& x : values) x += largest;
  }
  return values[l.lane];
}

}  // namespace

void add_exchanges(Catalog& catalog, const Scope& scope, const std::vector<Exchange>& exchanges) {
  std::vector<Source> kernels;
  for (const auto& exchange : exchanges) kernels.push_back(source_of(exchange));
  const auto source = in_scope(scope, "kernels/subgroups/exchange.cl", kernels);
  for (const auto& exchange : exchanges) {
    ProbeInfo info{.id = "subgroups." + exchange.id,
                   .summary = exchange.summary,
                   .spec = exchange.anchor.empty() ? scope.spec : spec::c(exchange.anchor),
                   .advice = scope.advice,
                   .needs = {scope.need},
                   .after = scope.after,
                   .kernel = {source, kernel_name_of(exchange), {}, "", true}};
    if (!exchange.extension.empty()) info.needs.push_back(needs::extension(exchange.extension));
    for (const auto& id : exchange.after) info.after.push_back("subgroups." + id);
    catalog.add(info, [exchange, &scope](Fixture& test) { check_exchange(test, scope, exchange); });
  }
}

std::vector<Exchange> common_exchanges(const Scope& scope) {
  const auto yes = [](const Item&) { return 1; };
  const auto& name = scope.name;
  return {{name + "-vote.boolean",
           text::format("{0}_all and {0}_any notice a single work-item", scope.prefix),
           {{"SCOPE_all(lane != n) != 0", [](const Item& l) { return l.n >= l.size(); }},
            {"SCOPE_any(lane == n) != 0", [](const Item& l) { return l.n < l.size(); }},
            {"SCOPE_all(lane < size + n) != 0", yes},
            {"SCOPE_any(lane >= size + n) == 0", yes}}},
          {name + "-vote.non-zero",
           text::format("{0}_all and {0}_any take any value but 0 as true", scope.prefix),
           {{"SCOPE_all((int)((lane + n) << 8)) != 0", yes},
            {"SCOPE_any(lane == 0 ? -256 * (int)n : 0) != 0", yes}},
           "",
           {name + "-vote.boolean"}},
          {name + ".in-loop",
           text::format("a {} reduction can be repeated in a loop", name),
           {{"x", after_rounds}},
           "",
           {name + ".reduce"},
           "for (uint i = 0; i < n % 4; i++) x += SCOPE_reduce_max(x);"}};
}

}  // namespace clprobe::probes
