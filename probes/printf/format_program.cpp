#include "format_program.hpp"

#include "kernels/printf.hpp"

namespace clprobe::probes::printing {
namespace {

constexpr const char* kind_of_format =
    R"("*%*v?h*" "*%*v?l*" "*%v*" > "*%%*" > "*%s*" "*%?s*" "*%??s*" "*%*.?s*" > )"
    R"("*%f*" "*%lf*" "*%e*" "*%g*" "*%a*" "*%*.*f*" "*%*.*e*" "*%*.*g*" > printf()";

// Some drivers lose the text before a vector. That has its own probe, and must not fail the rest.
std::string opening(const Printing& call) {
  const auto& format = call.format;
  const bool starts_with_vector =
      format.starts_with('%') && format.find_first_not_of("+-#.0123456789", 1) == format.find('v');
  return starts_with_vector ? "" : "<";
}

std::string statement(const Printing& call) {
  return text::format(R"(printf("{}{}>\n"{}{}))", opening(call), call.format,
                      call.arguments.empty() ? "" : ", ", call.arguments);
}

// Short enough to leave room for the verdict.
std::string label(const Printing& call) {
  constexpr std::size_t longest = 60;
  if (call.format.size() > longest) return "a long format";
  const auto whole = statement(call);
  return whole.size() <= longest
             ? whole
             : text::format(R"(printf("{}{}>\n", ...))", opening(call), call.format);
}

void expect_printing(Fixture& test, const Kernel& kernel, const Printing& call, cl_int choice) {
  text::Strings allowed{opening(call) + call.expected + ">\n"};
  for (const auto& other : call.alternatives) {
    allowed.push_back(opening(call) + other + (other.ends_with('(') ? "" : ">\n"));
  }
  const auto printed = test.printed_by([&] {
    test.run(kernel, {.global = 1, .local = 1}, {choice, cl_int{1}});
  });
  test.expect_text(printed, allowed, "the output");
}

}  // namespace

FormatProgram::FormatProgram(Catalog& catalog, const std::string& name, bool newest_standard)
    : catalog_(catalog),
      newest_standard_(newest_standard),
      sections_(std::make_shared<std::string>()),
      source_("printf/" + name, [sections = sections_] {
        return text::replace_all(kernels::printf::formats.content, "CALLS",
                                 *sections + "  //@ end");
      }) {}

std::function<void(Fixture&)> FormatProgram::include(const std::string& section,
                                                     std::vector<Printing> calls) {
  const auto first_choice = choices_;
  *sections_ += text::format("  //@ {}\n", section);
  for (const auto& call : calls) {
    *sections_ += text::format("  if (choice == {}) {};\n", choices_++, statement(call));
  }
  return [calls = std::move(calls), first_choice](Fixture& test) {
    const auto kernel = test.kernel();
    for (auto choice = first_choice; const auto& call : calls) {
      test.in_case(label(call), [&] { expect_printing(test, kernel, call, choice); });
      ++choice;
    }
  };
}

void FormatProgram::add(ProbeInfo info, std::vector<Printing> calls,
                        std::vector<Printing> advised) {
  info.spec = spec::c("printf-format-string");
  info.kernel.source = source_;
  info.kernel.name = "print";
  info.trigger = kind_of_format;
  info.kernel.newest_standard = newest_standard_;
  if (!advised.empty()) {
    Workaround workaround{.body = include(info.id + ".advised", std::move(advised)),
                          .kernel = info.kernel};
    workaround.kernel.parts.push_back(info.id + ".advised");
    info.workarounds = [=] { return std::vector{workaround}; };
  }
  info.kernel.parts.push_back(info.id);
  const auto body = include(info.id, std::move(calls));
  add_probe(catalog_, std::move(info), body);
}

}  // namespace clprobe::probes::printing
