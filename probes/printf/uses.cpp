// Where, when and how often a kernel prints.
#include <algorithm>

#include "kernels/printf.hpp"
#include "printf.hpp"

namespace clprobe::probes::printing {
namespace {

KernelSpec use(const char* kernel, const char* section) {
  static const Source source(kernels::printf::uses);
  return {source, kernel, {section}};
}

// How many calls surely fit the device's buffer, whichever way it stores them.
std::size_t calls_that_fit(Fixture& test, std::size_t wanted) {
  constexpr std::size_t generous_bytes_per_call = 256;
  const auto room = test.claims().number("CL_DEVICE_PRINTF_BUFFER_SIZE") / generous_bytes_per_call;
  return std::clamp<std::size_t>(room, 1, wanted);
}

struct Printed {
  Text text;
  Buffer<cl_int> out;
};

Printed print_alone(Fixture& test, cl_int number = sample) {
  const auto kernel = test.kernel();
  const auto out = test.output<cl_int>(1);
  return {test.printed_by([&] {
            test.run(kernel, {.global = 1, .local = 1}, {out, test.choice(), number});
          }),
          out};
}

decltype(Probe::body) prints(std::string expected) {
  return [expected = std::move(expected)](Fixture& test) {
    test.expect_text(print_alone(test).text, {expected}, "the output");
  };
}

void return_zero(Fixture& test) {
  const auto printed = print_alone(test);
  test.expect_text(printed.text, {"<returning 42>\n"}, "the output");
  test.expect_all(test.read(printed.out), 0, "the result of a printf that succeeded");
}

void ignore_excess(Fixture& test) {
  const auto printed = print_alone(test);
  test.expect_text(printed.text, {"<only 42>\n<and then 44>\n"}, "the output");
  test.expect_all(test.read(printed.out), sample + 1, "what the excess argument assigns");
}

// Expects only the first line that is missing, or else the last, which keeps a reproducer short.
void expect_lines(Fixture& test, const Text& printed, std::size_t count, const char* noun,
                  std::size_t first, const std::function<std::string(std::size_t)>& line) {
  auto number = first;
  while (number + 1 < first + count && text::contains(printed.view(), line(number))) ++number;
  test.expect_text(printed, {line(number)}, text::format("the output of {} {}", noun, number));
}

void print_long_run(Fixture& test) {
  const auto calls = calls_that_fit(test, 1000);
  const auto printed = print_alone(test, static_cast<cl_int>(calls)).text;
  expect_lines(test, printed, calls, "call", 1,
               [&](std::size_t i) { return text::format("<call {} of {}>\n", i, calls); });
  test.expect_count(printed, "<call ", calls, "the output");
}

// Launches that nothing waits for until the probe says so.
class Launches {
 public:
  explicit Launches(Fixture& test)
      : test_(test), kernel_(test.kernel()), out_(test.output<cl_int>(1)) {}

  Event start(cl_int number) const {
    test_.set_arguments(kernel_, {out_, test_.choice(), number});
    const auto one = test_.sizes({1});
    auto done = test_.handle<cl_event>();
    test_.call(cl::EnqueueNDRangeKernel, test_.queue(), kernel_, 1, nullptr, one, one, 0, nullptr,
               done);
    return done;
  }

 private:
  Fixture& test_;
  Kernel kernel_;
  Buffer<cl_int> out_;
};

void flush_at_event(Fixture& test) {
  const Launches launches(test);
  const auto printed =
      test.printed_by([&] { test.call(cl::WaitForEvents, 1, launches.start(sample)); });
  test.expect_text(printed, {"<value 42>\n"}, "the output when the kernel's event is complete");
}

void print_once_per_launch(Fixture& test) {
  const Launches launches(test);
  constexpr cl_int count = 4;
  const auto printed = test.printed_by([&] {
    for (cl_int i = 1; i <= count; ++i) {
      launches.start(i);
      if (i == 1 || i == count) test.call(cl::Finish, test.queue());
    }
  });
  for (cl_int i = 1; i <= count; ++i) {
    test.expect_count(printed, text::format("<value {}>\n", i), 1, "the output of four launches");
  }
}

// Four groups, or fewer work-items if the device's buffer is very small.
struct Crowd {
  explicit Crowd(Fixture& on)
      : test(on),
        kernel(on.kernel()),
        group(std::clamp<std::size_t>(calls_that_fit(on, 256) / 8, 1, on.group_limit(kernel))),
        items(4 * group) {}

  Printed print(cl_int input = 0) const {
    const auto out = test.buffer(std::vector<cl_int>(items, input));
    return {test.printed_by([&] {
              test.run(kernel, {.global = items, .local = group}, {out, test.choice()});
            }),
            out};
  }
  void expect_results(const Printed& printed) const {
    test.expect_equal(test.read(printed.out), ramp<cl_int>(items, 1, 3),
                      "a value kept across printf");
  }

  Fixture& test;
  Kernel kernel;
  std::size_t group;
  std::size_t items;
};

// Work-items' output may mix in any way, so these count single characters: of every four
// work-items, so many print a tilde and so many a caret.
decltype(Probe::body) prints_marks(std::size_t tildes, std::size_t carets) {
  return [=](Fixture& test) {
    const Crowd crowd(test);
    const auto printed = crowd.print();
    const auto what = text::format("the output of {} work-items", crowd.items);
    test.expect_count(printed.text, "~", crowd.items / 4 * tildes, what);
    if (carets > 0) test.expect_count(printed.text, "^", crowd.items / 4 * carets, what);
    crowd.expect_results(printed);
  };
}

void print_whole_lines(Fixture& test) {
  const Crowd crowd(test);
  expect_lines(test, crowd.print().text, crowd.items, "work-item", 0,
               [](std::size_t i) { return text::format("<item {} keeps {}>\n", i, i * 3 + 1); });
}

void flood(Fixture& test) {
  constexpr std::size_t least_bytes_per_call = 64;
  constexpr std::size_t most_calls = 300'000;
  const Crowd crowd(test);
  const auto calls = test.claims().number("CL_DEVICE_PRINTF_BUFFER_SIZE") / least_bytes_per_call;
  if (calls > most_calls) Fixture::skip("the device's printf buffer would take too long to fill");
  crowd.expect_results(crowd.print(static_cast<cl_int>(calls / crowd.items + 2)));
}

void add_single_items(Catalog& catalog) {
  add_probe(catalog,
            {.id = "printf.return-value",
             .summary = "printf returns 0, not a count",
             .advice = "Take only a negative result for a failure.",
             .kernel = use("alone", "return-value")},
            return_zero);
  add_probe(catalog,
            {.id = "printf.long-run",
             .summary = "one work-item can print a thousand times",
             .advice = "Print less in each work-item. Store the rest in a buffer.",
             .kernel = use("alone", "long-run")},
            print_long_run);
  add_probe(catalog,
            {.id = "printf.order",
             .summary = "one work-item's calls build a line in their order",
             .advice = "Print each line in one call.",
             .kernel = use("alone", "order")},
            prints("<42 then 43 then 44 then 45>\n"));
  add_probe(
      catalog,
      {.id = "printf.excess-arguments",
       .summary = "arguments that the format does not use are evaluated, and not printed",
       .advice = "Leave out the arguments that the format does not use, though they are allowed.",
       .kernel = use("alone", "excess-arguments")},
      ignore_excess);
  add_probe(catalog,
            {.id = "printf.in-function",
             .summary = "a function that the kernel calls can print",
             .advice = "Print from the kernel itself.",
             .kernel = use("alone", "function")},
            prints("<42 from a function>\n"));
  add_probe(catalog,
            {.id = "printf.named-format",
             .summary = "the format may be a constant array",
             .spec = spec::c("printf-format-string"),
             .advice = "Write the format as a literal in the call, or as a macro.",
             .severity = Severity::hazard,
             .kernel = use("alone", "named-format")},
            prints("<42 by name>\n"));
  add_probe(catalog,
            {.id = "printf.pointer",
             .summary = "%p takes one pointer, and the arguments after it stay in place",
             .spec = spec::c("printf-format-string"),
             .advice = "Cast the pointer to an integer.",
             .kernel = use("alone", "pointer")},
            prints(" and then <42>\n"));
}

void add_flushing(Catalog& catalog) {
  const auto flushing = spec::c("printf-output-synchronization");
  add_probe(catalog,
            {.id = "printf.unfinished-line",
             .summary = "clFinish flushes text that ends in no newline",
             .spec = flushing,
             .advice = "End all output with a newline.",
             .kernel = use("alone", "unfinished-line")},
            prints("<42 with no newline>"));
  add_probe(catalog,
            {.id = "printf.at-event",
             .summary = "the output is there when the kernel's event is complete",
             .spec = flushing,
             .advice = "Call clFinish after a kernel that prints.",
             .kernel = use("alone", "value")},
            flush_at_event);
  add_probe(
      catalog,
      {.id = "printf.several-launches",
       .summary = "each launch's output appears once, whether or not the host waits in between",
       .spec = flushing,
       .advice = "Call clFinish after each kernel that prints.",
       .kernel = use("alone", "value")},
      print_once_per_launch);
}

void add_crowds(Catalog& catalog) {
  add_probe(catalog,
            {.id = "printf.work-items",
             .summary = "every work-item of several groups prints",
             .kernel = use("together", "mark")},
            prints_marks(4, 0));
  add_probe(catalog,
            {.id = "printf.work-items.branch",
             .summary = "work-items that take different branches each print their own text",
             .after = {"printf.work-items"},
             .kernel = use("together", "branch")},
            prints_marks(1, 3));
  add_probe(catalog,
            {.id = "printf.work-items.barrier",
             .summary = "work-items print on both sides of a barrier",
             .after = {"printf.work-items"},
             .kernel = use("together", "barrier")},
            prints_marks(4, 4));
  add_probe(catalog,
            {.id = "printf.whole-lines",
             .summary = "each work-item's call comes out in one piece, with its own values",
             .spec = spec::c("printf-output-synchronization"),
             .advice = "Print from one work-item only.",
             .severity = Severity::hazard,
             .after = {"printf.work-items"},
             .kernel = use("together", "line")},
            print_whole_lines);
  add_probe(
      catalog,
      {.id = "printf.overflow",
       .summary = "a kernel that prints more than the buffer holds still computes its results",
       .advice = "Print less than CL_DEVICE_PRINTF_BUFFER_SIZE in one launch.",
       .severity = Severity::hazard,
       .after = {"printf.work-items", "printf.vector.int"},
       .kernel = use("together", "flood"),
       .deep = true,
       .isolation = Isolation::damaging},
      flood);
}

}  // namespace

void add_control(Catalog& catalog) {
  add_probe(catalog,
            {.id = "printf.value",
             .summary = "a kernel can print a number",
             .kernel = use("alone", "value"),
             .controls = {"printf"},
             .fact = "printf"},
            prints("<value 42>\n"));
}

void add_uses(Catalog& catalog) {
  add_single_items(catalog);
  add_flushing(catalog);
  add_crowds(catalog);
}

}  // namespace clprobe::probes::printing
