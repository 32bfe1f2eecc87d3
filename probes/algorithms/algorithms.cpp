// Makes a probe of each spelling of each algorithm.
#include <algorithm>
#include <chrono>

#include "battery.hpp"
#include "spelling.hpp"

namespace clprobe::probes::algorithms {
namespace {

constexpr std::size_t spellings_in_a_program = 24;

// Big numbers get full limbs among the others, so that carries run on.
Numbers inputs_of(const Algorithm& algorithm, std::size_t count) {
  const auto words = scattered<cl_uint>(count);
  return tabulate<std::int64_t>(count, [&](std::size_t i) -> std::uint64_t {
    if (algorithm.modulus != 0) return (i * 37 + 3) % algorithm.modulus;
    return i % 3 == 1 || i % 7 == 2 ? CL_UINT_MAX : words[i];
  });
}

// The widest group up to `width` that the driver claims for the kernel, or else the least.
std::size_t fitting_width(Fixture& test, const Kernel& kernel, const Spelling& spelling,
                          std::size_t width) {
  const auto least = spelling.widths().least;
  while (width > least &&
         !test.fits(kernel, spelling.algorithm->is_square ? Extent{width, width} : Extent(width)))
    width = std::max(width / 2, least);
  return width;
}

template <class T>
void launch(Fixture& test, const Kernel& kernel, const Spelling& spelling, std::size_t width) {
  const auto& algorithm = *spelling.algorithm;
  const auto range =
      algorithm.is_square ? Range{{2 * width, 2 * width}, {width, width}} : Range{2 * width, width};
  const auto in = inputs_of(algorithm, range.global.items() * algorithm.inputs_per_item);
  const auto right = algorithm.model(in, width, spelling);
  const auto out = algorithm.is_in_place ? test.buffer(std::vector<T>(in.begin(), in.end()))
                                         : test.output<T>(right.size());
  std::vector<Argument> arguments{out, test.buffer(std::vector<T>(in.begin(), in.end())),
                                  static_cast<cl_int>(width)};
  if (spelling.has("passed")) arguments.emplace_back(Local{spelling.room() * sizeof(T)});
  if (spelling.has("global")) arguments.emplace_back(test.output<T>(2 * spelling.room()));
  test.run(kernel, range, arguments);
  test.expect_equal(test.read(out), std::vector<T>(right.begin(), right.end()),
                    [](std::size_t i) { return text::format("result {}", i); });
}

void check(Fixture& test, const Kernel& kernel, const Spelling& spelling) {
  const auto& algorithm = *spelling.algorithm;
  const auto typed_launch = spelling.has("float")    ? launch<cl_float>
                            : spelling.has("double") ? launch<cl_double>
                            : spelling.has("ulong")  ? launch<cl_ulong>
                            : algorithm.modulus == 0 ? launch<cl_uint>
                                                     : launch<cl_int>;
  const auto widths = spelling.widths();
  const auto usual = fitting_width(test, kernel, spelling, widths.usual);
  test.in_case(algorithm.words, [&] {
    const bool has_other_bound = spelling.has("constant") && usual != widths.usual;
    typed_launch(test,
                 has_other_bound
                     ? test.kernel(test.build(spelling.code(usual)), spelling.kernel_name())
                     : kernel,
                 spelling, usual);
  });
  if (spelling.has("constant") || !test.claims().is_gpu()) return;
  const auto wide = fitting_width(test, kernel, spelling, widths.wide);
  if (wide == usual) return;
  test.in_case(algorithm.words + ", in wide groups",
               [&] { typed_launch(test, kernel, spelling, wide); });
}

// With another option of one axis: the advised one, if that is another.
Spelling neighbour(Spelling spelling, std::size_t axis) {
  const auto& options = spelling.algorithm->axes[axis];
  auto& choice = spelling.choices[axis];
  for (std::size_t other = 0; other < options.size(); ++other) {
    if (other == choice || options[other].advice.empty()) continue;
    choice = static_cast<std::uint8_t>(other);
    return spelling;
  }
  choice = choice == 0 ? 1 : 0;
  return spelling;
}

Source source_of(const std::string& name, const std::vector<Spelling>& spellings) {
  return {name, [=] {
            std::string all;
            for (const auto& spelling : spellings) all += spelling.code(spelling.widths().usual);
            return all;
          }};
}

KernelSpec own_program(const Spelling& spelling) {
  return {source_of(spelling.kernel_name(), {spelling}), spelling.kernel_name()};
}

// A driver may compile at the launch, so a kernel that cannot hang shows how long that takes here.
void check_with_deadline(Fixture& test, const Spelling& spelling) {
  using Clock = std::chrono::steady_clock;
  constexpr double margin = 3;
  const auto harmless = neighbour(spelling, 0);
  std::chrono::duration<double> usual{};
  test.in_case("without the endless loop", [&] {
    const auto kernel = test.kernel(test.build(own_program(harmless).text(), "", Caching::defeated),
                                    harmless.kernel_name());
    const auto start = Clock::now();
    check(test, kernel, harmless);
    usual = Clock::now() - start;
  });
  const auto kernel = test.kernel();
  test.within(margin * usual.count(), [&] { check(test, kernel, spelling); });
}

std::function<void(Fixture&)> body_of(const Spelling& spelling) {
  return [=](Fixture& test) {
    spelling.has("endless") ? check_with_deadline(test, spelling)
                            : check(test, test.kernel(), spelling);
  };
}

std::vector<Workaround> neighbours_of(const Spelling& spelling) {
  const auto neighbours = tabulate<Spelling>(
      spelling.choices.size(), [&](std::size_t axis) { return neighbour(spelling, axis); });
  const auto source = source_of("the neighbours of " + spelling.kernel_name(), neighbours);
  std::vector<Workaround> all;
  for (std::size_t axis = 0; axis < neighbours.size(); ++axis) {
    const auto& other = neighbours[axis];
    if (other.has("endless")) continue;
    all.push_back({other.option(axis).advice,
                   body_of(other),
                   {source, other.kernel_name()},
                   spelling.option(axis).words});
  }
  // After a crash, the search ends with the first that works.
  std::stable_partition(all.begin(), all.end(),
                        [](const Workaround& one) { return !one.advice.empty(); });
  return all;
}

Probe probe_of(const Spelling& spelling, KernelSpec kernel, bool is_deep) {
  const auto& algorithm = *spelling.algorithm;
  Probe probe{
      {.id = text::format("algorithms.{}.{}", algorithm.name, spelling.name()),
       .subject = algorithm.words,
       .spec = spec::c("synchronization-functions"),
       .advice = "Spell it in another way, and check the result. A small change can be enough.",
       .needs = algorithm.needs,
       .kernel = std::move(kernel),
       .deep = is_deep,
       .may_hang_a_gpu = spelling.has("endless"),
       .workarounds = [=] { return neighbours_of(spelling); }},
      body_of(spelling)};
  for (std::size_t axis = 0; axis < spelling.choices.size(); ++axis) {
    const auto& option = spelling.option(axis);
    probe.traits.push_back(option.words);
    probe.needs.insert(probe.needs.end(), option.needs.begin(), option.needs.end());
  }
  probe.summary = text::format("{} is right with {}", algorithm.words, text::listed(probe.traits));
  if (!text::contains(text::lower(algorithm.body.content), "barrier")) {
    probe.spec = spec::c("operators");
  } else {
    probe.trigger = spelling.has("endless") ? "endless-loop" : place_of_barrier;
  }
  return probe;
}

void add_spellings(Catalog& catalog, const std::vector<Spelling>& spellings, bool is_deep) {
  for (std::size_t first = 0; first < spellings.size(); first += spellings_in_a_program) {
    const auto end = std::min(first + spellings_in_a_program, spellings.size());
    const std::vector sharers(spellings.data() + first, spellings.data() + end);
    const auto source = source_of("the program of " + sharers.front().kernel_name(), sharers);
    for (const auto& spelling : sharers) {
      // What a faulty compiler can make endless is kept apart.
      catalog.add(probe_of(spelling,
                           spelling.has("endless") ? own_program(spelling)
                                                   : KernelSpec{source, spelling.kernel_name()},
                           is_deep));
    }
  }
}

}  // namespace
}  // namespace clprobe::probes::algorithms

void clprobe::probes::add_algorithms(Catalog& catalog) {
  using namespace algorithms;
  Coverage coverage;
  std::vector<Spelling> usual;
  std::vector<Spelling> deep;
  for (const auto& algorithm : all_algorithms()) {
    auto spellings = all_spellings(algorithm);
    const auto is_sampled = coverage.sample(spellings);
    for (std::size_t i = 0; i < spellings.size(); ++i)
      (is_sampled[i] ? usual : deep).push_back(std::move(spellings[i]));
  }
  add_spellings(catalog, usual, false);
  add_spellings(catalog, deep, true);
}
