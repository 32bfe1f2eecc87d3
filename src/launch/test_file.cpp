#include "launch/test_file.hpp"

#include <algorithm>

#include "text/format.hpp"

namespace clprobe::launch {

bool Launch::is_entered_within(std::size_t owner) const {
  return std::any_of(arguments.begin(), arguments.end(), [&](const TestArgument& one) {
    return one.offset > 0 &&
           (one.kind == TestArgument::Kind::alias ? one.same_as : one.index) == owner;
  });
}

bool Launch::has_offsets() const {
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const TestArgument& one) { return one.offset > 0; });
}

std::vector<Unit> TestProgram::units() const {
  auto all = further_units;
  all.insert(all.begin(), {program, options});
  return all;
}

void TestProgram::set_units(std::vector<Unit> all) {
  program = std::move(all.at(0).program);
  options = std::move(all.front().options);
  all.erase(all.begin());
  further_units = std::move(all);
}

std::string TestProgram::all_options() const {
  auto all = options;
  for (const auto& unit : further_units) all += " " + unit.options;
  return link_options.empty() ? all : all + " " + link_options;
}

std::size_t Launch::global_bytes() const {
  std::size_t bytes = 0;
  for (const auto& argument : arguments) bytes += argument.has_own_memory() ? argument.size() : 0;
  return bytes;
}

std::string TestProgram::identity() const {
  auto whole = link_options;
  for (const auto& [text, own_options] : units()) {
    whole += text::format("\n{}\n{} ", own_options, text.content.size()) + text.content;
    for (const auto& [id, bytes] : text.constants) whole += text::format(" {}=", id) + bytes;
  }
  return whole;
}

}  // namespace clprobe::launch
