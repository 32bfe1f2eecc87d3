// What one atomic function must return and leave behind.
#include <algorithm>
#include <limits>

#include "calls.hpp"

namespace clprobe::probes::atomics {
namespace {

using Values = std::vector<Bits>;

struct Inputs {
  Values cells;
  Values operands;  // one per work-item, like the comparands
  Values comparands;

  std::size_t sharers() const { return operands.size() / cells.size(); }
};

// Floats are chosen so that every sum is exact, even in half precision.
Values edge_values(const Call& call) {
  const auto& type = call.type;
  if (!type.is_floating()) {
    const auto ones = type.all_ones();
    const auto low_half = ones >> (4 * type.element.size);
    return {0, 1, ones, ones / 2, ones / 2 + 1, low_half, low_half + 1, 0x9E3779B97F4A7C15 & ones};
  }
  using Limits = std::numeric_limits<double>;
  std::vector numbers{1.0, -1.5, 2.25, -7.0, 100.0, 0.0, 0.5, -0.25};
  if (call.with_nan_and_infinity) {
    numbers = {1.0, -1.5, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  }
  return tabulate<Bits>(numbers.size(), [&](std::size_t i) { return type.encode(numbers[i]); });
}

// Operands that each leave their mark on the total.
Values varied_operands(const Call& call, std::size_t count) {
  const auto& type = call.type;
  const auto mixed = scattered<Bits>(count);
  return tabulate<Bits>(count, [&](std::size_t i) {
    if (type.is_floating()) return type.encode(static_cast<double>(i * 7 % 5 + 1));
    const auto bit = Bits{1} << i % (8 * type.element.size);
    if (call.effect == Effect::bit_or) return bit;
    return (call.effect == Effect::bit_and ? ~bit : mixed[i]) & type.all_ones();
  });
}

class CallTester {
 public:
  CallTester(Fixture& test, const Call& call)
      : test_(test),
        call_(call),
        type_(call.type),
        kernel_(test.kernel(call.kernel_name())),
        group_(std::min(test.group_limit(kernel_), largest_group)) {}

  // Every pair of edge values, each in a cell of its own.
  void alone() {
    const auto edges = edge_values(call_);
    const auto n = edges.size();
    Inputs in;
    for (std::size_t i = 0; i < whole_groups(n * n); ++i) {
      in.cells.push_back(edges[i / n % n]);
      in.operands.push_back(edges[i % n]);
      in.comparands.push_back(edges[(i % 2 == 0 ? i / n : i + 1) % n]);
    }
    const auto out = launch(in);
    const auto subject = [&](const char* what) {
      return [&, what](std::size_t i) { return text::format("{} {}", what, spelled(in, i)); };
    };
    expect(out.cells, simulate(in).cells, subject("the value left by"));
    if (call_.returns_old) expect(out.returned, in.cells, subject("the result of"));
  }

  void within_groups(std::size_t items) { contend(whole_groups(items), group_); }

  void across_groups(std::size_t items) { contend(whole_groups(items), whole_groups(items)); }

 private:
  struct Outputs {
    Span cells;
    Span returned;
  };
  struct Prediction {
    Values cells;
    Values returned;
  };

  std::size_t whole_groups(std::size_t items) const {
    return (items + group_ - 1) / group_ * group_;
  }

  void contend(std::size_t items, std::size_t sharers) {
    // Integers wrap around or carry into their upper half.
    auto start = type_.is_floating() ? type_.encode(1024) : Bits{0xFFFFFFF0};
    auto operand = type_.is_floating() ? type_.encode(2) : Bits{0x15};
    if (apply(call_.effect, type_, start, operand, start) == start) std::swap(start, operand);
    Inputs in{Values(items / sharers, start), Values(items, operand), Values(items, start)};
    const auto what = text::counted(sharers, "call");

    // With equal operands, the same values are returned whatever the order.
    const auto out = launch(in);
    const auto predicted = simulate(in);
    expect(out.cells, predicted.cells, "the value left by " + what);
    if (call_.returns_old) {
      test_.sort(out.returned);
      expect(out.returned, sorted(predicted.returned), "the sorted results of " + what);
    }

    if (call_.effect == Effect::exchange || call_.effect == Effect::compare_exchange) return;
    in.operands = varied_operands(call_, items);
    expect(launch(in).cells, simulate(in).cells, "the total of " + what);
  }

  Memory buffer(const Values& values) {
    return test_.guarded_buffer(type_.element, values.size(), type_.bytes(values));
  }

  Outputs launch(const Inputs& in) {
    const auto items = in.operands.size();
    const auto cells = buffer(in.cells);
    const auto returned = test_.guarded_buffer(type_.element, items, {});
    test_.run(kernel_, {.global = items, .local = group_},
              {cells, buffer(in.operands), buffer(in.comparands), returned,
               static_cast<cl_uint>(in.sharers()), cl_int{call_.choice}});
    return {test_.read_guarded(cells, type_.element, in.cells.size()),
            test_.read_guarded(returned, type_.element, items)};
  }

  Prediction simulate(const Inputs& in) const {
    Prediction prediction{in.cells, {}};
    for (std::size_t i = 0; i < in.operands.size(); ++i) {
      auto& cell = prediction.cells[i / in.sharers()];
      prediction.returned.push_back(cell);
      cell = apply(call_.effect, type_, cell, in.operands[i], in.comparands[i]);
    }
    return prediction;
  }

  // Floats are positive here, so their bits sort as they do.
  Values sorted(Values values) const {
    const auto sign = type_.is_signed() ? type_.all_ones() / 2 + 1 : 0;
    std::sort(values.begin(), values.end(),
              [&](Bits a, Bits b) { return (a ^ sign) < (b ^ sign); });
    return values;
  }

  void expect(const Span& actual, const Values& expected, const Subject& subject) {
    const auto bytes = type_.bytes(expected);
    test_.expect_bounds(actual, {{bytes, bytes}}, subject);
  }

  // "a call with 1 on a cell of 5".
  std::string spelled(const Inputs& in, std::size_t i) const {
    text::Strings shown;
    if (call_.effect == Effect::compare_exchange) {
      shown.push_back(describe_element(in.comparands[i], type_.element));
    }
    if (call_.effect != Effect::increment && call_.effect != Effect::decrement) {
      shown.push_back(describe_element(in.operands[i], type_.element));
    }
    return text::format("a call{}{} on a cell of {}", shown.empty() ? "" : " with ",
                        text::join(shown, " and "), describe_element(in.cells[i], type_.element));
  }

  Fixture& test_;
  const Call& call_;
  const CellType& type_;
  Kernel kernel_;
  std::size_t group_;
};

}  // namespace

void check(Fixture& test, const Call& call, std::size_t items) {
  test.in_case(text::format("{} on a {} {}", call.function, call.space, call.type.name), [&] {
    CallTester tester(test, call);
    test.in_case("uncontended", [&] { tester.alone(); });
    if (call.effect == Effect::load_then_store) return;
    test.in_case("within a group", [&] { tester.within_groups(items); });
    if (call.space == "local" || call.across_groups == AcrossGroups::undefined) return;
    test.in_case("across groups", [&] {
      if (call.across_groups == AcrossGroups::customary) test.judge_as(Severity::hazard);
      tester.across_groups(items);
    });
  });
}

}  // namespace clprobe::probes::atomics
